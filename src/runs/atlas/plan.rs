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
use super::checkbox::Checkbox;
use super::stages::Stage;
use crate::format::source::{Line, lines};
use crate::model::{Result, Time, word_enum};

word_enum!(Progress { Pending = "pending", Completed = "completed", Failed = "failed" });

#[derive(Clone)]
pub struct PlanItem {
    pub stage: Stage,
    pub progress: Progress,
    pub time: Option<Time>,
    /// An empty object while the step is pending.
    pub answer: Value,
    /// The bytes of the plan that hold the step and its answer. `None` if its line was deleted.
    range: Option<Range<usize>>,
}

impl PlanItem {
    fn pending(stage: Stage) -> Self {
        Self {
            stage,
            progress: Progress::Pending,
            time: None,
            answer: json!({}),
            range: None,
        }
    }
}

/// Something in a plan that cannot be understood.
pub struct PlanError {
    /// Counted from 1 at the start of the plan.
    pub line: usize,
    pub message: String,
}

/// A line that names a step, with the lines below it.
struct StepLines<'a> {
    checkbox: Checkbox<'a>,
    line_number: usize,
    line: &'a Line<'a>,
    /// They end at the next step, so that a fence that was left open cannot close on that one's.
    below: &'a [Line<'a>],
}

/// Returns the plan of a new task.
pub fn blank() -> String {
    Stage::ALL
        .iter()
        .map(|stage| format!("- [ ] {stage} (pending)\n"))
        .collect()
}

/// Returns one item for each stage, in their order.
pub fn read(plan: &str) -> Result<Vec<PlanItem>, PlanError> {
    let lines: Vec<Line> = lines(plan).collect();
    let mut steps = find_steps(&lines);
    // A person's own list may name the steps too, and must not hide the record.
    steps.sort_by_key(|step| !step.checkbox.is_canonical);

    let mut items: Vec<PlanItem> = Stage::ALL.iter().copied().map(PlanItem::pending).collect();
    for step in steps {
        let stage = step.checkbox.stage;
        let unread = items
            .iter_mut()
            .find(|item| item.stage == stage && item.range.is_none());
        if let Some(item) = unread {
            *item = read_item(&step).map_err(|why| PlanError {
                line: step.line_number,
                message: format!("the answer to {stage} {why}"),
            })?;
        }
    }
    Ok(items)
}

fn find_steps<'a>(lines: &'a [Line<'a>]) -> Vec<StepLines<'a>> {
    let mut steps = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some(checkbox) = Checkbox::parse(line.text) else {
            continue;
        };
        let rest = &lines[index + 1..];
        let next_step = rest
            .iter()
            .position(|later| Checkbox::parse(later.text).is_some());
        steps.push(StepLines {
            checkbox,
            line_number: index + 1,
            line,
            below: &rest[..next_step.unwrap_or(rest.len())],
        });
    }
    steps
}

/// Fails with what is wrong with the step's answer.
fn read_item(step: &StepLines) -> Result<PlanItem, String> {
    let checkbox = &step.checkbox;
    let stage = checkbox.stage;
    let progress = if checkbox.is_ticked {
        Progress::Completed
    } else if checkbox.remark.starts_with("failed") {
        Progress::Failed
    } else {
        Progress::Pending
    };

    // A block below a step that was never done is a person's, and no answer to replace.
    let was_done = progress != Progress::Pending || checkbox.remark.starts_with("completed");
    let block = if was_done {
        answer_block::find(stage, step.below)?
    } else {
        None
    };
    let end = block.as_ref().map_or(step.line.end, |block| block.end);

    let mut item = PlanItem::pending(stage);
    item.range = Some(step.line.start..end);
    if progress == Progress::Pending {
        return Ok(item);
    }
    item.progress = progress;
    item.time = checkbox.time();
    if let Some(block) = block {
        item.answer = answer_block::read(stage, &block.yaml)?;
    }
    if stage == Stage::Breakdown
        && let Some(subtasks) = item.answer.get("subtasks")
        && Option::<Vec<String>>::deserialize(subtasks).is_err()
    {
        return Err("has `subtasks` that are not a list of text".into());
    }
    Ok(item)
}

/// Returns the number of the first line that is a step of the checklist.
pub fn first_step_line(text: &str) -> Option<usize> {
    let index = lines(text).position(|line| Checkbox::parse(line.text).is_some())?;
    Some(index + 1)
}

/// Returns `plan` with the answer to one item recorded as of now.
pub fn record(plan: &str, item: &PlanItem, progress: Progress, answer: &Value) -> Result<String> {
    let tick = match progress {
        Progress::Completed => 'x',
        Progress::Pending | Progress::Failed => ' ',
    };
    let now = Time::now();
    let block = answer_block::write(item.stage, answer)?;
    let step = format!("- [{tick}] {} ({progress} {now})\n{block}", item.stage);
    Ok(match &item.range {
        Some(range) => format!("{}{step}{}", &plan[..range.start], &plan[range.end..]),
        None => format!("{}\n{step}", plan.trim_end()),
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
            .map_err(|error| error.message)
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
                [opening, "subtasks:", "- One", closing].map(|line| format!("{indent}{line}\n"));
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
            .map(|text| format!("    - {}\n", text.replace(" at ", "\n      at ")))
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
