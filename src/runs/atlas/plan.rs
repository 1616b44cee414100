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

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer_block;
use super::stages::Stage;
use crate::format::source::{Line, lines};
use crate::model::{Result, Time, word_enum};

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
    Stage::ALL
        .iter()
        .map(|stage| format!("- [ ] {stage} (pending)\n"))
        .collect()
}

/// One item for each stage, in their order.
pub fn read(plan: &str) -> Result<Vec<Item>, Flaw> {
    let pending = |stage: &Stage| Item {
        stage: *stage,
        progress: Progress::Pending,
        time: None,
        answer: json!({}),
        range: None,
    };
    let mut items = Vec::from_iter(Stage::ALL.iter().map(pending));
    let lines: Vec<Line> = lines(plan).collect();
    let steps = (1..)
        .zip(&lines)
        .filter_map(|(place, line)| Some((place, checkbox(line.text)?)));
    let steps = Vec::from_iter(steps);
    // A fence that was left open must not take the next step's for its end.
    let ends = steps
        .iter()
        .skip(1)
        .map(|(next, _)| next - 1)
        .chain([lines.len()]);
    let mut steps = Vec::from_iter(steps.iter().zip(ends));
    // A person's own list may name the steps too, and must not hide the record.
    steps.sort_by_key(|((_, step), _)| !step.is_as_written);
    for (
        &(
            place,
            Checkbox {
                stage,
                is_ticked,
                remark,
                ..
            },
        ),
        end,
    ) in steps
    {
        let is_unread = |it: &&mut Item| it.stage == stage && it.range.is_none();
        let Some(item) = items.iter_mut().find(is_unread) else {
            continue;
        };
        let flaw = |why: String| Flaw {
            line: place,
            message: format!("the answer to {stage} {why}"),
        };
        let was_done = is_ticked || remark.starts_with("completed") || remark.starts_with("failed");
        // A block below a step that was never done is a person's, and no answer to replace.
        let below = if was_done { &lines[place..end] } else { &[] };
        let (yaml, length) = answer_block::find(stage, below).map_err(flaw)?;
        item.range = Some(lines[place - 1].start..lines[place + length - 1].end);
        item.progress = match is_ticked {
            true => Progress::Completed,
            false if remark.starts_with("failed") => Progress::Failed,
            false => continue,
        };
        item.time = remark
            .split_once(' ')
            .and_then(|(_, time)| Time::parse(time));
        item.answer = answer_block::read(stage, &yaml).map_err(flaw)?;
        let is_text = |list: &Value| Option::<Vec<String>>::deserialize(list).is_ok();
        if stage == Stage::Breakdown && !item.answer.get("subtasks").is_none_or(is_text) {
            return Err(flaw("has `subtasks` that are not a list of text".into()));
        }
    }
    Ok(items)
}

/// The number of the first line that is a step of the checklist.
pub fn first_step(text: &str) -> Option<usize> {
    lines(text)
        .position(|line| checkbox(line.text).is_some())
        .map(|place| place + 1)
}

struct Checkbox<'a> {
    stage: Stage,
    is_ticked: bool,
    /// Spelled as a tool spells it.
    is_as_written: bool,
    /// What stands in brackets behind the stage's name.
    remark: &'a str,
}

fn checkbox(line: &str) -> Option<Checkbox<'_>> {
    let item = line
        .strip_prefix(' ')
        .unwrap_or(line)
        .trim_start_matches(|it: char| it.is_ascii_digit());
    let (tick, rest) = (item.strip_prefix(['-', '*', '+', '.', ')'])?.trim_start())
        .strip_prefix('[')?
        .split_once(']')?;
    let (name, remark) = rest.split_once('(').unwrap_or((rest, ""));
    let is_as_written = line.starts_with(['-', '*', '+']) && name.parse::<Stage>().is_ok();
    let name = name.trim_matches(|it: char| it.is_whitespace() || "*_:".contains(it));
    let is_named = |it: &&Stage| {
        [it.name(), it.key()]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
    };
    Some(Checkbox {
        stage: *Stage::ALL.iter().find(is_named)?,
        is_as_written,
        is_ticked: !tick.trim().is_empty(),
        remark: remark.split(')').next().unwrap_or_default(),
    })
}

