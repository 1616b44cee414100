//! Every tool, in the order in which clients list them.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::context::ToolContext;
use super::reply::Reply;
use super::{
    agentapi, arguments, briefing, gotcha_read, gotcha_write, graph, memories, notepad,
    project_memory, runs, schema, search, state, subagent_list,
};
use crate::model::{Result, word_enum};

pub static TOOLS: [RegisteredTool; 42] = [
    spec::<briefing::GetBriefing>(),
    spec::<search::Search>(),
    spec::<memories::Remember>(),
    spec::<memories::Update>(),
    spec::<memories::Forget>(),
    spec::<notepad::Read>(),
    spec::<notepad::WritePriority>(),
    spec::<notepad::WriteWorking>(),
    spec::<notepad::WriteManual>(),
    spec::<notepad::Prune>(),
    spec::<notepad::Stats>(),
    spec::<project_memory::Read>(),
    spec::<project_memory::Write>(),
    spec::<project_memory::AddNote>(),
    spec::<project_memory::AddDirective>(),
    spec::<state::Read>(),
    spec::<state::Write>(),
    spec::<state::Clear>(),
    spec::<state::ListActive>(),
    spec::<state::GetStatus>(),
    spec::<gotcha_write::SetGoal>(),
    spec::<gotcha_write::Observe>(),
    spec::<gotcha_write::Think>(),
    spec::<gotcha_write::ExecuteCommand>(),
    spec::<gotcha_write::FormHypothesis>(),
    spec::<gotcha_write::AssessPerformance>(),
    spec::<gotcha_write::ProcessGoal>(),
    spec::<gotcha_read::GetActiveGoals>(),
    spec::<gotcha_read::GetMemory>(),
    spec::<gotcha_read::GetSessionSummary>(),
    spec::<runs::ExecuteAtlasTask>(),
    spec::<runs::GetAtlasHistory>(),
    spec::<runs::SubmitStep>(),
    spec::<runs::ExecuteSubagent>(),
    spec::<runs::ResumeSubagent>(),
    spec::<subagent_list::ListSubagents>(),
    spec::<graph::AsrGotQuery>(),
    spec::<agentapi::GetStatus>(),
    spec::<agentapi::GetMessages>(),
    spec::<agentapi::SendMessage>(),
    spec::<agentapi::UploadFile>(),
    spec::<agentapi::SubscribeEvents>(),
];

word_enum!(Toolset {
    Core = "core",
    Notepad = "notepad",
    Project = "project",
    State = "state",
    Gotcha = "gotcha",
    Atlas = "atlas",
    Subagents = "subagents",
    Graph = "graph",
    AgentApi = "agentapi",
});

impl Toolset {
    /// What is offered without `--tools`.
    pub fn defaults() -> Vec<Self> {
        let is_on = |it: &Self| *it != Self::AgentApi || crate::agentapi::is_configured();
        Self::ALL.iter().copied().filter(is_on).collect()
    }

    /// For one that is off by default, the environment variable that switches it on.
    pub fn switch(self) -> Option<&'static str> {
        (self == Self::AgentApi).then_some(crate::agentapi::URL_VARIABLE)
    }
}

/// What a call does, as a rule to the store. Annotations and `--read-only` both follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Each call adds something.
    Adds,
    /// A repeat adds nothing more.
    AddsOnce,
    /// It replaces or removes something, and a repeat does nothing more.
    Replaces,
    /// It hands work to another program, which may do anything.
    Delegates,
}

#[derive(Clone, Copy, Debug)]
pub struct ToolInfo {
    pub name: &'static str,
    pub toolsets: &'static [Toolset],
    pub effect: Effect,
    /// Tells a model when to use this tool and not its neighbour.
    pub description: &'static str,
    /// Whether it takes a `cursor`.
    pub is_paged: bool,
    /// Whether it reaches anything outside agi-mcp and its files.
    pub is_open_world: bool,
    /// Whether it takes a `workingDirectory`.
    pub uses_project: bool,
    /// Whether an instance's tool lists and hooks apply to it.
    pub is_confinable: bool,
}

impl ToolInfo {
    pub const fn new(
        name: &'static str,
        toolsets: &'static [Toolset],
        effect: Effect,
        description: &'static str,
    ) -> Self {
        let is_open_world = matches!(effect, Effect::Delegates);
        Self {
            name,
            toolsets,
            effect,
            description,
            is_paged: false,
            is_open_world,
            uses_project: true,
            is_confinable: true,
        }
    }

    pub const fn open_world(self) -> Self {
        Self {
            is_open_world: true,
            ..self
        }
    }

    pub const fn without_project(self) -> Self {
        Self {
            uses_project: false,
            ..self
        }
    }

    pub const fn open_to_every_instance(self) -> Self {
        Self {
            is_confinable: false,
            ..self
        }
    }

    pub const fn paged(self) -> Self {
        Self {
            is_paged: true,
            ..self
        }
    }
}

/// A tool is the type of its own arguments. Their doc comments are what a model reads.
pub trait Tool: DeserializeOwned + JsonSchema {
    const INFO: ToolInfo;
    fn run(self, context: &ToolContext) -> Result<Reply>;
}

pub struct RegisteredTool {
    pub info: ToolInfo,
    own_schema: fn() -> Map<String, Value>,
    /// Every call is shaped after it, so it is made once.
    schema: OnceLock<Arc<Map<String, Value>>>,
    pub(super) run: fn(Map<String, Value>, &ToolContext) -> Result<Reply>,
}

const fn spec<T: Tool>() -> RegisteredTool {
    RegisteredTool {
        info: T::INFO,
        own_schema: schema::portable::<T>,
        schema: OnceLock::new(),
        run: |given, context| arguments::typed::<T>(given)?.run(context),
    }
}

impl RegisteredTool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|spec| spec.info.name == name)
    }

    /// Its own arguments, and those that dispatch reads for it.
    pub fn schema(&self) -> &Arc<Map<String, Value>> {
        self.schema.get_or_init(|| self.make_schema().into())
    }

    fn make_schema(&self) -> Map<String, Value> {
        let mut schema = (self.own_schema)();
        if self.info.is_paged {
            schema::add_text(
                &mut schema,
                "cursor",
                Some("nextCursor of a truncated reply"),
            );
        }
        if self.info.uses_project {
            schema::add_text(&mut schema, "workingDirectory", None);
        }
        schema::add_text(&mut schema, "instance_id", None);
        schema
    }
}
