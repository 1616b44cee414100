//! The tools that start, resume and answer runs.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::ToolContext;
use super::paging::Pages;
use super::reply::Reply;
use super::run_reply::reply;
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::model::{Error, Id, Result, Status, cut_short, excerpt};
use crate::runs::atlas::{NewTask, Task};
use crate::runs::subagents::{self, Instance};
use crate::runs::{Answer, Run, driver};

/// Of a `task_id` in a reply, which has a cap.
const ECHOED_CHARS: usize = 1_000;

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
    const INFO: ToolInfo = ToolInfo::new(
        "execute_atlas_task",
        &[Toolset::Atlas],
        Effect::Delegates,
        "Take a large task through five recorded steps: analyze, break down, learn, act, synthesize. If the reply is waiting, do its next step and call submit_step.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let Self {
            task_id,
            description,
            context: given_context,
            wait_seconds,
        } = self;
        let (call, patience) = (context.call()?, patience(wait_seconds)?);
        let new = NewTask {
            task_id,
            description,
            context: given_context,
        };
        let task = Task::resume_or_start(call, &new, |id| driver::is_awaited(call, id))?;
        reply(call, &awaited(context, Run::Task(task), patience)?, None)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetAtlasHistory {
    task_id: String,
}

impl Tool for GetAtlasHistory {
    const INFO: ToolInfo = ToolInfo::new(
        "get_atlas_history",
        &[Toolset::Atlas],
        Effect::Reads,
        "The steps of each run of an ATLAS task.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let task_id = cut_short(&self.task_id, ECHOED_CHARS, "…");
        let runs = Task::history(context.call()?, &self.task_id)?;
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
            move |page| json!({"taskId": task_id, "steps": Vec::from_iter(page.iter().rev()), "count": page.len()}),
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
    const INFO: ToolInfo = ToolInfo::new(
        "execute_subagent",
        &[Toolset::Subagents],
        Effect::Delegates,
        "Hand a task to a subagent with its own prompt, tools and journal. If the reply is waiting, do as its message says.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, patience) = (context.call()?, patience(self.wait_seconds)?);
        let (definition, why) = if self.subagent.trim().eq_ignore_ascii_case(subagents::AUTO) {
            let (definition, why) = subagents::choose(call, &self.task)?;
            (definition, Some(why))
        } else {
            (subagents::runnable(call, &self.subagent)?, None)
        };
        let instance = Instance::start(call, &definition, &self.task, self.context)?;
        reply(
            call,
            &awaited(context, Run::Instance(instance), patience)?,
            why,
        )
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
    const INFO: ToolInfo = ToolInfo::new(
        "resume_subagent",
        &[Toolset::Subagents],
        Effect::Delegates,
        "Give an instance more to do, or without additional_context pick it up where it stands.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, patience) = (context.call()?, patience(self.wait_seconds)?);
        let mut instance = Instance::find(call, run_id(&self.subagent_id)?)?;
        let more = self
            .additional_context
            .as_deref()
            .filter(|more| !more.trim().is_empty());
        // A failure is reported before it is tried again.
        if more.is_some() || !driver::is_awaited(call, instance.id) {
            instance = instance.resume(call, more)?;
        }
        reply(
            call,
            &awaited(context, Run::Instance(instance), patience)?,
            None,
        )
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
    const INFO: ToolInfo = ToolInfo::new(
        "submit_step",
        &[Toolset::Atlas, Toolset::Subagents],
        Effect::Adds,
        "Record the outcome of a waiting run's next step, once you have really done it.",
    )
    // Whatever its tool list says, an instance may hand in its work.
    .open_to_every_instance();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let answer = match (
            self.result,
            self.error.filter(|error| !error.trim().is_empty()),
        ) {
            (Some(result), None) => Answer::Done(result),
            (None, Some(error)) => Answer::Failed(error),
            _ => return Err(Error::invalid("Give either result or error.")),
        };
        let call = context.call()?;
        let run = Run::find(call, run_id(&self.run_id)?)?;
        if run.status() == Status::Running {
            return Err(Error::invalid(format!(
                "Run {} has a spawned worker, which gives its own answers.",
                run.id()
            )));
        }
        reply(call, &run.submit(call, &answer)?, None)
    }
}

/// Text that is no id names no run either.
pub fn run_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| {
        let text = excerpt(text, 40);
        Error::not_found(format!(
            "No run or instance has the id `{text}`. Pass a reply's runId."
        ))
    })
}

fn patience(wait_seconds: Option<f64>) -> Result<Option<Duration>> {
    let patience = wait_seconds.map(Duration::try_from_secs_f64).transpose();
    patience.map_err(|_| Error::invalid("wait_seconds must be a number of seconds, 0 or more."))
}

fn awaited(context: &ToolContext, run: Run, patience: Option<Duration>) -> Result<Run> {
    driver::wait(
        context.call()?,
        run,
        patience,
        &context.caller.options.tool_flags(),
    )
}
