//! How much of what was gathered an answer reports.

use super::belief::Belief;

#[derive(Clone, Copy)]
pub struct Extent {
    pub plausible: usize,
    pub ruled_out: usize,
    /// On either side of the first belief.
    pub first_evidence: usize,
    /// On either side of each other belief.
    pub other_evidence: usize,
    pub related: usize,
    /// Of each quoted text. The first belief may have twice as many.
    pub text_chars: usize,
}

impl Extent {
    /// For a detailed answer, the saved page and the graph.
    pub const FULL: Self = Self {
        plausible: 5,
        ruled_out: 3,
        first_evidence: 4,
        other_evidence: 4,
        related: 5,
        text_chars: 200,
    };

    /// Returns an extent with a little less of what matters least, or `None` for the smallest.
    pub fn reduced(mut self) -> Option<Self> {
        match self {
            Self { related: 3.., .. } => self.related -= 1,
            Self {
                other_evidence: 2..,
                ..
            } => self.other_evidence -= 1,
            Self {
                first_evidence: 3..,
                ..
            } => self.first_evidence -= 1,
            Self {
                text_chars: 101.., ..
            } => self.text_chars -= 50,
            Self { ruled_out: 2.., .. } => self.ruled_out -= 1,
            Self { plausible: 4.., .. } => self.plausible -= 1,
            Self { related: 1.., .. } => self.related -= 1,
            Self {
                other_evidence: 1..,
                ..
            } => self.other_evidence -= 1,
            Self { plausible: 3.., .. } => self.plausible -= 1,
            Self {
                first_evidence: 2..,
                ..
            } => self.first_evidence -= 1,
            Self {
                text_chars: 61.., ..
            } => self.text_chars -= 20,
            Self { ruled_out: 1.., .. } => self.ruled_out -= 1,
            Self { plausible: 2.., .. } => self.plausible -= 1,
            _ => return None,
        }
        Some(self)
    }

    /// Returns the beliefs to report, in the order of `best_first`. The first is always among them.
    pub fn select(self, best_first: &[Belief]) -> Vec<&Belief> {
        let mut selected: Vec<&Belief> = Vec::new();
        for belief in best_first {
            let is_pruned = belief.is_pruned();
            let limit = if is_pruned {
                self.ruled_out
            } else {
                self.plausible
            };
            let alike = selected
                .iter()
                .filter(|other| other.is_pruned() == is_pruned);
            if selected.is_empty() || alike.count() < limit {
                selected.push(belief);
            }
        }
        selected
    }
}
