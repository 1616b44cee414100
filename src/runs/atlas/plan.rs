//! A task file's plan: a checklist of the five steps, each with its answer in YAML below it.
//!
//! ````text
//! - [x] Task Breakdown (completed 2026-03-01T10:00:00Z)
//!   ```yaml
//!   subtasks:
//!   - Profile the queries
//!   ```
//! - [ ] Learn (pending)
//! ````
//!
//! The checklist is the record, so a person can edit the subtasks, or untick a step to have it
//! done again. Any other text in the plan stays as it is.

use std::ops::Range;

use serde_json::{Value, json};

use super::stages::Stage;
use crate::format::source::{Line, lines};
use crate::model::{Error, Result, Time, word_enum};

const OPENING_FENCE: &str = "  ```yaml";
const CLOSING_FENCE: &str = "  ```";

word_enum!(Progress { Pending = "pending", Completed = "completed", Failed = "failed" });

#[derive(Clone)]
pub struct Item {
    pub stage: Stage,
    pub progress: Progress,
    pub time: Option<Time>,
    /// An empty object while it is pending.
    pub answer: Value,
    /// `None` if its line was deleted.
    range: Option<Range<usize>>,
}

/// Something in a plan that cannot be understood, at a line of it.
pub struct Flaw {
    pub line: usize,
    pub message: String,
}

pub fn blank() -> String {
    Stage::ALL.iter().map(|stage| format!("- [ ] {stage} (pending)\n")).collect()
}

/// One item for each stage, in their order.
pub fn read(plan: &str) -> Result<Vec<Item>, Flaw> {
    let lines: Vec<Line> = lines(plan).collect();
    let item = |stage: &Stage| {
        let pending = Item {
            stage: *stage,
            progress: Progress::Pending,
            time: None,
            answer: json!({}),
            range: None,
        };
        let found = lines
            .iter()
            .enumerate()
            .find_map(|(at, line)| Some((at, checkbox(line.text, *stage)?)));
        let Some((place, (is_ticked, remark))) = found else { return Ok(pending) };
        let flaw =
            |why: String| Flaw { line: place + 1, message: format!("the answer to {stage} {why}") };
        let (yaml, end) =
            fenced(&lines[place + 1..]).ok_or_else(|| flaw("has no closing fence".into()))?;
        let range = Some(lines[place].start..end.unwrap_or(lines[place].end));
        let progress = match is_ticked {
            true => Progress::Completed,
            false if remark.starts_with("failed") => Progress::Failed,
            false => return Ok(Item { range, ..pending }),
        };
        let answer: Value = serde_json::from_str(&yaml)
            .or_else(|_| serde_yaml::from_str(&yaml))
            .map_err(|cause| flaw(format!("is not valid YAML: {cause}")))?;
        let time = remark.split_once(' ').and_then(|(_, time)| Time::parse(time));
        Ok(Item {
            progress,
            time,
            answer: if answer.is_null() { json!({}) } else { answer },
            range,
            ..pending
        })
    };
    Stage::ALL.iter().map(item).collect()
}

/// Whether the line's box is ticked, and what stands in brackets behind the stage's name.
fn checkbox(line: &str, stage: Stage) -> Option<(bool, &str)> {
    let (tick, rest) =
        line.strip_prefix(['-', '*', '+'])?.trim_start().strip_prefix('[')?.split_once(']')?;
    let (name, remark) = rest.split_once('(').unwrap_or((rest, ""));
    let remark = remark.split(')').next().unwrap_or_default();
    (name.parse() == Ok(stage)).then_some((!tick.trim().is_empty(), remark))
}

/// The YAML in a block that opens `lines`, and where the block ends. `None` if it does not close.
fn fenced(lines: &[Line]) -> Option<(String, Option<usize>)> {
    let mut rest = lines.iter().skip_while(|line| line.is_blank());
    if rest.next().is_none_or(|line| line.text.trim() != OPENING_FENCE.trim()) {
        return Some((String::new(), None));
    }
    let mut yaml = String::new();
    for line in rest {
        let text = line.text.strip_prefix("  ").unwrap_or(line.text);
        if text.trim_end() == CLOSING_FENCE.trim() {
            return Some((yaml, Some(line.end)));
        }
        yaml.extend([text, "\n"]);
    }
    None
}

/// `plan` with one item recorded as of now.
pub fn record(plan: &str, item: &Item, progress: Progress, answer: &Value) -> Result<String> {
    let yaml = serde_yaml::to_string(answer).map_err(Error::internal)?;
    // JSON spells on one line the rare text that a block would not give back.
    let reads_back = serde_yaml::from_str::<Value>(&yaml).is_ok_and(|read| read == *answer);
    let yaml = if reads_back && !yaml.contains(['\u{85}', '\u{2028}', '\u{2029}']) {
        yaml
    } else {
        answer.to_string()
    };
    let indented: String = yaml
        .lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") })
        .collect();
    let (tick, now) = (if progress == Progress::Completed { 'x' } else { ' ' }, Time::now());
    let block = format!(
        "- [{tick}] {} ({progress} {now})\n{OPENING_FENCE}\n{indented}{CLOSING_FENCE}\n",
        item.stage
    );
    Ok(match &item.range {
        Some(range) => format!("{}{block}{}", &plan[..range.start], &plan[range.end..]),
        None => format!("{}\n{block}", plan.trim_end()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_answer_reads_back_and_other_text_stays() {
        let awkward = [
            "```\n- [x] Act\n```",
            " a\n\n b \n",
            "null",
            "1.0",
            "é\r\n\0",
            "a\u{2028}b",
            "x\n\n\n",
            "# no: x",
        ];
        for text in awkward {
            let answer = json!({"subtasks": [text], text: text});
            let plan = format!("Typed above\n\n{}\nTyped below", blank());
            let items = read(&plan).ok().unwrap();
            let plan = record(&plan, &items[1], Progress::Completed, &answer).unwrap();
            let items = read(&plan).ok().unwrap();
            assert_eq!(items[1].answer, answer, "{plan}");
            assert_eq!(items.iter().filter(|item| item.progress == Progress::Pending).count(), 4);
            assert!(
                plan.starts_with("Typed above\n\n- [ ] Analyze")
                    && plan.ends_with("(pending)\n\nTyped below")
            );
        }
    }
}
