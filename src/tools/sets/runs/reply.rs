//! The reply that tells how a run stands, in the shape of the tool that started it.

use serde_json::{Value, json};

use crate::model::field::TASK;
use crate::model::{JsonObject, Result, Status, excerpt};
use crate::runs::atlas::{Progress, Task};
use crate::runs::subagents::{self, Definition, Instance};
use crate::runs::{Run, Worker};
use crate::tools::reply::{Reply, set_fields};
use crate::workspace::Call;

/// The room in a reply that the next step and a task's results share.
const MAX_STEP_AND_RESULTS_BYTES: usize = 36_000;

/// `chosen_because` says why a subagent was picked, if the caller left that to the server.
pub fn run_reply(call: &Call, run: &Run, chosen_because: Option<String>) -> Result<Reply> {
    let run_id = run.id().to_string();
    let mut fields = json!({"status": run.status(), "worker": run.worker(), "runId": run_id});
    if run.worker() == Worker::Host
        && let Some(step) = run.next_step(call)?
    {
        fields["next"] = json!({
            "runId": run_id,
            "step": step.name,
            "instructions": step.instructions,
            "schema": step.schema,
        });
    }
    let file = match run {
        Run::Task(task) => {
            let room = MAX_STEP_AND_RESULTS_BYTES.saturating_sub(fields.to_string().len());
            set_fields(&mut fields, task_fields(call, task, room));
            task.entry.file().into()
        }
        Run::Instance(instance) => {
            set_fields(&mut fields, instance_fields(call, instance)?);
            call.store().display_path(&Instance::path(instance.id))
        }
    };
    if let Some(reason) = chosen_because {
        fields["chosenBecause"] = reason.into();
    }
    Ok(Reply::written(call, &file, fields))
}

fn task_fields(call: &Call, task: &Task, room: usize) -> Value {
    let mut fields = json!({
        "taskId": task.entry.get(TASK),
        "result": task_results(call, task, room),
        "message": task_message(task),
    });
    if let Some(cause) = task.failure() {
        fields["cause"] = cause.into();
    }
    fields
}

/// Returns each step's answer, or an empty value if the step is not completed or its answer does
/// not fit in `room` bytes. Later steps get the room first.
fn task_results(call: &Call, task: &Task, mut room: usize) -> JsonObject {
    let mut results = JsonObject::new();
    for item in task.items.iter().rev() {
        let (answer, mut result) = match item.stage.list_key() {
            Some(key) => (item.answer.get(key), json!([])),
            None => (Some(&item.answer), json!({})),
        };
        if item.progress == Progress::Completed
            && let Some(answer) = answer
        {
            let bytes = answer.to_string().len();
            if bytes <= room {
                room -= bytes;
                result = answer.clone();
            } else {
                call.warn(format!(
                    "The answer to {} has no room here: get_atlas_history has it.",
                    item.stage
                ));
            }
        }
        results.shift_insert(0, item.stage.key().into(), result);
    }
    results
}

fn task_message(task: &Task) -> String {
    let description = excerpt(&task.entry.text, 300);
    let due = task.due().map_or("", |item| item.stage.name());
    match task.status() {
        Status::Completed => match task.shortfall() {
            0 => format!("ATLAS task completed: {description}"),
            count => format!(
                "ATLAS task completed: {description} \
                 (subtasks that failed or were skipped: {count})"
            ),
        },
        Status::Waiting => {
            format!("Do the step {due} as next.instructions say, then call submit_step.")
        }
        Status::Running => {
            format!("The worker is at the step {due}. Call again with this task_id to wait for it.")
        }
        status => format!("ATLAS task {status} at the step {due}: {description}"),
    }
}

fn instance_fields(call: &Call, instance: &Instance) -> Result<Value> {
    let last_turn = instance.turns.last();
    let mut fields = json!({
        "instance_id": instance.id.to_string(),
        "subagent": instance.subagent,
        "result": last_turn.and_then(|turn| turn.result.as_ref()),
    });
    if let Some(cause) = last_turn.and_then(|turn| turn.error.as_deref()) {
        fields["cause"] = cause.into();
    }
    let status = instance.status();
    if status == Status::Waiting {
        let definition = subagents::runnable(call, &instance.subagent)?;
        fields["limits"] = describe_limits(&definition);
    }
    fields["message"] = instance_message(status).into();
    Ok(fields)
}

fn describe_limits(definition: &Definition) -> Value {
    json!({
        "model": definition.model,
        "permissionMode": definition.permission_mode,
        "tools": definition.tools,
        "disallowedTools": definition.disallowed_tools,
        "enforced": "The tool lists, the hooks and a separate journal, on calls to this server \
                     that pass instance_id.",
        "notEnforced": "The model, the permission mode, the tool lists for your own tools, and \
                        any call that leaves out instance_id.",
    })
}

fn instance_message(status: Status) -> &'static str {
    match status {
        Status::Waiting => {
            "Nothing has run yet. Hand next.instructions to your own subagent facility within \
             these limits, or follow them yourself if you have none. Then call submit_step with \
             its report."
        }
        Status::Running => {
            "The worker is still at it. Call resume_subagent with this id to wait for it."
        }
        Status::Completed => {
            "The subagent has reported. resume_subagent with additional_context gives it more \
             to do."
        }
        _ => "The subagent failed. Its journal is kept, and resume_subagent tries again.",
    }
}
