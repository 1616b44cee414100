//! What a worker is told for one step: the task, what came before, and what memory holds.

use std::fmt::Write;

use super::{Progress, Stage, Task};
use crate::model::field::SETTING;
use crate::model::{Result, cut_short, excerpt};
use crate::runs::step::recall_lines;
use crate::workspace::Call;

/// Longer parts are cut, so that a step fits a reply. The task's file has them whole.
const PART_CHARS: usize = 3_000;
const MEMORY_CHARS: usize = 12_000;

pub fn for_stage(call: &Call, task: &Task, stage: Stage) -> Result<String> {
    let mark = format!("… (the rest is in {})", task.entry.file());
    let cut = |text: &str| cut_short(text, PART_CHARS, &mark);
    let mut text = format!("{}\n## Task\n{}\n", stage.brief(), cut(&task.entry.text));
    if let Some(context) = task.entry.get(SETTING) {
        let _ = writeln!(text, "\n## Context\n{}", cut(&context.to_string()));
    }
    for item in task
        .items
        .iter()
        .filter(|item| item.progress == Progress::Completed)
    {
        let _ = writeln!(
            text,
            "\n## Done: {}\n{}",
            item.stage,
            cut(&item.answer.to_string())
        );
    }
    let (subjects, most) = match stage {
        Stage::Analyze | Stage::Breakdown => (vec![task.entry.text.clone()], 5),
        Stage::Learn => (task.subtasks(), 3),
        Stage::Act | Stage::Synthesize => return Ok(text),
    };
    text += "\n## What memory holds\n";
    let room = MEMORY_CHARS / subjects.len().max(1);
    for subject in &subjects {
        let found = recall_lines(call, subject, most, task.entry.id)?;
        let mut used = 0;
        let fitting = found.split_inclusive('\n').take_while(|line| {
            used += line.len();
            used - line.len() < room
        });
        let lines = if found.is_empty() {
            "- Nothing.\n".into()
        } else {
            fitting.collect::<String>()
        };
        let _ = write!(text, "On \"{}\":\n{lines}", excerpt(subject, 120));
    }
    Ok(text)
}
