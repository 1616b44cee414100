//! How a run stands, in the shape of the tool that began it.

use serde_json::{Map, Value, json};

use super::reply::Reply;
use crate::model::field::TASK;
use crate::model::{Result, Status, excerpt};
use crate::runs::atlas::{Progress, Task};
use crate::runs::subagents::{self, Instance};
use crate::runs::{Run, Step, Worker};
use crate::workspace::Call;

/// What is left of a reply for a task's results, beside the next step.
const RESULT_CHARS: usize = 36_000;

/// `chosen_because` is for a subagent that the caller left to be picked.
pub fn reply(call: &Call, run: &Run, chosen_because: Option<String>) -> Result<Reply> {
    let run_id = run.id().to_string();
    let mut fields = json!({"status": run.status(), "worker": run.worker(), "runId": run_id});
    if run.worker() == Worker::Host
        && let Some(Step {
            name,
            instructions,
            schema,
        }) = run.next_step(call)?
    {
        fields["next"] =
            json!({"runId": run_id, "step": name, "instructions": instructions, "schema": schema});
    }
    let room = RESULT_CHARS.saturating_sub(fields.to_string().len());
    let (own, file) = match run {
        Run::Task(task) => (task_fields(call, task, room), task.entry.file().into()),
        Run::Instance(instance) => (
            instance_fields(call, instance)?,
            call.store().display_path(&Instance::path(instance.id)),
        ),
    };
    for (key, value) in own.as_object().into_iter().flatten() {
        fields[key] = value.clone();
    }
    if let Some(why) = chosen_because {
        fields["chosenBecause"] = why.into();
    }
    Ok(Reply::written(call, &file, fields))
}

fn task_fields(call: &Call, task: &Task, mut room: usize) -> Value {
    let mut result = Map::new();
    for item in task.items.iter().rev() {
        let (empty, answer) = match item.stage.list_key() {
            Some(key) => (json!([]), item.answer.get(key)),
            None => (json!({}), Some(&item.answer)),
        };
        let mut answer = answer.filter(|_| item.progress == Progress::Completed);
        match room.checked_sub(answer.map_or(0, |answer| answer.to_string().len())) {
            Some(left) => room = left,
            None => {
                call.warn(format!(
                    "The answer to {} has no room here: get_atlas_history has it.",
                    item.stage
                ));
                answer = None;
            }
        }
        result.shift_insert(0, item.stage.key().into(), answer.cloned().unwrap_or(empty));
    }
    let (description, due) = (
        excerpt(&task.entry.text, 300),
        task.due().map_or("", |due| due.stage.name()),
    );
    let message = match (task.status(), task.shortfall()) {
        (Status::Completed, 0) => format!("ATLAS task completed: {description}"),
        (Status::Completed, count) => format!(
            "ATLAS task completed: {description} (subtasks that failed or were skipped: {count})"
        ),
        (Status::Waiting, _) => {
            format!("Do the step {due} as next.instructions say, then call submit_step.")
        }
        (Status::Running, _) => {
            format!("The worker is at the step {due}. Call again with this task_id to wait for it.")
        }
        (status, _) => format!("ATLAS task {status} at the step {due}: {description}"),
    };
    let mut fields = json!({"taskId": task.entry.get(TASK), "result": result, "message": message});
    if let Some(cause) = task.failure() {
        fields["cause"] = cause.into();
    }
    fields
}

fn instance_fields(call: &Call, instance: &Instance) -> Result<Value> {
    let last = instance.turns.last();
    let mut fields = json!({
        "instance_id": instance.id.to_string(),
        "subagent": instance.subagent,
        "result": last.and_then(|turn| turn.result.as_ref()),
    });
    if let Some(cause) = last.and_then(|turn| turn.error.as_deref()) {
        fields["cause"] = cause.into();
    }
    fields["message"] = match instance.status() {
        Status::Waiting => {
            let definition = subagents::runnable(call, &instance.subagent)?;
            fields["limits"] = json!({
                "model": definition.model,
                "permissionMode": definition.permission_mode,
                "tools": definition.tools,
                "disallowedTools": definition.disallowed_tools,
                "enforced": "The tool lists, the hooks and a separate journal, on calls to this server that pass instance_id.",
                "notEnforced": "The model, the permission mode, the tool lists for your own tools, and any call that leaves out instance_id.",
            });
            "Nothing has run yet. Hand next.instructions to your own subagent facility within these limits, \
             or follow them yourself if you have none. Then call submit_step with its report."
        }
        Status::Running => "The worker is still at it. Call resume_subagent with this id to wait for it.",
        Status::Completed => "The subagent has reported. resume_subagent with additional_context gives it more to do.",
        _ => "The subagent failed. Its journal is kept, and resume_subagent tries again.",
    }
    .into();
    Ok(fields)
}