/// `plan` with one item recorded as of now.
pub fn record(plan: &str, item: &Item, progress: Progress, answer: &Value) -> Result<String> {
    let (tick, now) = (
        if progress == Progress::Completed {
            'x'
        } else {
            ' '
        },
        Time::now(),
    );
    let block = format!(
        "- [{tick}] {} ({progress} {now})\n{}",
        item.stage,
        answer_block::write(item.stage, answer)?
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
            assert_eq!(
                items
                    .iter()
                    .filter(|item| item.progress == Progress::Pending)
                    .count(),
                4
            );
            assert!(
                plan.starts_with("Typed above\n\n- [ ] Analyze")
                    && plan.ends_with("(pending)\n\nTyped below")
            );
        }
    }

    fn breakdown(plan: &str) -> Result<Value, String> {
        read(plan)
            .map(|items| items[1].answer["subtasks"].clone())
            .map_err(|flaw| flaw.message)
    }

    #[test]
    fn a_plan_reads_the_same_however_its_list_and_fences_are_spelled() {
        for (step, indent, opening, closing) in [
            ("- [x] Task Breakdown", "  ", "```yml", "```"),
            ("* [X] **Breakdown**", "  ", "``` YAML", "```"),
            ("2. [x] task breakdown (completed)", "   ", "```", "```"),
            ("- [x] Task Breakdown", "    ", "~~~yaml", "~~~"),
            ("- [x] Task Breakdown", "\t", "````yaml", "````"),
            ("- [x] Task Breakdown", "", "```yaml", "```"),
        ] {
            let block =
                [opening, "subtasks:", "- One", closing].map(|it| format!("{indent}{it}\n"));
            let plan = format!("{step}\n\n{}- [ ] Learn\n", block.concat());
            assert_eq!(breakdown(&plan), Ok(json!(["One"])), "{plan}");
        }
    }

    #[test]
    fn a_typed_subtask_is_taken_at_its_word() {
        let typed = [
            "Fix: add an index",
            "Close #12 and # 13",
            "`orders` is slow",
            "404",
            "[db] Vacuum",
            "\"Fast\" mode is broken",
            ">50ms needs an index",
            "Fix: wrap at the margin",
        ];
        let items = typed
            .map(|it| format!("    - {}\n", it.replace(" at ", "\n      at ")))
            .concat();
        let plan = format!("- [x] Breakdown\n  ```yaml\n  subtasks: # mine\n{items}  ```\n");
        assert_eq!(breakdown(&plan), Ok(json!(typed)));
        assert!(breakdown("- [x] Breakdown\n  ```yaml\n  subtasks:\n  ```").is_ok());
        assert!(breakdown("- [x] Breakdown\n  ```yaml\n  subtasks: One\n  ```").is_err());
    }

    #[test]
    fn a_fence_that_is_left_open_takes_no_other_step() {
        let plan = |fence: &str| {
            let next = "- [x] Breakdown\n  ```yaml\n  subtasks: [it']\n  ```\n";
            format!("- [x] Analyze\n  {fence}\n  a: '\n{next}")
        };
        assert_eq!(breakdown(&plan("```")), Ok(json!(["it'"])));
        assert_eq!(
            breakdown(&plan("```yaml")).unwrap_err(),
            "the answer to Analyze has no closing fence"
        );
    }

    #[test]
    fn a_persons_block_outlives_the_answer_and_their_list_hides_none() {
        for language in ["", "yaml", "json"] {
            let block = format!("  ```{language}\n  note: mine\n  ```\n");
            let plan = format!("1. [x] Analyze\n\n- [ ] Analyze (pending)\n{block}");
            let items = read(&plan).ok().unwrap();
            assert_eq!(items[0].progress, Progress::Pending);
            let plan = record(&plan, &items[0], Progress::Completed, &json!({"a": 1})).unwrap();
            assert!(plan.ends_with(&format!("  a: 1\n  ```\n{block}")), "{plan}");
        }
    }
}
