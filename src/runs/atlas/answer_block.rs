//! A step's answer, as a fenced block of YAML below its line of the checklist.

use serde_json::{Value, json};

use super::Stage;
use crate::format::source::Line;
use crate::model::{Error, Result};

/// The YAML of the block that opens `lines`, and how many of them it takes: 0 if there is none.
/// A block that names no language is an answer only if it looks like one.
pub fn find(stage: Stage, lines: &[Line]) -> Result<(String, usize), String> {
    let none = Ok((String::new(), 0));
    let Some(start) = lines.iter().position(|line| !line.is_blank()) else {
        return none;
    };
    let opening = lines[start].text;
    let Some(fence) = ["```", "~~~"]
        .into_iter()
        .find(|it| opening.trim_start().starts_with(it))
    else {
        return none;
    };
    let language = opening
        .trim()
        .trim_start_matches(['`', '~'])
        .trim()
        .to_lowercase();
    if !["yaml", "yml", "json", ""].contains(&&*language) {
        return none;
    }
    let indent = &opening[..opening.len() - opening.trim_start().len()];
    let mut yaml = String::new();
    for (place, line) in lines.iter().enumerate().skip(start + 1) {
        let text = line.text.strip_prefix(indent).unwrap_or(line.text);
        // A fence within an answer is indented further.
        let margin = text.len() - text.trim_start().len();
        let is_outer = margin == 0 || text.len() == line.text.len() && !indent.is_empty();
        if is_outer
            && text.trim().starts_with(fence)
            && text.trim().trim_matches(['`', '~']).is_empty()
        {
            let is_answer =
                !language.is_empty() || read(stage, &yaml).is_ok_and(|it| it.is_object());
            return if is_answer {
                Ok((yaml, place + 1))
            } else {
                none
            };
        }
        yaml.extend([text, "\n"]);
    }
    if language.is_empty() {
        none
    } else {
        Err("has no closing fence".into())
    }
}

/// An empty object if it says nothing.
pub fn read(stage: Stage, yaml: &str) -> Result<Value, String> {
    let answer: Value = serde_json::from_str(yaml)
        .or_else(|_| serde_yaml::from_str(&with_sentences_quoted(stage, yaml)))
        .map_err(|cause| format!("is not valid YAML: {cause}"))?;
    Ok(if answer.is_null() { json!({}) } else { answer })
}

/// To YAML, `- Fix: the index` is an object and `- Close #12` ends in a comment.
fn with_sentences_quoted(stage: Stage, yaml: &str) -> String {
    let margin = |line: &str| line.len() - line.trim_start().len();
    let (mut quoted, mut is_in_list) = (String::new(), false);
    let mut lines = yaml.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        if line.starts_with(|first: char| !first.is_whitespace() && !"-#".contains(first)) {
            is_in_list = line
                .split_once(':')
                .is_some_and(|it| stage.lists_of_text().contains(&it.0));
        }
        let mut item = line.to_owned();
        if is_in_list && line.trim_start().starts_with("- ") {
            let goes_on = |next: &&str| next.trim().is_empty() || margin(next) > margin(line);
            item.extend(std::iter::from_fn(|| lines.next_if(goes_on)));
            if let Some(sentence) = misread_sentence(&item) {
                item = format!("{}- {}\n", &line[..margin(line)], json!(sentence));
            }
        }
        quoted.push_str(&item);
    }
    quoted
}

/// The words of a list's item, unless YAML reads them as they were meant.
fn misread_sentence(item: &str) -> Option<String> {
    let lines = item.trim_start().strip_prefix("- ")?.lines().map(str::trim);
    let typed = Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" ");
    let read = serde_yaml::from_str::<Value>(item).unwrap_or_default();
    let is_meant = |read: &str| read == typed || typed.starts_with(['"', '\'', '|', '>']);
    (!read[0].as_str().is_some_and(is_meant)).then_some(typed)
}

pub fn write(stage: Stage, answer: &Value) -> Result<String> {
    let yaml = serde_yaml::to_string(answer).map_err(Error::internal)?;
    // JSON spells on one line the rare text that a block would not give back.
    let reads_back = read(stage, &yaml).is_ok_and(|read| read == *answer)
        && !yaml.contains(['\u{85}', '\u{2028}', '\u{2029}']);
    let yaml = if reads_back { yaml } else { answer.to_string() };
    let indented = |line: &str| {
        if line.is_empty() {
            "\n".into()
        } else {
            format!("  {line}\n")
        }
    };
    Ok(format!(
        "  ```yaml\n{}  ```\n",
        String::from_iter(yaml.lines().map(indented))
    ))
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
