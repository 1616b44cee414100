//! The eight stages from a question to a saved answer.

use serde_json::json;

use super::gather::{Gathered, gather};
use super::graph::Graph;
use super::inquiry::Inquiry;
use super::question::DecomposedQuestion;
use super::session::{GraphSession, RenderedGraph};
use super::{answer, audit, belief, evidence, merge, page, worker};
use crate::model::{Code, Result};
use crate::workspace::Call;

pub struct Conclusion {
    pub session_id: String,
    pub answer: String,
    /// A line for each stage.
    pub trace: Vec<String>,
    pub graph: Graph,
    /// The leading hypothesis's [`audit::confidence`], or zeros if no evidence or fact leads.
    pub confidence: [f64; 4],
    /// The file that was saved.
    pub file: String,
}

#[derive(Default)]
struct StageTrace {
    lines: Vec<String>,
}

impl StageTrace {
    fn record(&mut self, stage: &str, summary: &str) {
        let number = self.lines.len() + 1;
        self.lines
            .push(format!("Stage {number}. {stage}: {summary}"));
    }
}

/// Answers the inquiry, and saves its session and its graph.
pub fn reason(call: &Call, inquiry: &Inquiry) -> Result<Conclusion> {
    let mut trace = StageTrace::default();

    let mut session = GraphSession::open(call, inquiry)?;
    let summary = format!("questions: {}", session.questions.len());
    trace.record("Initialization", &summary);

    let question = DecomposedQuestion::new(&session.questions);
    trace.record("Decomposition", &format!("parts: {}", question.parts.len()));

    let mut gathered = generate_hypotheses(call, inquiry, &question, &mut session)?;
    let summary = format!("hypotheses: {}", gathered.beliefs.len());
    trace.record("Hypothesis Generation", &summary);

    let repeats = evidence::integrate(call, &session, &mut gathered)?;
    let counted: usize = gathered
        .beliefs
        .iter()
        .map(|belief| belief.evidence.len())
        .sum();
    let related = gathered.related.len();
    let summary = format!("counted: {counted}, repeats: {repeats}, related: {related}");
    trace.record("Evidence Integration", &summary);

    let merged = merge::merge_duplicates(&mut gathered.beliefs);
    belief::sort_best_first(&mut gathered.beliefs);
    let pruned = gathered
        .beliefs
        .iter()
        .filter(|belief| belief.is_pruned())
        .count();
    let summary = format!("pruned: {pruned}, merged: {merged}");
    trace.record("Pruning and Merging", &summary);

    let graph = Graph::extract(&question, &gathered);
    let summary = format!("nodes: {}, edges: {}", graph.nodes.len(), graph.edges.len());
    trace.record("Subgraph Extraction", &summary);

    let detailed_answer = answer::detailed(&gathered);
    let leader = gathered
        .beliefs
        .first()
        .filter(|belief| belief.can_answer());
    let summary = match leader {
        Some(leader) => format!("{} leads", leader.name),
        None => "none leads".into(),
    };
    trace.record("Composition", &summary);

    let summary = format!(
        "with a weakness: {}",
        answer::audit_lines(&gathered.beliefs).len()
    );
    trace.record("Reflection", &summary);

    let rendered = RenderedGraph {
        json: json!(graph),
        page: page::render(&inquiry.query, &detailed_answer, &trace.lines, &graph),
    };
    let file = save(call, &session, &rendered)?;
    let answer = if inquiry.is_detailed {
        detailed_answer
    } else {
        answer::summary(&gathered)
    };
    Ok(Conclusion {
        session_id: session.id,
        answer,
        trace: trace.lines,
        graph,
        confidence: leader.map_or([0.0; 4], audit::confidence),
        file,
    })
}

/// Gathers the stored and the given hypotheses, and the worker's if the inquiry asks for them.
fn generate_hypotheses(
    call: &Call,
    inquiry: &Inquiry,
    question: &DecomposedQuestion,
    session: &mut GraphSession,
) -> Result<Gathered> {
    let mut gathered = gather(call, question, session)?;
    let Some(consultation) = &inquiry.consultation else {
        return Ok(gathered);
    };
    // This leaves in `related` only the entries that take no stance, for the worker to judge.
    evidence::integrate(call, session, &mut gathered)?;
    if let Err(cause) = worker::consult(call, consultation, &gathered, session) {
        call.warn(format!("This answer is from memory alone. {cause}"));
    }
    gather(call, question, session)
}

/// Saves the session with its graph, or without it if the graph holds a credential.
fn save(call: &Call, session: &GraphSession, rendered: &RenderedGraph) -> Result<String> {
    match session.save(call, Some(rendered)) {
        // It may be in an entry that was typed by hand. If the caller gave it, this fails again.
        Err(error) if error.code == Code::SecretDetected => {
            call.warn(
                "An entry that this graph cites holds a credential, so the graph was not saved.",
            );
            session.save(call, None)
        }
        result => result,
    }
}
