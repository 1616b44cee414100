//! What a worker is told for one step: the task, what came before, and what memory holds.

use super::plan::Progress;
use super::stages::Stage;
use super::task::Task;
use crate::model::field::SETTING;
use crate::model::{Result, cut_short, excerpt};
use crate::runs::recall::recall_lines;
use crate::runs::step::Step;
use crate::workspace::Call;

/// Longer sections are cut, so that a step fits a reply. The task's file has them whole.
const MAX_SECTION_CHARS: usize = 3_000;
/// Shared equally among the subjects that memory is searched for.
const MEMORY_BUDGET_BYTES: usize = 12_000;
const MEMORIES_PER_TASK: usize = 5;
const MEMORIES_PER_SUBTASK: usize = 3;

/// Returns the step that is due, or `None` if all are completed.
pub fn next_step(call: &Call, task: &Task) -> Result<Option<Step>> {
    let Some(due) = task.due() else {
        return Ok(None);
    };
    let stage = due.stage;
    let memories = match stage {
        Stage::Analyze | Stage::Breakdown => {
            let description = std::slice::from_ref(&task.entry.text);
            memory_section(call, task, description, MEMORIES_PER_TASK)?
        }
        Stage::Learn => memory_section(call, task, &task.subtasks(), MEMORIES_PER_SUBTASK)?,
        Stage::Act | Stage::Synthesize => String::new(),
    };
    Ok(Some(Step {
        name: stage.name(),
        instructions: format!("{}{}{memories}", stage.template(), task_sections(task)),
        schema: stage.schema(&task.subtasks()),
    }))
}

/// Returns the task's description, its context, and the answers so far.
fn task_sections(task: &Task) -> String {
    let cut_mark = format!("… (the rest is in {})", task.entry.file());
    let section = |heading: &str, body: &str| {
        let body = cut_short(body, MAX_SECTION_CHARS, &cut_mark);
        format!("\n## {heading}\n{body}\n")
    };
    let mut text = section("Task", &task.entry.text);
    if let Some(context) = task.entry.get(SETTING) {
        text += &section("Context", &context.to_string());
    }
    for item in &task.items {
        if item.progress == Progress::Completed {
            text += &section(&format!("Done: {}", item.stage), &item.answer.to_string());
        }
    }
    text
}

/// Returns a section with up to `limit` memories on each of the subjects.
fn memory_section(call: &Call, task: &Task, subjects: &[String], limit: usize) -> Result<String> {
    let mut text = String::from("\n## What memory holds\n");
    let budget = MEMORY_BUDGET_BYTES / subjects.len().max(1);
    for subject in subjects {
        text += &format!("On \"{}\":\n", excerpt(subject, 120));
        let memories = recall_lines(call, subject, limit, task.entry.id)?;
        if memories.is_empty() {
            text += "- Nothing.\n";
        } else {
            text += lines_starting_within(&memories, budget);
        }
    }
    Ok(text)
}

/// Returns the lines that start within the first `budget` bytes, the last of them whole.
fn lines_starting_within(text: &str, budget: usize) -> &str {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        if end >= budget {
            break;
        }
        end += line.len();
    }
    &text[..end]
}
