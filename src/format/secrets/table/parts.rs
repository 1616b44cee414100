//! The keywords and pieces of regexes that several patterns share.

pub const MARKS: &[&str] = &[":", "="];
pub const NOUNS: &[&str] = &["pass", "pwd", "key", "token", "secret"];
pub const VERBS: &[&str] = &[" is", " was ", " to "];

// Names, which `names.rs` judges. A key's name includes the word before it, as in "public key".
pub const PASSWORD_NAME: &str = r"(?<name>[\w.-]*(?i:pass|pw)[\w-]*)";
pub const KEY_NAME: &str =
    r"(?<name>(?:[A-Za-z]+ )?[\w.-]*(?i:key|token|secret|credential|auth)[\w-]*)";
pub const ANY_NAME: &str = r"(?<name>[\w.-]*(?i:pass|pwd|key|token|secret)[\w-]*)";

/// From a name to its value: closing quotes or emphasis, perhaps a type, the operator, and perhaps
/// the start of a block in YAML.
pub const ASSIGNS: &str = concat!(
    r#"[\\"'`*\]]{0,3}[ \t]*"#,
    r"(?:: *&?(?:'static )?[A-Za-z]+ +=|=>|:=|\?=|[:=])",
    r"(?:\*\* )?[ \t]*",
    r"(?:[|>]-?\r?\n[ \t]+)?",
);

/// From a noun to its value in a sentence.
pub const IS: &str = concat!(
    r"(?: (?:for|of|to|on)(?: [\w.@'-]+){1,5}?)?",
    r" (?:(?:is |was )?(?:set|changed|reset) to|is now|is|was):? +",
);

/// One word, which may open a string. Backticks hold code as often as data, so they are no quotes.
pub const VALUE: &str = r#"(?:[bru]?\\?(?<quote>["'])|(?<bare>`|\*\*|))(?<value>[^\s"'`]+)"#;
