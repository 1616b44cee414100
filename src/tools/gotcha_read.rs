//! The `gotcha` tools that read.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::ToolContext;
use super::paging::Pages;
use super::reply::{Reply, without_nulls};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::journal::{self, EvidenceCount, Journal, Verdict};
use crate::model::field::*;
use crate::model::{Entry, Error, Id, Kind, Result, Time, word_enum};

const SET: &[Toolset] = &[Toolset::Gotcha];

word_enum!(Layer {
    Goals = "goals",
    Observations = "observations",
    Thoughts = "thoughts",
    Commands = "commands",
    Hypotheses = "hypotheses",
    Assessments = "assessments",
});

impl Layer {
    fn kind(self) -> Kind {
        match self {
            Self::Goals => Kind::Goal,
            Self::Observations => Kind::Observation,
            Self::Thoughts => Kind::Thought,
            Self::Commands => Kind::Command,
            Self::Hypotheses => Kind::Hypothesis,
            Self::Assessments => Kind::Assessment,
        }
    }
}

/// An entry as a row of its layer. The layer's own columns are always there, and links only when set.
fn row(entry: &Entry, evidence: EvidenceCount, verdict: Option<Verdict>) -> Value {
    let own = match entry.kind {
        Kind::Goal => {
            json!({"priority": journal::rank_of(entry), "status": journal::status_of(entry)})
        }
        Kind::Observation => json!({"source": entry.get(SOURCE)}),
        Kind::Thought => json!({"reasoning": entry.get(REASONING)}),
        Kind::Command => json!({"parameters": entry.get(PARAMETERS)}),
        Kind::Hypothesis => {
            let (validated, outcome) = match verdict {
                Some(Verdict::Confirmed) => (1, "confirmed"),
                Some(Verdict::Refuted) => (-1, "refuted"),
                None => (0, "open"),
            };
            json!({
                "prediction": entry.get(PREDICTION),
                "confidence": entry.get(CONFIDENCE),
                "validated": validated,
                "outcome": outcome,
                "supporting": evidence.supporting,
                "contradicting": evidence.contradicting,
            })
        }
        _ => json!({"score": entry.get(SCORE), "learnings": entry.get(LEARNINGS)}),
    };
    let links = without_nulls(json!({
        "goalId": entry.get(GOAL),
        "hypothesisId": entry.get(HYPOTHESIS),
        "stance": entry.get(STANCE),
        "scaffolding": entry.get(SCAFFOLDING),
        "source": entry.get(SOURCE),
        "title": entry.get(TITLE),
        "tags": entry.get(TAGS),
        "files": entry.get(FILES),
    }));
    let mut row = json!({"id": entry.id, "timestamp": entry.time, entry.kind.name(): entry.text});
    for (key, value) in own.as_object().into_iter().flatten().chain(&links) {
        row[key] = value.clone();
    }
    row["metadata"] = entry
        .get(METADATA)
        .map(|it| it.as_str().map_or_else(|| it.to_string(), String::from))
        .into();
    row
}

fn by_id(entry: &Arc<Entry>) -> String {
    entry.id.to_string()
}

#[derive(Deserialize, JsonSchema)]
pub struct GetActiveGoals {}

impl Tool for GetActiveGoals {
    const INFO: ToolInfo = ToolInfo::new(
        "get_active_goals",
        SET,
        Effect::Reads,
        "List the active goals, highest priority first.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let goals = Journal::read(context.call()?, &[Kind::Goal]).active_goals();
        Ok(Reply::Paged(Pages::new(goals, by_id, |page| {
            let goals = page
                .iter()
                .map(|goal| row(goal, EvidenceCount::default(), None));
            json!({"goals": Vec::from_iter(goals), "count": page.len()})
        })))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetMemory {
    layer: Layer,
    /// Default 100
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    goal_id: Option<Id>,
}

impl Tool for GetMemory {
    const INFO: ToolInfo = ToolInfo::new(
        "get_memory",
        SET,
        Effect::Reads,
        "The newest entries of one journal layer, oldest first. To find by subject, use search_memory.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let Self {
            layer,
            limit,
            goal_id,
        } = self;
        if limit == Some(0) {
            return Err(Error::invalid("limit must be at least 1."));
        }
        let layers = Journal::read(context.call()?, &[layer.kind()]);
        let is_wanted =
            |it: &&Arc<Entry>| goal_id.is_none_or(|id| it.id == id || it.get(GOAL) == Some(id));
        let newest = layers
            .of(layer.kind())
            .rev()
            .filter(is_wanted)
            .take(limit.unwrap_or(100));
        let (evidence, verdicts) = match layer {
            Layer::Hypotheses => (layers.evidence(), layers.verdicts()),
            _ => Default::default(),
        };
        Ok(Reply::Paged(Pages::new(
            newest.cloned().collect(),
            by_id,
            move |page| {
                let rows = page.iter().rev().map(|it| {
                    row(
                        it,
                        evidence.get(&it.id).copied().unwrap_or_default(),
                        verdicts.on(it),
                    )
                });
                json!({"layer": layer, "entries": Vec::from_iter(rows), "count": page.len()})
            },
        )))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSessionSummary {}

impl Tool for GetSessionSummary {
    const INFO: ToolInfo = ToolInfo::new(
        "get_session_summary",
        SET,
        Effect::Reads,
        "Count the entries of each journal layer, and rate the confidences of settled hypotheses.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let layers = Journal::read(context.call()?, &[Kind::Goal, Kind::Observation]);
        let counts = Layer::ALL
            .iter()
            .map(|layer| (layer.name(), layers.of(layer.kind()).count()));
        let total: usize = counts.clone().map(|(_, count)| count).sum();
        let forecasts = layers.forecasts();
        let mean = |of: fn(f64, f64) -> f64| {
            let sum: f64 = forecasts
                .iter()
                .map(|(confidence, held)| of(*confidence, f64::from(*held)))
                .sum();
            (!forecasts.is_empty()).then(|| (sum / forecasts.len() as f64 * 1e4).round() / 1e4)
        };
        Ok(Reply::from(json!({"summary": {
            "totalMemoryEntries": total,
            "activeGoals": layers.active_goals().len(),
            "memoryByLayer": Value::from_iter(counts.chain([("total", total)])),
            "calibration": {
                "settled": forecasts.len(),
                "meanConfidence": mean(|confidence, _| confidence),
                "confirmedShare": mean(|_, held| held),
                "brierScore": mean(|confidence, held| (confidence - held).powi(2)),
            },
            "timestamp": Time::now(),
        }})))
    }
}
