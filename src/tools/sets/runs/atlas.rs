//! `execute_atlas_task` and `get_atlas_history`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::run_reply;
use super::wait::{parse_timeout, wait_for};
use crate::model::{Id, JsonObject, Result};
use crate::runs::atlas::{NewTask, Task};
use crate::runs::{Run, driver};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::Pages;
use crate::tools::reply::{Reply, echoed};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteAtlasTask {
    /// Your name for it. The same one resumes its unfinished run
    task_id: String,
    /// Needed to start a run
    description: Option<String>,
    context: Option<JsonObject>,
    wait_seconds: Option<f64>,
}

impl Tool for ExecuteAtlasTask {
    const INFO: ToolInfo = ToolInfo::new(
        "execute_atlas_task",
        &[Toolset::Atlas],
        Effect::Delegates,
        "Take a large task through five recorded steps: analyze, break down, learn, act, \
         synthesize. If the reply is waiting, do its next step and call submit_step.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let timeout = parse_timeout(self.wait_seconds)?;
        let new_task = NewTask {
            task_id: self.task_id,
            description: self.description,
            context: self.context,
        };
        let task = Task::resume_or_start(call, &new_task, |id| driver::is_awaited(call, id))?;
        let run = wait_for(context, Run::Task(task), timeout)?;
        run_reply(call, &run, None)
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
        let runs = Task::history(context.call()?, &self.task_id)?;
        let newest_first = runs.iter().flat_map(describe_steps).rev().collect();
        let task_id = echoed(&self.task_id);
        let key = |step: &Value| step["id"].to_string();
        let render = move |page: &[Value]| {
            let oldest_first: Vec<&Value> = page.iter().rev().collect();
            json!({"taskId": task_id, "steps": oldest_first, "count": page.len()})
        };
        Ok(Reply::Paged(Pages::new(newest_first, key, render)))
    }
}

fn describe_steps(run: &Task) -> Vec<Value> {
    let run_id = run.entry.id.to_string();
    let mut steps = Vec::new();
    for item in &run.items {
        steps.push(json!({
            "id": Id::derive(&[&run_id, item.stage.name()]),
            "timestamp": item.time.or(run.entry.time),
            "step": item.stage,
            "content": item.answer.to_string(),
            "status": item.progress,
            "runId": run_id,
        }));
    }
    steps
}
