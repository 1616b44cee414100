//! The `graph` toolset: `asr_got_query`.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{JsonObject, Result};
use crate::reasoning::{Consultation, GivenEvidence, GivenHypothesis, Graph, Inquiry, reason};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::json_chars;
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const DEFAULT_MAX_NODES: usize = 50;
/// Leaves room in a reply for its warnings.
const MAX_FIELDS_CHARS: usize = 34_000;
/// For a call that asks for neither the graph nor details. With `success`, that is under 2,000.
const MAX_SUMMARY_FIELDS_CHARS: usize = 1_980;

#[derive(Deserialize, JsonSchema)]
pub struct AsrGotQuery {
    query: String,
    /// The same one continues a graph
    session_id: Option<String>,
    #[serde(default)]
    parameters: GraphParameters,
    #[serde(default)]
    context: JsonObject,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct GraphParameters {
    #[schemars(with = "Vec<GivenHypothesis>")]
    hypotheses: Vec<HypothesisArgument>,
    evidence: Vec<GivenEvidence>,
    use_worker: bool,
    include_reasoning_trace: Option<bool>,
    /// true: all of it. By default, what fits a short reply
    include_graph_state: Option<bool>,
    max_nodes_in_response_graph: Option<usize>,
    /// summary or detailed
    output_detail_level: Option<String>,
    #[serde(flatten)]
    unknown: JsonObject,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "each hypothesis is a string, or an object with `text`"
)]
enum HypothesisArgument {
    Text(String),
    Object(GivenHypothesis),
}

impl Tool for AsrGotQuery {
    const INFO: ToolInfo = ToolInfo::new(
        "asr_got_query",
        &[Toolset::Graph],
        Effect::Delegates,
        "What do we believe about a question, and why? Weighs stored and given hypotheses by \
         their evidence, citing entries.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let started = Instant::now();
        let call = context.call()?;
        let parameters = self.parameters;
        for key in parameters.unknown.keys() {
            context.warn(format!("Unknown argument `parameters.{key}` was ignored."));
        }
        let is_detailed = parameters
            .output_detail_level
            .is_some_and(|level| !level.eq_ignore_ascii_case("summary"));
        let consultation = parameters.use_worker.then(|| Consultation {
            context: self.context,
            server_flags: context.caller.options.tool_flags(),
        });
        let hypotheses = parameters.hypotheses.into_iter().map(callers_hypothesis);
        let evidence = parameters.evidence.into_iter().map(callers_evidence);
        let inquiry = Inquiry {
            query: self.query,
            session_id: self.session_id,
            hypotheses: hypotheses.collect(),
            evidence: evidence.collect(),
            is_detailed,
            consultation,
        };
        let conclusion = reason(call, &inquiry)?;

        let includes_trace = parameters.include_reasoning_trace.unwrap_or(true);
        let mut fields = json!({
            "answer": conclusion.answer,
            "reasoning_trace_summary": includes_trace.then(|| conclusion.trace.join("\n")),
            "graph_state_full": null,
            "confidence_vector": conclusion.confidence,
            "session_id": conclusion.session_id,
            "execution_time_ms": started.elapsed().as_millis(),
            "file": conclusion.file,
            "root": call.root().to_string_lossy(),
        });
        if parameters.include_graph_state.unwrap_or(true) {
            let max_nodes = parameters.max_nodes_in_response_graph;
            let wants_whole_graph =
                is_detailed || max_nodes.is_some() || parameters.include_graph_state.is_some();
            let max_chars = if wants_whole_graph {
                MAX_FIELDS_CHARS
            } else {
                MAX_SUMMARY_FIELDS_CHARS
            };
            let room = max_chars.saturating_sub(json_chars(&fields));
            let max_nodes = max_nodes.unwrap_or(DEFAULT_MAX_NODES);
            fields["graph_state_full"] = fit_graph(&conclusion.graph, max_nodes, room);
        }
        Ok(fields.into())
    }
}

/// Clears what is not the caller's to set: only a worker's own answer may be labelled as such.
fn callers_hypothesis(argument: HypothesisArgument) -> GivenHypothesis {
    match argument {
        HypothesisArgument::Text(text) => GivenHypothesis {
            text,
            ..GivenHypothesis::default()
        },
        HypothesisArgument::Object(given) => GivenHypothesis {
            is_workers: false,
            question: None,
            ..given
        },
    }
}

/// Clears `is_workers`, as [`callers_hypothesis`] does.
fn callers_evidence(given: GivenEvidence) -> GivenEvidence {
    GivenEvidence {
        is_workers: false,
        ..given
    }
}

/// Returns the graph with as many of its first nodes as fit, which may be none.
fn fit_graph(graph: &Graph, max_nodes: usize, max_chars: usize) -> Value {
    let max_nodes = max_nodes.min(graph.nodes.len());
    (1..=max_nodes)
        .rev()
        .map(|node_count| json!(graph.truncated(node_count)))
        .find(|truncated| json_chars(truncated) <= max_chars)
        .unwrap_or_else(|| json!(graph.truncated(0)))
}
