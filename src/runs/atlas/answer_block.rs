//! A step's answer, as a fenced block of YAML below its line of the checklist.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::stages::Stage;
use crate::format::source::{Line, indent_of};
use crate::format::yaml::{self, YamlError};
use crate::model::{Error, Result};

/// YAML takes these for line ends, and the plan's own line splitting does not.
const UNICODE_LINE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

pub struct AnswerBlock {
    /// Without the fences and the block's indent.
    pub yaml: String,
    /// The byte of the plan after the closing fence's line.
    pub end: usize,
}

struct OpeningFence<'a> {
    indent: &'a str,
    marker: &'static str,
    /// In lower case.
    language: String,
}

impl<'a> OpeningFence<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let marker = ["```", "~~~"]
            .into_iter()
            .find(|marker| line.trim_start().starts_with(marker))?;
        let language = line.trim().trim_start_matches(['`', '~']).trim();
        Some(Self {
            indent: indent_of(line),
            marker,
            language: language.to_lowercase(),
        })
    }

    fn is_closed_by(&self, line: &str) -> bool {
        // A fence within an answer is indented further.
        let is_nested = line
            .strip_prefix(self.indent)
            .is_some_and(|rest| rest.starts_with(char::is_whitespace));
        let fence = line.trim();
        !is_nested && fence.starts_with(self.marker) && fence.trim_matches(['`', '~']).is_empty()
    }
}

/// Returns the answer block that opens `lines`, if one does. A block that names no language is an
/// answer only if it looks like one.
pub fn find(stage: Stage, lines: &[Line]) -> Result<Option<AnswerBlock>, String> {
    let mut lines = lines.iter().skip_while(|line| line.is_blank());
    let Some(fence) = lines.next().and_then(|line| OpeningFence::parse(line.text)) else {
        return Ok(None);
    };
    let names_language = match fence.language.as_str() {
        "yaml" | "yml" | "json" => true,
        "" => false,
        _ => return Ok(None),
    };
    let mut yaml = String::new();
    for line in lines {
        if fence.is_closed_by(line.text) {
            let is_answer =
                names_language || read(stage, &yaml).is_ok_and(|answer| answer.is_object());
            let end = line.end;
            return Ok(is_answer.then_some(AnswerBlock { yaml, end }));
        }
        yaml += line.text.strip_prefix(fence.indent).unwrap_or(line.text);
        yaml.push('\n');
    }
    if names_language {
        return Err("has no closing fence".into());
    }
    Ok(None)
}

/// Parses a block's JSON or YAML. A block that says nothing gives an empty object.
pub fn read(stage: Stage, yaml: &str) -> Result<Value, String> {
    let answer: Value = match serde_json::from_str(yaml) {
        Ok(answer) => answer,
        Err(_) => read_yaml(&with_sentences_quoted(stage, yaml))?,
    };
    Ok(if answer.is_null() { json!({}) } else { answer })
}

fn read_yaml(text: &str) -> Result<Value, String> {
    yaml::read(text).map_err(|error| match error {
        // Passing over the values names a slip in the syntax, and writes out no alias.
        YamlError::Invalid => match serde_yaml::from_str::<IgnoredAny>(text) {
            Ok(_) => format!("{error}: it has a key twice, or a value that JSON cannot hold"),
            Err(cause) => format!("{error}: {cause}"),
        },
        limit => limit.to_string(),
    })
}

/// Returns the answer as an indented block, with its fences.
pub fn write(stage: Stage, answer: &Value) -> Result<String> {
    let yaml = serde_yaml::to_string(answer).map_err(Error::internal)?;
    let round_trips = read(stage, &yaml).is_ok_and(|parsed| parsed == *answer)
        && !yaml.contains(UNICODE_LINE_BREAKS);
    // JSON spells on one line the rare text that YAML would not give back.
    let body = if round_trips {
        yaml
    } else {
        answer.to_string()
    };

    let mut block = String::from("  ```yaml\n");
    for line in body.lines() {
        if !line.is_empty() {
            block += "  ";
        }
        block += line;
        block.push('\n');
    }
    block += "  ```\n";
    Ok(block)
}

/// Quotes the items of the stage's lists of sentences that YAML would misread: to YAML,
/// `- Fix: the index` is an object and `- Close #12` ends in a comment.
fn with_sentences_quoted(stage: Stage, yaml: &str) -> String {
    let mut quoted = String::new();
    let mut is_in_sentence_list = false;
    let mut lines = yaml.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let is_top_level = line.starts_with(|c: char| !c.is_whitespace() && !"-#".contains(c));
        if is_top_level {
            is_in_sentence_list = line
                .split_once(':')
                .is_some_and(|(key, _)| stage.sentence_list_keys().contains(&key));
        }
        if !is_in_sentence_list || !line.trim_start().starts_with("- ") {
            quoted += line;
            continue;
        }

        let indent = indent_of(line);
        let continues_item =
            |next: &&str| next.trim().is_empty() || indent_of(next).len() > indent.len();
        let mut item = line.to_owned();
        while let Some(next) = lines.next_if(continues_item) {
            item += next;
        }
        match misread_sentence(&item) {
            Some(sentence) => quoted += &format!("{indent}- {}\n", json!(sentence)),
            None => quoted += &item,
        }
    }
    quoted
}

/// Returns the words of a list item as they were typed, unless YAML reads them as they were meant.
fn misread_sentence(item: &str) -> Option<String> {
    let text = item.trim_start().strip_prefix("- ")?;
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let typed = lines.join(" ");
    let uses_yaml_quoting = typed.starts_with(['"', '\'', '|', '>']);
    let parsed = yaml::read(item).unwrap_or_default();
    match parsed[0].as_str() {
        Some(sentence) if sentence == typed || uses_yaml_quoting => None,
        _ => Some(typed),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::format::tests::seeded(500))]

        #[test]
        fn what_a_tool_wrote_needs_no_more_quotes(
            text in r#"(a|1|null|- |: | #| # |[-:#'"`\[{é\t\n ]|(word ){30}){0,6}"#,
        ) {
            let answer = json!({"subtasks": [text, text], "resources": [{"a": text, "b": 1}]});
            let yaml = serde_yaml::to_string(&answer).unwrap();
            prop_assert_eq!(with_sentences_quoted(Stage::Breakdown, &yaml), yaml);
        }
    }
}
