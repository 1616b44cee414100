//! "What do we believe about this, and why?", answered from the project's memory in eight stages.
//!
//! With no worker it is deterministic. docs/reasoning.md has each formula.

mod answer;
mod audit;
mod belief;
mod evidence;
mod gather;
mod graph;
mod page;
mod question;
mod session;
mod worker;

pub use graph::Graph;
pub use session::{GivenEvidence, GivenHypothesis};
pub use worker::Consultation;

use crate::model::{Code, Result};
use crate::workspace::Call;
use question::Question;
use session::Session;

pub struct Inquiry {
    pub query: String,
    pub session_id: Option<String>,
    pub hypotheses: Vec<GivenHypothesis>,
    pub evidence: Vec<GivenEvidence>,
    pub is_detailed: bool,
    /// Set if the worker is to be asked.
    pub consultation: Option<Consultation>,
}

pub struct Conclusion {
    pub session_id: String,
    pub answer: String,
    /// A line for each stage.
    pub trace: Vec<String>,
    pub graph: Graph,
    pub confidence: [f64; 4],
    /// The page that was saved.
    pub file: String,
}

pub fn reason(call: &Call, inquiry: &Inquiry) -> Result<Conclusion> {
    let mut trace = Vec::new();
    let mut stage = |name: &str, summary: String| {
        trace.push(format!("Stage {}. {name}: {summary}", trace.len() + 1))
    };

    let mut session = Session::open(call, inquiry)?;
    stage(
        "Initialization",
        format!("questions in this session: {}", session.questions.len()),
    );

    let question = Question::of(&session.questions);
    stage("Decomposition", format!("parts: {}", question.parts.len()));

    let mut found = gather::gather(call, &question, &session)?;
    if let Some(how) = &inquiry.consultation {
        evidence::integrate(call, &session, &mut found)?;
        if let Err(cause) = worker::consult(call, how, &found, &mut session) {
            call.warn(format!("This answer is from memory alone. {cause}"));
        }
        found = gather::gather(call, &question, &session)?;
    }
    stage(
        "Hypothesis Generation",
        format!("hypotheses: {}", found.beliefs.len()),
    );

    let repeats = evidence::integrate(call, &session, &mut found)?;
    let counted: usize = found
        .beliefs
        .iter()
        .map(|belief| belief.evidence.len())
        .sum();
    stage(
        "Evidence Integration",
        format!(
            "counted: {counted}, repeats: {repeats}, only related: {}",
            found.related.len()
        ),
    );

    let merged = belief::merge_alike(&mut found.beliefs);
    belief::rank(&mut found.beliefs);
    let pruned = found
        .beliefs
        .iter()
        .filter(|belief| belief.is_pruned())
        .count();
    stage(
        "Pruning and Merging",
        format!("pruned: {pruned}, merged: {merged}"),
    );

    let graph = Graph::extract(&question, &found);
    stage(
        "Subgraph Extraction",
        format!("nodes: {}, edges: {}", graph.nodes.len(), graph.edges.len()),
    );

    let mut answer = answer::compose(&found, inquiry.is_detailed);
    let leader = found.beliefs.first().filter(|belief| !belief.is_pruned());
    stage(
        "Composition",
        leader.map_or("no hypothesis leads".into(), |it| {
            format!("{} leads", it.name)
        }),
    );

    let reflection = answer::reflect(&found.beliefs);
    stage(
        "Reflection",
        format!("hypotheses with a weakness: {}", reflection.len()),
    );
    if !reflection.is_empty() {
        answer += &format!("\n\nAudit:\n{}", reflection.join("\n"));
    }

    let confidence = leader.map_or([0.0; 4], audit::confidence);
    let page = page::render(&inquiry.query, &answer, &trace, &graph);
    let file = match session.save(call, Some((&graph, &page))) {
        // It may be in an entry that was typed by hand. If the caller gave it, this fails again.
        Err(refused) if refused.code == Code::SecretDetected => {
            call.warn(
                "An entry that this graph cites holds a credential, so the graph was not saved.",
            );
            session.save(call, None)?
        }
        saved => saved?,
    };
    Ok(Conclusion {
        session_id: session.id,
        answer,
        trace,
        graph,
        confidence,
        file,
    })
}
