//! Reads the sides back from a text with conflict markers.

use super::sides::Sides;
use crate::format::conflict_markers::{DEFAULT_SIZE, Marker, MarkerRole, size_in_use};

/// The versions that a text with conflict markers holds.
pub struct MarkedSides {
    /// The base has only what stands outside the markers, unless `has_base`.
    pub sides: Sides<String>,
    /// Whether each conflict shows its base too, as in git's `diff3` style.
    pub has_base: bool,
}

/// Splits a text into its sides. Returns `None` if it has no markers, or they do not pair up.
pub fn unmark(text: &str) -> Option<MarkedSides> {
    let size = size_in_use(text)?;
    let mut marked = MarkedSides {
        sides: Sides::default(),
        has_base: true,
    };
    let mut enclosed: Option<Vec<&str>> = None;
    for line in text.split_inclusive('\n') {
        match (role_of(line, size), &mut enclosed) {
            (Some(MarkerRole::Open), None) => enclosed = Some(Vec::new()),
            (Some(MarkerRole::Close), Some(lines)) => {
                marked.add_conflict(lines, size)?;
                enclosed = None;
            }
            (Some(MarkerRole::Open), Some(_)) => return None,
            (Some(MarkerRole::Close), None) if size == DEFAULT_SIZE => return None,
            (_, Some(lines)) => lines.push(line),
            (_, None) => marked.add_shared(line),
        }
    }
    enclosed.is_none().then_some(marked)
}

impl MarkedSides {
    fn add_shared(&mut self, line: &str) {
        self.sides.base += line;
        self.sides.ours += line;
        self.sides.theirs += line;
    }

    /// Takes the lines between two markers. Returns `None` if they have no separator.
    fn add_conflict(&mut self, lines: &[&str], size: usize) -> Option<()> {
        let has_role = |index: usize, role| role_of(lines[index], size) == Some(role);
        let last_separator =
            (0..lines.len()).rfind(|index| has_role(*index, MarkerRole::Separator))?;
        let base_marker = (0..last_separator).find(|index| has_role(*index, MarkerRole::Base));
        let separator = (base_marker.unwrap_or(0)..=last_separator)
            .filter(|index| has_role(*index, MarkerRole::Separator))
            .min_by_key(|index| likeness_to_underline(&lines[..*index], size))?;

        self.sides.ours += &lines[..base_marker.unwrap_or(separator)].concat();
        self.sides.theirs += &lines[separator + 1..].concat();
        match base_marker {
            Some(marker) => self.sides.base += &lines[marker + 1..separator].concat(),
            None => self.has_base = false,
        }
        Some(())
    }
}

fn role_of(line: &str, size: usize) -> Option<MarkerRole> {
    let marker = Marker::parse(line.trim_end_matches(['\n', '\r']))?;
    let is_marker = match marker.role {
        MarkerRole::Open | MarkerRole::Close => marker.may_enclose(),
        // Git names the base. Bars alone, or at both ends, are a row of a table.
        MarkerRole::Base => !marker.label.is_empty() && !marker.label.ends_with('|'),
        MarkerRole::Separator => true,
    };
    (is_marker && marker.size == size).then_some(marker.role)
}

/// Rates from 0 to 2 how much a row of `=` below these lines looks like a heading's underline. A
/// heading is a line on its own, and often as long as its underline.
fn likeness_to_underline(above: &[&str], size: usize) -> u8 {
    let Some((title, earlier)) = above.split_last() else {
        return 0;
    };
    let title = title.trim();
    let stands_alone = earlier.last().is_none_or(|line| line.trim().is_empty());
    if title.is_empty() || !stands_alone {
        0
    } else if title.chars().count() == size {
        2
    } else {
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn underlines_and_table_rows_stay_on_their_side() {
        let ours = "Working\n=======\n\n|||||||\n|-|-|-|-|-|-|\n";
        let theirs = "Another heading\n=======\n";
        let text = format!("<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> b\n");
        let marked = unmark(&text).unwrap();
        assert_eq!([marked.sides.ours, marked.sides.theirs], [ours, theirs]);
        assert!(!marked.has_base);
    }

    #[test]
    fn only_markers_of_the_conflicts_own_size_part_it() {
        for size in [2, 12] {
            let [open, base, separator, close] = ["<", "|", "=", ">"].map(|sign| sign.repeat(size));
            let text = format!(
                ">> quote\n{open} HEAD\na\n=======\n{base} base\nb\n{separator}\nc\n{close} x\n"
            );
            let Sides { base, ours, theirs } = unmark(&text).unwrap().sides;
            let expected = [">> quote\nb\n", ">> quote\na\n=======\n", ">> quote\nc\n"];
            assert_eq!([base, ours, theirs], expected);
        }
    }
}
