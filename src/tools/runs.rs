//! The tools that start, resume and answer runs. All reply in the shape of the one that began it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::call::Call;
use super::paging::Pages;
use super::reply::Reply;
use super::table::{Effect, Row, Tool, Toolset};
use crate::memory::Project;
use crate::model::field::TASK;
use crate::model::{Error, Id, Result, Status, excerpt};
use crate::runs::atlas::{NewTask, Progress, Task};
use crate::runs::subagents::{self, Instance};
use crate::runs::{Answer, Run, Worker, driver};

/// What is left of a reply for a task's results, beside the next step.
const RESULT_CHARS: usize = 36_000;

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteAtlasTask {
    /// Your name for it. The same one resumes its unfinished run
    task_id: String,
    /// Needed to start a run
    description: Option<String>,
    context: Option<Map<String, Value>>,
    wait_seconds: Option<f64>,
}

impl Tool for ExecuteAtlasTask {
    const ROW: Row = Row::new(
        "execute_atlas_task",
        &[Toolset::Atlas],
        Effect::Delegates,
        "Take a large task through five recorded steps: analyze, break down, learn, act, synthesize. If the reply is waiting, do its next step and call submit_step.",
    );

    fn run(self, call: &Call) -> Result<Reply> {
        let Self { task_id, description, context, wait_seconds } = self;
        let (project, patience) = (call.project()?, patience(wait_seconds)?);
        let new = NewTask { task_id, description, context };
        let task = Task::resume_or_start(project, &new, |id| driver::is_awaited(project, id))?;
        reply(project, &awaited(call, Run::Task(task), patience)?, Value::Null)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetAtlasHistory {
    task_id: String,
}

impl Tool for GetAtlasHistory {
    const ROW: Row = Row::new(
        "get_atlas_history",
        &[Toolset::Atlas],
        Effect::Reads,
        "The steps of each run of an ATLAS task.",
    )
    .paged();

    fn run(self, call: &Call) -> Result<Reply> {
        let runs = Task::history(call.project()?, &self.task_id)?;
        let steps = runs.iter().flat_map(|run| {
            let run_id = run.entry.id.to_string();
            run.items.iter().map(move |item| {
                json!({
                    "id": Id::derive(&[&run_id, item.stage.name()]),
                    "timestamp": item.time.or(run.entry.time),
                    "step": item.stage,
                    "content": item.answer.to_string(),
                    "status": item.progress,
                    "runId": run_id,
                })
            })
        });
        Ok(Reply::Paged(Pages::new(
            steps.rev().collect(),
            |step| step["id"].to_string(),
            move |page| json!({"taskId": self.task_id, "steps": Vec::from_iter(page.iter().rev()), "count": page.len()}),
        )))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteSubagent {
    /// A name from list_subagents, or auto
    subagent: String,
    task: String,
    #[schemars(with = "Option<Map<String, Value>>")]
    context: Option<Value>,
    wait_seconds: Option<f64>,
}

impl Tool for ExecuteSubagent {
    const ROW: Row = Row::new(
        "execute_subagent",
        &[Toolset::Subagents],
        Effect::Delegates,
        "Hand a task to a subagent with its own prompt, tools and journal. If the reply is waiting, do as its message says.",
    );

    fn run(self, call: &Call) -> Result<Reply> {
        let (project, patience) = (call.project()?, patience(self.wait_seconds)?);
        let (definition, choice) = if self.subagent.trim().eq_ignore_ascii_case(subagents::AUTO) {
            let (definition, why) = subagents::choose(project, &self.task)?;
            (definition, json!({"chosenBecause": why}))
        } else {
            (subagents::runnable(project, &self.subagent)?, Value::Null)
        };
        let instance = Instance::start(project, &definition, &self.task, self.context)?;
        reply(project, &awaited(call, Run::Instance(instance), patience)?, choice)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ResumeSubagent {
    /// The instance_id from execute_subagent
    #[schemars(with = "String")]
    subagent_id: String,
    additional_context: Option<String>,
    wait_seconds: Option<f64>,
}

impl Tool for ResumeSubagent {
    const ROW: Row = Row::new(
        "resume_subagent",
        &[Toolset::Subagents],
        Effect::Delegates,
        "Give an instance more to do, or without additional_context pick it up where it stands.",
    );

    fn run(self, call: &Call) -> Result<Reply> {
        let (project, patience) = (call.project()?, patience(self.wait_seconds)?);
        let mut instance = Instance::find(project, run_id(&self.subagent_id)?)?;
        let more = self.additional_context.as_deref().filter(|more| !more.trim().is_empty());
        // A failure is reported before it is tried again.
        if more.is_some() || !driver::is_awaited(project, instance.id) {
            instance = instance.resume(project, more)?;
        }
        reply(project, &awaited(call, Run::Instance(instance), patience)?, Value::Null)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SubmitStep {
    run_id: String,
    /// As next.schema says. Several ATLAS steps: {analyze, breakdown, learn, act, synthesize}
    #[schemars(with = "Option<Map<String, Value>>")]
    result: Option<Value>,
    /// Why the step could not be done; ends the run
    error: Option<String>,
}

impl Tool for SubmitStep {
    const ROW: Row = Row::new(
        "submit_step",
        &[Toolset::Atlas, Toolset::Subagents],
        Effect::Adds,
        "Record the outcome of a waiting run's next step, once you have really done it.",
    )
    // Whatever its tool list says, an instance may hand in its work.
    .open_to_every_instance();

    fn run(self, call: &Call) -> Result<Reply> {
        let answer = match (self.result, self.error.filter(|error| !error.trim().is_empty())) {
            (Some(result), None) => Answer::Done(result),
            (None, Some(error)) => Answer::Failed(error),
            _ => return Err(Error::invalid("Give either result or error.")),
        };
        let project = call.project()?;
        let run = Run::find(project, run_id(&self.run_id)?)?;
        if run.status() == Status::Running {
            return Err(Error::invalid(format!(
                "Run {} has a spawned worker, which gives its own answers.",
                run.id()
            )));
        }
        reply(project, &run.submit(project, &answer)?, Value::Null)
    }
}

/// Text that is no id names no run either.
pub fn run_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| {
        Error::not_found(format!("No run or instance has the id `{}`.", excerpt(text, 40)))
    })
}

fn patience(wait_seconds: Option<f64>) -> Result<Option<Duration>> {
    let patience = wait_seconds.map(Duration::try_from_secs_f64).transpose();
    patience.map_err(|_| Error::invalid("wait_seconds must be a number of seconds, 0 or more."))
}

fn awaited(call: &Call, run: Run, patience: Option<Duration>) -> Result<Run> {
    driver::wait(call.project()?, run, patience, &call.caller.offer.tool_flags())
}

/// `more` holds further fields, or is null.
fn reply(project: &Project, run: &Run, more: Value) -> Result<Reply> {
    let run_id = run.id().to_string();
    let mut fields = json!({"status": run.status(), "worker": run.worker(), "runId": run_id});
    if let Some(step) =
        (run.worker() == Worker::Host).then(|| run.next_step(project)).transpose()?.flatten()
    {
        fields["next"] = json!({"runId": run_id, "step": step.name, "instructions": step.instructions, "schema": step.schema});
    }
    let room = RESULT_CHARS.saturating_sub(fields.to_string().len());
    let (own, file) = match run {
        Run::Task(task) => (task_fields(project, task, room), task.entry.file().into()),
        Run::Instance(instance) => {
            (instance_fields(project, instance)?, project.store.shown(&Instance::path(instance.id)))
        }
    };
    for (key, value) in [own, more].iter().filter_map(Value::as_object).flatten() {
        fields[key] = value.clone();
    }
    Ok(Reply::written(project, &file, fields))
}

fn task_fields(project: &Project, task: &Task, mut room: usize) -> Value {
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
                project.warn(format!(
                    "The answer to {} has no room here: get_atlas_history has it.",
                    item.stage
                ));
                answer = None;
            }
        }
        result.shift_insert(0, item.stage.key().into(), answer.cloned().unwrap_or(empty));
    }
    let (description, due) =
        (excerpt(&task.entry.text, 300), task.due().map_or("", |due| due.stage.name()));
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
    task.failure().into_iter().for_each(|cause| fields["cause"] = cause.into());
    fields
}

fn instance_fields(project: &Project, instance: &Instance) -> Result<Value> {
    let last = instance.turns.last();
    let mut fields = json!({
        "instance_id": instance.id.to_string(),
        "subagent": instance.subagent,
        "result": last.and_then(|turn| turn.result.as_ref()),
    });
    last.and_then(|turn| turn.error.as_deref())
        .into_iter()
        .for_each(|cause| fields["cause"] = cause.into());
    fields["message"] = match instance.status() {
        Status::Waiting => {
            let definition = subagents::runnable(project, &instance.subagent)?;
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
