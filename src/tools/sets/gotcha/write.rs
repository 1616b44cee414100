//! The `gotcha` tools that write: a goal, and the five kinds of journal entry.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::catalog::{Catalog, EntryView, Query};
use crate::memory::journal;
use crate::memory::required_text;
use crate::model::field::{
    CONFIDENCE, Fraction, GOAL, HYPOTHESIS, LEARNINGS, PARAMETERS, PREDICTION, REASONING, SCORE,
    SOURCE, STANCE,
};
use crate::model::{Entry, Error, Id, JsonObject, Kind, Result, Stance, excerpt};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::reply::{Reply, echoed, without_nulls};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const TOOLSETS: &[Toolset] = &[Toolset::Gotcha];
/// How many entries `process_goal_with_gotcha` looks up.
const MAX_RELATED: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub struct SetGoal {
    goal: String,
    /// Default 5
    #[schemars(with = "Option<u8>", range(min = 1, max = 10))]
    priority: Option<f64>,
}

impl Tool for SetGoal {
    const INFO: ToolInfo = ToolInfo::new(
        "set_goal",
        TOOLSETS,
        Effect::Adds,
        "Set a goal. It stays active until update_memory completes or abandons it.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let goal = journal::record(call, self.to_entry()?)?;
        let message = format!("Goal set successfully: {}", echoed(&goal.text));
        let fields = json!({"goalId": goal.id, "message": message});
        Ok(Reply::written(call, goal.file(), fields))
    }
}

impl SetGoal {
    fn to_entry(&self) -> Result<Entry> {
        let text = required_text("Goal", &self.goal)?;
        let rank = self.priority.map(journal::rank).transpose()?;
        Ok(journal::new_goal(&text, rank))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Observe {
    observation: String,
    source: Option<String>,
    goal_id: Option<Id>,
    hypothesis_id: Option<Id>,
    stance: Option<Stance>,
}

impl Tool for Observe {
    const INFO: ToolInfo = ToolInfo::new(
        "observe",
        TOOLSETS,
        Effect::Adds,
        "Journal something that you saw. With hypothesis_id and stance, it is evidence.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let text = required_text("Observation", &self.observation)?;
        let entry = Entry::new(Kind::Observation, &text)
            .with(GOAL, self.goal_id)
            .with(SOURCE, self.source)
            .with(HYPOTHESIS, self.hypothesis_id)
            .with(STANCE, self.stance);
        record(context, entry, "Observation recorded")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Think {
    thought: String,
    reasoning: Option<String>,
    goal_id: Option<Id>,
}

impl Tool for Think {
    const INFO: ToolInfo = ToolInfo::new(
        "think",
        TOOLSETS,
        Effect::Adds,
        "Journal a plan or decision, and why.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let text = required_text("Thought", &self.thought)?;
        let entry = Entry::new(Kind::Thought, &text)
            .with(GOAL, self.goal_id)
            .with(REASONING, self.reasoning);
        record(context, entry, "Thought recorded")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteCommand {
    command: String,
    parameters: Option<JsonObject>,
    goal_id: Option<Id>,
}

impl Tool for ExecuteCommand {
    const INFO: ToolInfo = ToolInfo::new(
        "execute_command",
        TOOLSETS,
        Effect::Adds,
        "Journal an action that you took. It runs nothing.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let text = required_text("Command", &self.command)?;
        let entry = Entry::new(Kind::Command, &text)
            .with(GOAL, self.goal_id)
            .with(PARAMETERS, self.parameters.map(Value::from));
        record(context, entry, "Command executed")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FormHypothesis {
    hypothesis: String,
    prediction: Option<String>,
    #[schemars(range(min = 0, max = 1))]
    confidence: Option<f64>,
    goal_id: Option<Id>,
}

impl Tool for FormHypothesis {
    const INFO: ToolInfo = ToolInfo::new(
        "form_hypothesis",
        TOOLSETS,
        Effect::Adds,
        "Journal a guess to be tested, and what it predicts.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let text = required_text("Hypothesis", &self.hypothesis)?;
        let entry = Entry::new(Kind::Hypothesis, &text)
            .with(GOAL, self.goal_id)
            .with(PREDICTION, self.prediction)
            .with(CONFIDENCE, parse_fraction("Confidence", self.confidence)?);
        record(context, entry, "Hypothesis formed")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AssessPerformance {
    assessment: String,
    #[schemars(range(min = 0, max = 1))]
    score: Option<f64>,
    learnings: Option<String>,
    goal_id: Option<Id>,
    hypothesis_id: Option<Id>,
    stance: Option<Stance>,
}

impl Tool for AssessPerformance {
    const INFO: ToolInfo = ToolInfo::new(
        "assess_performance",
        TOOLSETS,
        Effect::Adds,
        "Journal how work turned out. With hypothesis_id and stance, it settles that hypothesis.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let text = required_text("Assessment", &self.assessment)?;
        let entry = Entry::new(Kind::Assessment, &text)
            .with(GOAL, self.goal_id)
            .with(SCORE, parse_fraction("Score", self.score)?)
            .with(LEARNINGS, self.learnings)
            .with(HYPOTHESIS, self.hypothesis_id)
            .with(STANCE, self.stance);
        record(context, entry, "Assessment recorded")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(transparent)]
pub struct ProcessGoalWithGotcha(SetGoal);

impl Tool for ProcessGoalWithGotcha {
    const INFO: ToolInfo = ToolInfo::new(
        "process_goal_with_gotcha",
        TOOLSETS,
        Effect::Adds,
        "Set a goal, look up what memory holds about it, and start its journal.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let goal = self.0.to_entry()?;
        let hits = Catalog::of(call).search(&Query::new(&goal.text, MAX_RELATED))?;
        let related: Vec<_> = hits.into_iter().map(|hit| hit.view).collect();
        let goal = journal::scaffold(call, &goal, &related)?;

        let related: Vec<JsonObject> = related.iter().map(describe_related).collect();
        let fields = json!({
            "result": {
                "goalId": goal.id,
                "status": "initialized",
                "message": "Goal processing initialized through GOTCHA layers",
                "related": related,
            },
            "message": format!("Goal processed through GOTCHA framework: {}", echoed(&goal.text)),
        });
        Ok(Reply::written(call, goal.file(), fields))
    }
}

fn describe_related(entry: &EntryView) -> JsonObject {
    without_nulls(json!({
        "id": entry.id,
        "kind": entry.kind,
        "text": excerpt(&entry.text, 500),
        "outcome": entry.verdict,
        "scope": entry.personal_scope(),
    }))
}

fn parse_fraction(name: &str, value: Option<f64>) -> Result<Option<Fraction>> {
    if value.is_some_and(|value| !(0.0..=1.0).contains(&value)) {
        return Err(Error::invalid(format!("{name} must be between 0 and 1")));
    }
    Ok(value.map(Fraction))
}

/// Adds an entry to the journal. The reply's message is `confirmation` and the entry's text.
fn record(context: &ToolContext, entry: Entry, confirmation: &str) -> Result<Reply> {
    let call = context.call()?;
    let entry = journal::record(call, entry)?;
    let id_field = format!("{}Id", entry.kind);
    let message = format!("{confirmation}: {}", echoed(&entry.text));
    let mut fields = json!({id_field: entry.id, "message": message});
    if entry.kind == Kind::Command {
        fields["executed"] = false.into();
    }
    Ok(Reply::written(call, entry.file(), fields))
}
