//! Notices for front matter that does not say what its author seems to mean.

use crate::format::front_matter::{self, FrontMatter};
use crate::format::source::{line_at, lines};
use crate::model::{Cause, Diagnostic, Kind};

pub fn unclear_time(text: &str) -> Diagnostic {
    let index = lines(text).position(|line| line.text.to_lowercase().starts_with("time"));
    let line = index.unwrap_or(0) + 1;
    let message = "`time` is not one certain date, so this entry counts as undated";
    Diagnostic::new(line, message, "Write it as year-month-day").with_cause(Cause::UnclearTime)
}

/// Reports lines such as `tags: #infra` and `topic: bug #12`, where YAML takes what was meant as a
/// value for a comment.
pub fn values_cut_by_comments(kind: Kind, text: &str, matter: &FrontMatter) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    if !text[matter.yaml.clone()].contains(" #") {
        return notices;
    }
    for key in matter.keys(text) {
        if kind
            .field_spec(key.name)
            .is_some_and(|field| field.takes_words())
            && let Some(first_line) = lines(&text[key.range.clone()]).next()
            && is_cut_by_comment(first_line.text)
        {
            let name = key.name;
            notices.push(Diagnostic::new(
                line_at(text, key.range.start),
                format!("YAML takes ` #` for a comment, so the rest of `{name}` is ignored"),
                "Put the value in quotes, or a space behind the `#`",
            ));
        }
    }
    notices
}

/// Returns whether a `key: value` line has a `#word` after a value without quotes or brackets.
fn is_cut_by_comment(line: &str) -> bool {
    let Some((before, comment)) = line.split_once(" #") else {
        return false;
    };
    let Some((_, value)) = before.split_once(':') else {
        return false;
    };
    let is_delimited = value.trim_start().starts_with(['"', '\'', '[', '{']);
    comment.starts_with(char::is_alphanumeric) && !is_delimited
}

/// Reports a block that sets one of the kind's fields, and would be front matter if it stood at
/// the top. A block in or after a code fence is taken for an example.
pub fn misplaced_front_matter(kind: Kind, text: &str) -> Option<Diagnostic> {
    let opening = lines(text)
        .take_while(|line| !line.text.trim_start().starts_with(['`', '~']))
        .find(front_matter::is_fence)?;
    let rest = &text[opening.start..];
    let Ok(Some(matter)) = front_matter::find(rest) else {
        return None;
    };
    let sets_a_field = matter
        .keys(rest)
        .iter()
        .any(|key| kind.field_spec(key.name).is_some());
    if !sets_a_field {
        return None;
    }
    Some(Diagnostic::new(
        line_at(text, opening.start),
        "front matter below a title or other text is read as text",
        "Move it to the top of the file",
    ))
}
