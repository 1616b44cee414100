//! The list of all tools.

use std::sync::{Arc, OnceLock};

use super::context::ToolContext;
use super::info::ToolInfo;
use super::reply::Reply;
use super::sets::{agentapi, core, gotcha, graph, notepad, project, runs, state};
use super::tool::Tool;
use super::{arguments, schema};
use crate::model::{JsonObject, Result};

/// Every tool, in the order in which clients list them.
pub static TOOLS: [RegisteredTool; 42] = [
    register::<core::GetBriefing>(),
    register::<core::SearchMemory>(),
    register::<core::Remember>(),
    register::<core::UpdateMemory>(),
    register::<core::ForgetMemory>(),
    register::<notepad::NotepadRead>(),
    register::<notepad::NotepadWritePriority>(),
    register::<notepad::NotepadWriteWorking>(),
    register::<notepad::NotepadWriteManual>(),
    register::<notepad::NotepadPrune>(),
    register::<notepad::NotepadStats>(),
    register::<project::ProjectMemoryRead>(),
    register::<project::ProjectMemoryWrite>(),
    register::<project::ProjectMemoryAddNote>(),
    register::<project::ProjectMemoryAddDirective>(),
    register::<state::StateRead>(),
    register::<state::StateWrite>(),
    register::<state::StateClear>(),
    register::<state::StateListActive>(),
    register::<state::StateGetStatus>(),
    register::<gotcha::SetGoal>(),
    register::<gotcha::Observe>(),
    register::<gotcha::Think>(),
    register::<gotcha::ExecuteCommand>(),
    register::<gotcha::FormHypothesis>(),
    register::<gotcha::AssessPerformance>(),
    register::<gotcha::ProcessGoalWithGotcha>(),
    register::<gotcha::GetActiveGoals>(),
    register::<gotcha::GetMemory>(),
    register::<gotcha::GetSessionSummary>(),
    register::<runs::ExecuteAtlasTask>(),
    register::<runs::GetAtlasHistory>(),
    register::<runs::SubmitStep>(),
    register::<runs::ExecuteSubagent>(),
    register::<runs::ResumeSubagent>(),
    register::<runs::ListSubagents>(),
    register::<graph::AsrGotQuery>(),
    register::<agentapi::AgentGetStatus>(),
    register::<agentapi::AgentGetMessages>(),
    register::<agentapi::AgentSendMessage>(),
    register::<agentapi::UploadFile>(),
    register::<agentapi::SubscribeEvents>(),
];

/// A [`Tool`] with its type erased, so that all tools fit in one list.
pub struct RegisteredTool {
    pub info: ToolInfo,
    /// Builds the schema of the tool's own arguments.
    own_schema: fn() -> JsonObject,
    /// Cached, because the arguments of every call are coerced to it.
    schema: OnceLock<Arc<JsonObject>>,
    parse_and_run: fn(JsonObject, &ToolContext) -> Result<Reply>,
}

const fn register<T: Tool>() -> RegisteredTool {
    RegisteredTool {
        info: T::INFO,
        own_schema: schema::portable::<T>,
        schema: OnceLock::new(),
        parse_and_run: |given, context| arguments::parse::<T>(given)?.run(context),
    }
}

impl RegisteredTool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.info.name == name)
    }

    /// Returns the schema of the tool's own arguments and of those that dispatch reads for it.
    pub fn schema(&self) -> &Arc<JsonObject> {
        self.schema.get_or_init(|| Arc::new(self.build_schema()))
    }

    pub(super) fn run(&self, arguments: JsonObject, context: &ToolContext) -> Result<Reply> {
        (self.parse_and_run)(arguments, context)
    }

    fn build_schema(&self) -> JsonObject {
        let mut schema = (self.own_schema)();
        if self.info.is_paged {
            let description = "nextCursor of a truncated reply";
            schema::add_string_property(&mut schema, "cursor", Some(description));
        }
        if self.info.uses_project {
            schema::add_string_property(&mut schema, "workingDirectory", None);
        }
        schema::add_string_property(&mut schema, "instance_id", None);
        schema
    }
}
