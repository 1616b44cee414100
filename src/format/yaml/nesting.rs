//! Measures how deep brackets nest, before the YAML parser sees them: it takes quadratic time in
//! their depth, and checks that only afterwards.
//!
//! Whether a bracket opens a list or is part of a text depends on all that stands before it. So
//! each one is followed as if it did open one. Readings that reach the same place in the same state
//! go on alike, so only the deepest of them is kept.

/// Where a reading stands within brackets.
#[derive(Clone, Copy)]
enum FlowState {
    BetweenTokens,
    Word,
    SingleQuotes,
    DoubleQuotes,
    Escape,
    Comment,
    /// Behind a tag, anchor or alias. These are rare, so no later bracket is trusted to close.
    Unsure,
}

const STATES: [FlowState; 7] = [
    FlowState::BetweenTokens,
    FlowState::Word,
    FlowState::SingleQuotes,
    FlowState::DoubleQuotes,
    FlowState::Escape,
    FlowState::Comment,
    FlowState::Unsure,
];

/// Returns whether the parser might find brackets nested deeper than `limit`.
pub fn may_nest_deeper(yaml: &str, limit: usize) -> bool {
    if yaml.matches(['[', '{']).count() <= limit {
        return false;
    }
    // For each state, the depth of the deepest reading that is in it, or 0.
    let mut depths = [0; STATES.len()];
    let mut previous = ' ';
    for character in yaml.chars() {
        let mut next_depths = [0; STATES.len()];
        next_depths[FlowState::BetweenTokens as usize] =
            usize::from(matches!(character, '[' | '{'));
        for (state, depth) in STATES.into_iter().zip(depths) {
            if depth > 0 {
                let slot = &mut next_depths[state.after(previous, character) as usize];
                *slot = state.depth_after(depth, character).max(*slot);
            }
        }
        if next_depths.iter().any(|depth| *depth > limit) {
            return true;
        }
        depths = next_depths;
        previous = character;
    }
    false
}

impl FlowState {
    fn depth_after(self, depth: usize, character: char) -> usize {
        match (self, character) {
            (Self::BetweenTokens | Self::Word | Self::Unsure, '[' | '{') => depth + 1,
            (Self::BetweenTokens | Self::Word, ']' | '}') => depth - 1,
            _ => depth,
        }
    }

    fn after(self, previous: char, character: char) -> Self {
        match (self, character) {
            (Self::BetweenTokens | Self::Word, '[' | ']' | '{' | '}' | ',')
            | (Self::BetweenTokens, ':' | '?')
            | (Self::SingleQuotes, '\'')
            | (Self::DoubleQuotes, '"') => Self::BetweenTokens,
            (Self::BetweenTokens, '\'') => Self::SingleQuotes,
            (Self::BetweenTokens, '"') | (Self::Escape, _) => Self::DoubleQuotes,
            (Self::BetweenTokens, '#') => Self::Comment,
            (Self::BetweenTokens, '!' | '&' | '*' | '\u{FEFF}') => Self::Unsure,
            (Self::BetweenTokens, _) if !is_space(character) => Self::Word,
            (Self::Word, '#') if is_space(previous) => Self::Comment,
            (Self::Word, _) if previous == ':' && is_space(character) => Self::BetweenTokens,
            (Self::DoubleQuotes, '\\') => Self::Escape,
            (Self::Comment, _) if is_line_end(character) => Self::BetweenTokens,
            (state, _) => state,
        }
    }
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t') || is_line_end(character)
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::may_nest_deeper;

    #[test]
    fn a_bracket_in_quotes_or_a_comment_closes_nothing() {
        for level in [
            "[",
            "{a: ",
            "[\"]\", ",
            "['it''s]', ",
            "[\"\\\"]\", ",
            "[ # ]\n",
            "[it's, ",
            "[!<]> a, ",
        ] {
            let yaml = format!("text: |\n  [\"\ndeep: {}", level.repeat(11));
            assert!(may_nest_deeper(&yaml, 10), "{level}");
        }
    }

    #[test]
    fn many_brackets_side_by_side_are_not_deep() {
        for item in ["[a], ", "{\"a\": [\"b\"]}, ", "\"[[Page]]\", ", "[it's], "] {
            assert!(
                !may_nest_deeper(&format!("wide: [{}]", item.repeat(50)), 10),
                "{item}"
            );
        }
    }
}
