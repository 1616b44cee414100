//! `execute_subagent` and `resume_subagent`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::reply::run_reply;
use super::wait::{parse_timeout, wait_for};
use crate::model::{JsonObject, Result};
use crate::runs::subagents::{self, Instance};
use crate::runs::{Run, driver};
use crate::tools::arguments::parse_run_id;
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteSubagent {
    /// A name from list_subagents, or auto
    subagent: String,
    task: String,
    #[schemars(with = "Option<JsonObject>")]
    context: Option<Value>,
    wait_seconds: Option<f64>,
}

impl Tool for ExecuteSubagent {
    const INFO: ToolInfo = ToolInfo::new(
        "execute_subagent",
        &[Toolset::Subagents],
        Effect::Delegates,
        "Hand a task to a subagent with its own prompt, tools and journal. If the reply is \
         waiting, do as its message says.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let timeout = parse_timeout(self.wait_seconds)?;
        let mut chosen_because = None;
        let definition = if self.subagent.trim().eq_ignore_ascii_case(subagents::AUTO) {
            let (definition, reason) = subagents::choose(call, &self.task)?;
            chosen_because = Some(reason);
            definition
        } else {
            subagents::runnable(call, &self.subagent)?
        };
        let instance = Instance::start(call, &definition, &self.task, self.context)?;
        let run = wait_for(context, Run::Instance(instance), timeout)?;
        run_reply(call, &run, chosen_because)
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
        let call = context.call()?;
        let timeout = parse_timeout(self.wait_seconds)?;
        let mut instance = Instance::find(call, parse_run_id(&self.subagent_id)?)?;
        let more_work = self
            .additional_context
            .filter(|text| !text.trim().is_empty());
        // A failure is reported before it is tried again.
        if more_work.is_some() || !driver::is_awaited(call, instance.id) {
            instance = instance.resume(call, more_work.as_deref())?;
        }
        let run = wait_for(context, Run::Instance(instance), timeout)?;
        run_reply(call, &run, None)
    }
}
