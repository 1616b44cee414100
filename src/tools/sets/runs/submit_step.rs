//! `submit_step`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::reply::run_reply;
use crate::model::{Error, JsonObject, Result, Status};
use crate::runs::{Answer, Run};
use crate::tools::arguments::parse_run_id;
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

#[derive(Deserialize, JsonSchema)]
pub struct SubmitStep {
    run_id: String,
    /// As next.schema says. Several ATLAS steps: {analyze, breakdown, learn, act, synthesize}
    #[schemars(with = "Option<JsonObject>")]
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
        let error = self.error.filter(|error| !error.trim().is_empty());
        let answer = match (self.result, error) {
            (Some(result), None) => Answer::Done(result),
            (None, Some(error)) => Answer::Failed(error),
            _ => return Err(Error::invalid("Give either result or error.")),
        };
        let call = context.call()?;
        let run = Run::find(call, parse_run_id(&self.run_id)?)?;
        if run.status() == Status::Running {
            return Err(Error::invalid(format!(
                "Run {} has a spawned worker, which gives its own answers.",
                run.id()
            )));
        }
        let run = run.submit(call, &answer)?;
        run_reply(call, &run, None)
    }
}
