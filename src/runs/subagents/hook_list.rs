//! Reading a definition's `hooks`. Under each event they may be listed directly, or in groups that
//! share a `matcher` and a `timeout`.

use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use super::definition::{Hook, Occasion};
use super::header_field::HeaderField;
use crate::model::{Diagnostic, excerpt};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_TIMEOUT: Duration = Duration::from_secs(600);
const SHAPE_FIX: &str = "Under each event, list `- command: …`, with a `matcher` if it needs one";

/// What is wrong with one hook.
struct HookProblem {
    what: &'static str,
    fix: &'static str,
}

const NOT_A_COMMAND: HookProblem = HookProblem {
    what: "a hook that is no command, and is not run",
    fix: SHAPE_FIX,
};
const NO_COMMAND: HookProblem = HookProblem {
    what: "a hook with no command",
    fix: SHAPE_FIX,
};
const WRONG_MATCHER: HookProblem = HookProblem {
    what: "a wrong `matcher`",
    fix: "Write names as `a|b`, or a regular expression",
};
const WRONG_TIMEOUT: HookProblem = HookProblem {
    what: "a wrong `timeout`",
    fix: "Write it as `30s` or `500ms`",
};

/// Returns the field's hooks. A hook may be a guard, so one that cannot be read is an error.
pub fn read(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> Result<Vec<Hook>, Diagnostic> {
    let events = match field.value() {
        Some(Value::Object(events)) => events,
        Some(Value::Null) => return Ok(Vec::new()),
        Some(Value::Array(items)) if items.is_empty() => return Ok(Vec::new()),
        _ => return Err(field.problem("is no valid YAML map of events", SHAPE_FIX)),
    };
    let mut hooks = Vec::new();
    for (event, groups) in &events {
        let Some(occasion) = parse_occasion(event) else {
            let what = format!(
                "has the event `{}`, which is never fired",
                excerpt(event, 40)
            );
            let fix = "Use PreToolUse, PostToolUse, SubagentStart or SubagentStop";
            notices.push(field.problem(&what, fix));
            continue;
        };
        let diagnostic = |problem: HookProblem| {
            field.problem(
                &format!("has, under {occasion}, {}", problem.what),
                problem.fix,
            )
        };
        for group in as_list(groups) {
            for hook in as_list(group.get("hooks").unwrap_or(group)) {
                let hook_type = hook["type"].as_str().unwrap_or("command");
                if hook_type.eq_ignore_ascii_case("command") {
                    hooks.push(parse_hook(occasion, hook, group).map_err(diagnostic)?);
                } else {
                    notices.push(diagnostic(NOT_A_COMMAND));
                }
            }
        }
    }
    Ok(hooks)
}

fn parse_occasion(event: &str) -> Option<Occasion> {
    let name = event.replace(['_', '-'], "");
    // In a subagent's own file, Claude Code means `SubagentStop` by `Stop`.
    if name.eq_ignore_ascii_case("stop") {
        return Some(Occasion::SubagentStop);
    }
    name.parse().ok()
}

/// A hook is a command, or an object with one. It takes the settings that it lacks from `group`.
fn parse_hook(occasion: Occasion, hook: &Value, group: &Value) -> Result<Hook, HookProblem> {
    let command = hook.as_str().or(hook["command"].as_str());
    let command = command.unwrap_or_default().trim();
    if command.is_empty() {
        return Err(NO_COMMAND);
    }
    let setting = |key| hook.get(key).or(group.get(key)).unwrap_or(&Value::Null);
    Ok(Hook {
        occasion,
        command: command.into(),
        matcher: parse_matcher(setting("matcher"))?,
        time_limit: parse_timeout(setting("timeout")).ok_or(WRONG_TIMEOUT)?,
    })
}

/// Takes a single value for a list of one, and null for an empty list.
fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

/// Parses a list of names or a regular expression. `None` matches everything.
fn parse_matcher(written: &Value) -> Result<Option<Regex>, HookProblem> {
    let text = match written {
        Value::Null => return Ok(None),
        Value::String(text) => text.trim(),
        _ => return Err(WRONG_MATCHER),
    };
    if matches!(text, "" | "*") {
        return Ok(None);
    }
    let is_list_of_names = text
        .chars()
        .all(|c| c.is_alphanumeric() || "_-|,* ".contains(c));
    let pattern = if is_list_of_names {
        text.replace(' ', "").replace(',', "|").replace('*', ".*")
    } else {
        text.into()
    };
    // It must match the whole name, so that `Write|Edit` does not catch `notepad_write_manual`.
    match Regex::new(&format!("^(?:{pattern})$")) {
        Ok(regex) => Ok(Some(regex)),
        Err(_) => Err(WRONG_MATCHER),
    }
}

fn parse_timeout(written: &Value) -> Option<Duration> {
    let text = match written {
        Value::Null => return Some(DEFAULT_TIMEOUT),
        Value::String(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[digits.len()..];
    let number = digits
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| *number > 0.0)?;
    let seconds = match unit {
        "s" => number,
        // Some programs count seconds and some milliseconds. Nobody means 1,000 seconds.
        "" if number < 1_000.0 => number,
        "" | "ms" => number / 1_000.0,
        _ => return None,
    };
    Some(Duration::from_secs_f64(
        seconds.min(MAX_TIMEOUT.as_secs_f64()),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_timeout_is_in_the_unit_that_makes_sense() {
        let written = json!([30, 5000, "250ms", "2 s", 0.5, 1e30, null, 0, -1, "soon"]);
        let millis: Vec<_> = as_list(&written)
            .iter()
            .map(|value| parse_timeout(value).map(|timeout| timeout.as_millis()))
            .collect();
        let expected = [30_000, 5_000, 250, 2_000, 500, 600_000, 60_000].map(Some);
        assert_eq!(millis, [&expected[..], &[None; 3]].concat());
    }
}
