//! `asr_got_query`

use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::ToolContext;
use super::reply::Reply;
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::model::Result;
use crate::reasoning::{Consultation, GivenEvidence, GivenHypothesis, Inquiry, reason};

const DEFAULT_NODES: usize = 50;
/// What is left of a reply beside its warnings.
const REPLY_ROOM: usize = 34_000;

#[derive(Deserialize, JsonSchema)]
pub struct AsrGotQuery {
    query: String,
    /// The same one continues a graph
    session_id: Option<String>,
    #[serde(default)]
    parameters: Parameters,
    #[serde(default)]
    context: Map<String, Value>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Parameters {
    #[schemars(with = "Vec<GivenHypothesis>")]
    hypotheses: Vec<Hypothesis>,
    evidence: Vec<GivenEvidence>,
    use_worker: bool,
    include_reasoning_trace: Option<bool>,
    include_graph_state: Option<bool>,
    max_nodes_in_response_graph: Option<usize>,
    /// summary or detailed
    output_detail_level: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "each hypothesis is a string, or an object with `text`"
)]
enum Hypothesis {
    Text(String),
    Whole(GivenHypothesis),
}

impl Tool for AsrGotQuery {
    const INFO: ToolInfo = ToolInfo::new(
        "asr_got_query",
        &[Toolset::Graph],
        Effect::Delegates,
        "What do we believe about a question, and why? Weighs stored and given hypotheses by their evidence, citing entries.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (
            started,
            call,
            Self {
                query,
                session_id,
                parameters,
                context: given_context,
            },
        ) = (Instant::now(), context.call()?, self);
        parameters.unknown.keys().for_each(|key| {
            context.warn(format!("Unknown argument `parameters.{key}` was ignored."))
        });
        // Only a worker's own answer is labelled as the worker's.
        let hypotheses = parameters.hypotheses.into_iter().map(|given| match given {
            Hypothesis::Text(text) => GivenHypothesis {
                text,
                ..GivenHypothesis::default()
            },
            Hypothesis::Whole(whole) => GivenHypothesis {
                is_workers: false,
                ..whole
            },
        });
        let evidence = parameters.evidence.into_iter().map(|given| GivenEvidence {
            is_workers: false,
            ..given
        });
        let is_detailed = parameters
            .output_detail_level
            .is_some_and(|level| !level.eq_ignore_ascii_case("summary"));
        let inquiry = Inquiry {
            query,
            session_id,
            hypotheses: hypotheses.collect(),
            evidence: evidence.collect(),
            is_detailed,
            consultation: (parameters.use_worker).then(|| Consultation {
                context: given_context,
                server_flags: context.caller.options.tool_flags(),
            }),
        };
        let conclusion = reason(call, &inquiry)?;

        let mut fields = json!({
            "answer": conclusion.answer,
            "reasoning_trace_summary": (parameters.include_reasoning_trace != Some(false)).then(|| conclusion.trace.join("\n")),
            "graph_state_full": null,
            "confidence_vector": conclusion.confidence,
            "session_id": conclusion.session_id,
        });
        if parameters.include_graph_state != Some(false) {
            let most = parameters
                .max_nodes_in_response_graph
                .unwrap_or(DEFAULT_NODES)
                .min(conclusion.graph.nodes.len());
            let room = REPLY_ROOM.saturating_sub(fields.to_string().chars().count());
            let mut graphs = (0..=most)
                .rev()
                .map(|nodes| json!(conclusion.graph.first(nodes)));
            fields["graph_state_full"] = graphs
                .find(|graph| graph.to_string().chars().count() <= room)
                .into();
        }
        fields["execution_time_ms"] = json!(started.elapsed().as_millis());
        Ok(Reply::written(call, &conclusion.file, fields))
    }
}
