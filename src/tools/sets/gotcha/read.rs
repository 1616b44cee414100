//! The `gotcha` tools that read.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::catalog::{Catalog, EntryView, Verdict};
use crate::memory::journal::{self, EvidenceCount, Forecast};
use crate::model::field::{
    CONFIDENCE, FILES, GOAL, HYPOTHESIS, LEARNINGS, METADATA, PARAMETERS, PREDICTION, REASONING,
    SCAFFOLDING, SCORE, SOURCE, STANCE, TAGS, TITLE,
};
use crate::model::{Error, Id, JsonObject, Kind, Result, Time, word_enum};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::Pages;
use crate::tools::reply::{Reply, set_fields, without_nulls};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;
use crate::workspace::Call;

const TOOLSETS: &[Toolset] = &[Toolset::Gotcha];
const DEFAULT_LIMIT: usize = 100;

word_enum!(JournalLayer {
    Goals = "goals",
    Observations = "observations",
    Thoughts = "thoughts",
    Commands = "commands",
    Hypotheses = "hypotheses",
    Assessments = "assessments",
});

impl JournalLayer {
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

#[derive(Deserialize, JsonSchema)]
pub struct GetActiveGoals {}

impl Tool for GetActiveGoals {
    const INFO: ToolInfo = ToolInfo::new(
        "get_active_goals",
        TOOLSETS,
        Effect::Reads,
        "List the active goals, highest priority first.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        Catalog::of(call).warn_of_problems(&[Kind::Goal])?;
        let goals = journal::active_goals(call)?;
        let render = |page: &[EntryView]| {
            let rows: Vec<Value> = page
                .iter()
                .map(|goal| entry_row(goal, EvidenceCount::default()))
                .collect();
            json!({"goals": rows, "count": page.len()})
        };
        Ok(Reply::Paged(Pages::new(goals, cursor_key, render)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetMemory {
    layer: JournalLayer,
    /// Default 100
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    goal_id: Option<Id>,
}

impl Tool for GetMemory {
    const INFO: ToolInfo = ToolInfo::new(
        "get_memory",
        TOOLSETS,
        Effect::Reads,
        "The newest entries of one journal layer, oldest first. To find by subject, use \
         search_memory.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        if self.limit == Some(0) {
            return Err(Error::invalid("limit must be at least 1."));
        }
        let layer = self.layer;
        let call = context.call()?;
        let catalog = Catalog::of(call);
        catalog.warn_of_problems(&[layer.kind()])?;
        let mut filter = journal::layer(call, layer.kind());
        let goal = self.goal_id.map(|id| vec![id]);
        if layer == JournalLayer::Goals {
            filter.ids = goal;
        } else {
            filter.goals = goal;
        }
        let mut newest_first = catalog
            .list(&filter, self.limit.unwrap_or(DEFAULT_LIMIT))?
            .entries;
        newest_first.reverse();
        let mut evidence_counts = HashMap::new();
        if layer == JournalLayer::Hypotheses {
            evidence_counts =
                journal::evidence(call, newest_first.iter().map(|view| view.id).collect())?;
        }

        let render = move |page: &[EntryView]| {
            let mut rows = Vec::new();
            for entry in page.iter().rev() {
                let evidence = evidence_counts.get(&entry.id).copied().unwrap_or_default();
                rows.push(entry_row(entry, evidence));
            }
            json!({"layer": layer, "entries": rows, "count": page.len()})
        };
        Ok(Reply::Paged(Pages::new(newest_first, cursor_key, render)))
    }
}

fn cursor_key(entry: &EntryView) -> String {
    entry.id.to_string()
}

/// Returns an entry as a row of its layer. The layer's own columns are always there, and the
/// others only when they are set.
fn entry_row(entry: &EntryView, evidence: EvidenceCount) -> Value {
    let optional_columns = without_nulls(json!({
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
    set_fields(&mut row, layer_columns(entry, evidence));
    set_fields(&mut row, optional_columns.into());
    row["metadata"] = match entry.get(METADATA) {
        None => Value::Null,
        Some(text @ Value::String(_)) => text,
        Some(other) => other.to_string().into(),
    };
    row
}

fn layer_columns(entry: &EntryView, evidence: EvidenceCount) -> Value {
    match entry.kind {
        Kind::Goal => {
            json!({"priority": journal::rank_of(entry), "status": journal::status_of(entry)})
        }
        Kind::Observation => json!({"source": entry.get(SOURCE)}),
        Kind::Thought => json!({"reasoning": entry.get(REASONING)}),
        Kind::Command => json!({"parameters": entry.get(PARAMETERS)}),
        Kind::Hypothesis => {
            let (validated, outcome) = match entry.verdict {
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
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSessionSummary {}

impl Tool for GetSessionSummary {
    const INFO: ToolInfo = ToolInfo::new(
        "get_session_summary",
        TOOLSETS,
        Effect::Reads,
        "Count the entries of each journal layer, and rate the confidences of settled hypotheses.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let catalog = Catalog::of(call);
        catalog.warn_of_problems(&[Kind::Goal, Kind::Observation])?;
        let mut counts = JsonObject::new();
        let mut total = 0;
        for layer in JournalLayer::ALL {
            let count = catalog
                .list(&journal::layer(call, layer.kind()), 0)?
                .total();
            counts.insert(layer.name().into(), count.into());
            total += count;
        }
        counts.insert("total".into(), total.into());
        Ok(Reply::from(json!({"summary": {
            "totalMemoryEntries": total,
            "activeGoals": journal::active_goals(call)?.len(),
            "memoryByLayer": counts,
            "calibration": calibration(call)?,
            "timestamp": Time::now(),
        }})))
    }
}

/// Compares the confidence of each settled hypothesis with how it turned out.
fn calibration(call: &Call) -> Result<Value> {
    let mut confidences = Vec::new();
    let mut outcomes = Vec::new();
    let mut squared_errors = Vec::new();
    for Forecast {
        confidence,
        has_held,
    } in journal::forecasts(call)?
    {
        let outcome = f64::from(has_held);
        confidences.push(confidence);
        outcomes.push(outcome);
        squared_errors.push((confidence - outcome).powi(2));
    }
    Ok(json!({ "settled": outcomes.len(),
        "meanConfidence": rounded_mean(&confidences),
        "confirmedShare": rounded_mean(&outcomes),
        "brierScore": rounded_mean(&squared_errors), }))
}

/// Returns the mean to four decimals, or `None` if there are no values.
fn rounded_mean(values: &[f64]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    Some((mean * 1e4).round() / 1e4)
}
