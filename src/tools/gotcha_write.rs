//! The `gotcha` tools that write: a goal, and the five kinds of journal entry.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::ToolContext;
use super::reply::{Reply, echo, without_nulls};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::{journal, required_text};
use crate::model::field::*;
use crate::model::{Entry, Error, Id, Kind, Result, excerpt};

const SET: &[Toolset] = &[Toolset::Gotcha];

fn goal(text: &str, priority: Option<f64>) -> Result<Entry> {
    Ok(journal::new_goal(
        &required_text("Goal", text)?,
        priority.map(journal::rank).transpose()?,
    ))
}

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
        SET,
        Effect::Adds,
        "Set a goal. It stays active until update_memory completes or abandons it.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, goal) = (context.call()?, goal(&self.goal, self.priority)?);
        let goal = journal::record(call, goal)?;
        let fields =
            json!({"goalId": goal.id, "message": echo("Goal set successfully", &goal.text)});
        Ok(Reply::written(call, goal.file(), fields))
    }
}

/// `name` is the kind as messages spell it.
fn entry(kind: Kind, name: &str, text: &str, goal: Option<Id>) -> Result<Entry> {
    Ok(Entry::new(kind, &required_text(name, text)?).with(GOAL, goal))
}

fn fraction(name: &str, value: Option<f64>) -> Result<Option<Fraction>> {
    match value {
        Some(value) if !(0.0..=1.0).contains(&value) => {
            Err(Error::invalid(format!("{name} must be between 0 and 1")))
        }
        value => Ok(value.map(Fraction)),
    }
}

fn record(context: &ToolContext, entry: Entry, done: &str) -> Result<Reply> {
    let call = context.call()?;
    let entry = journal::record(call, entry)?;
    let mut fields =
        json!({format!("{}Id", entry.kind): entry.id, "message": echo(done, &entry.text)});
    if entry.kind == Kind::Command {
        fields["executed"] = false.into();
    }
    Ok(Reply::written(call, entry.file(), fields))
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
        SET,
        Effect::Adds,
        "Journal something that you saw. With hypothesis_id and stance, it is evidence.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let entry = entry(
            Kind::Observation,
            "Observation",
            &self.observation,
            self.goal_id,
        )?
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
        SET,
        Effect::Adds,
        "Journal a plan or decision, and why.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let entry = entry(Kind::Thought, "Thought", &self.thought, self.goal_id)?;
        record(
            context,
            entry.with(REASONING, self.reasoning),
            "Thought recorded",
        )
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ExecuteCommand {
    command: String,
    parameters: Option<Map<String, Value>>,
    goal_id: Option<Id>,
}

impl Tool for ExecuteCommand {
    const INFO: ToolInfo = ToolInfo::new(
        "execute_command",
        SET,
        Effect::Adds,
        "Journal an action that you took. It runs nothing.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let entry = entry(Kind::Command, "Command", &self.command, self.goal_id)?;
        record(
            context,
            entry.with(PARAMETERS, self.parameters.map(Value::from)),
            "Command executed",
        )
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
        SET,
        Effect::Adds,
        "Journal a guess to be tested, and what it predicts.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let entry = entry(
            Kind::Hypothesis,
            "Hypothesis",
            &self.hypothesis,
            self.goal_id,
        )?
        .with(PREDICTION, self.prediction)
        .with(CONFIDENCE, fraction("Confidence", self.confidence)?);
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
        SET,
        Effect::Adds,
        "Journal how work turned out. With hypothesis_id and stance, it settles that hypothesis.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let entry = entry(
            Kind::Assessment,
            "Assessment",
            &self.assessment,
            self.goal_id,
        )?
        .with(SCORE, fraction("Score", self.score)?)
        .with(LEARNINGS, self.learnings)
        .with(HYPOTHESIS, self.hypothesis_id)
        .with(STANCE, self.stance);
        record(context, entry, "Assessment recorded")
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(transparent)]
pub struct ProcessGoal(SetGoal);

impl Tool for ProcessGoal {
    const INFO: ToolInfo = ToolInfo::new(
        "process_goal_with_gotcha",
        SET,
        Effect::Adds,
        "Set a goal, look up what memory holds about it, and start its journal.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, goal) = (context.call()?, goal(&self.0.goal, self.0.priority)?);
        let hits = crate::search::search(call, &crate::search::Query::new(&goal.text, 5))?;
        let related: Vec<_> = hits.into_iter().map(|hit| hit.entry).collect();
        let goal = journal::scaffold(call, &goal, &related)?;
        let verdicts = journal::Verdicts::about(call, &related);
        let related = related.iter().map(|it| {
            let (text, outcome) = (excerpt(&it.text, 500), verdicts.on(it));
            without_nulls(json!({"id": it.id, "kind": it.kind, "text": text, "outcome": outcome}))
        });
        let fields = json!({
            "result": {
                "goalId": goal.id,
                "status": "initialized",
                "message": "Goal processing initialized through GOTCHA layers",
                "related": Vec::from_iter(related),
            },
            "message": echo("Goal processed through GOTCHA framework", &goal.text),
        });
        Ok(Reply::written(call, goal.file(), fields))
    }
}
