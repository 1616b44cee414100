//! A definition's `hooks`, flat or nested.

use std::time::Duration;

use regex::Regex;
use serde_json::{Map, Value};

use super::header::Field;
use super::hooks::{Hook, Occasion};
use crate::model::{Diagnostic, excerpt};

const DEFAULT_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_LIMIT: Duration = Duration::from_secs(600);
const SHAPE: &str = "Under each event, list `- command: …`, with a `matcher` if it needs one";

/// A hook may be a guard, so one that cannot be read is an error.
pub fn read(field: &Field, notices: &mut Vec<Diagnostic>) -> Result<Vec<Hook>, Diagnostic> {
    let events = match field.value() {
        Some(Value::Object(events)) => events,
        Some(Value::Null) => Map::new(),
        Some(Value::Array(none)) if none.is_empty() => Map::new(),
        _ => return Err(field.problem("is no valid YAML map of events", SHAPE)),
    };
    let mut hooks = Vec::new();
    for (event, groups) in &events {
        let word = event.replace(['_', '-'], "");
        // In a subagent's own file, Claude Code means the subagent's by `Stop`.
        let stop = word
            .eq_ignore_ascii_case("stop")
            .then_some(Occasion::SubagentStop);
        let Some(occasion) = stop.or_else(|| word.parse().ok()) else {
            let what = format!(
                "has the event `{}`, which is never fired",
                excerpt(event, 40)
            );
            let fix = "Use PreToolUse, PostToolUse, SubagentStart or SubagentStop";
            notices.push(field.problem(&what, fix));
            continue;
        };
        let wrong = |why: &str, fix| field.problem(&format!("has, under {occasion}, {why}"), fix);
        for group in each(groups) {
            for hook in each(group.get("hooks").unwrap_or(group)) {
                if hook["type"]
                    .as_str()
                    .is_some_and(|it| !it.eq_ignore_ascii_case("command"))
                {
                    notices.push(wrong("a hook that is no command, and is not run", SHAPE));
                    continue;
                }
                let setting = |key| hook.get(key).or(group.get(key)).unwrap_or(&Value::Null);
                let command = hook.as_str().or(hook["command"].as_str()).map(str::trim);
                let command = command.filter(|command| !command.is_empty());
                hooks.push(Hook {
                    occasion,
                    command: command
                        .ok_or_else(|| wrong("a hook with no command", SHAPE))?
                        .into(),
                    matcher: matcher(setting("matcher")).ok_or_else(|| {
                        wrong(
                            "a wrong `matcher`",
                            "Write names as `a|b`, or a regular expression",
                        )
                    })?,
                    time_limit: time_limit(setting("timeout")).ok_or_else(|| {
                        wrong("a wrong `timeout`", "Write it as `30s` or `500ms`")
                    })?,
                });
            }
        }
    }
    Ok(hooks)
}

fn each(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// It must match the whole name, so that `Write|Edit` does not catch `notepad_write_manual`.
fn matcher(written: &Value) -> Option<Option<Regex>> {
    let text = if written.is_null() {
        ""
    } else {
        written.as_str()?.trim()
    };
    if matches!(text, "" | "*") {
        return Some(None);
    }
    let is_names = text
        .chars()
        .all(|c| c.is_alphanumeric() || "_-|,* ".contains(c));
    let pattern = match is_names {
        true => text.replace(' ', "").replace(',', "|").replace('*', ".*"),
        false => text.into(),
    };
    Regex::new(&format!("^(?:{pattern})$")).ok().map(Some)
}

/// Some programs count seconds and some milliseconds. Nobody means 1,000 seconds.
fn time_limit(written: &Value) -> Option<Duration> {
    let text = match written {
        Value::Null => return Some(DEFAULT_LIMIT),
        Value::String(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    let digits = text.trim_end_matches(char::is_alphabetic);
    let number = digits
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| *number > 0.0)?;
    let seconds = match &text[digits.len()..] {
        "" if number < 1_000.0 => number,
        "" | "ms" => number / 1_000.0,
        "s" => number,
        _ => return None,
    };
    Some(Duration::from_secs_f64(
        seconds.min(LONGEST_LIMIT.as_secs_f64()),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_timeout_is_in_the_unit_that_makes_sense() {
        let written = json!([30, 5000, "250ms", "2 s", 0.5, 1e30, null, 0, -1, "soon"]);
        let read: Vec<_> = each(&written)
            .iter()
            .map(|it| time_limit(it).map(|it| it.as_millis()))
            .collect();
        let expected = [30_000, 5_000, 250, 2_000, 500, 600_000, 60_000].map(Some);
        assert_eq!(read, [&expected[..], &[None; 3]].concat());
    }
}
