//! One row of the table of patterns.

use regex::bytes::{Regex, RegexBuilder};

use super::candidate::SecretCandidate;

pub struct SecretPattern {
    /// What a message calls the credential.
    pub kind: &'static str,
    /// Every match holds a keyword of each list, in lower case. This spares most writes from
    /// compiling any regex.
    pub keywords: &'static [&'static [&'static str]],
    /// The parts of the regex. The group `value` is the credential, and `name` is what the text
    /// calls it. `quote` or `bare` is the mark before a value whose end the regex leaves open.
    pub regex: &'static [&'static str],
    /// Tells a credential from a placeholder, code or prose of the same shape.
    pub is_real: fn(&SecretCandidate) -> bool,
    /// Texts that this pattern must find. The test puts random characters for `{hex:32}` and its
    /// like, so that no credential stands in the source.
    #[cfg_attr(not(test), expect(dead_code))]
    pub refuses: &'static [&'static str],
    /// Similar texts in which no pattern may find anything.
    #[cfg_attr(not(test), expect(dead_code))]
    pub passes: &'static [&'static str],
}

impl SecretPattern {
    /// Returns false if the regex cannot match a text, which is given in lower case.
    pub fn may_match(&self, lowercase_text: &str) -> bool {
        self.keywords
            .iter()
            .all(|list| list.iter().any(|keyword| lowercase_text.contains(keyword)))
    }

    /// Classes such as `\w` are ASCII, which is far quicker to compile than Unicode.
    pub fn compile(&self) -> Regex {
        RegexBuilder::new(&self.regex.concat())
            .unicode(false)
            .build()
            .expect("each pattern is a valid regex")
    }
}
