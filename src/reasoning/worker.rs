//! Asks a spawned agent to propose hypotheses, and to judge entries that take no stance. It can add
//! no evidence of its own, and all that it says is labelled as the worker's.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::gather::Gathered;
use super::inquiry::{Consultation, GivenEvidence, GivenHypothesis};
use super::session::GraphSession;
use super::text::is_same_text;
use crate::model::{Error, Id, Result, Stance, excerpt};
use crate::runs::step::{misses_schema, read_answer, schema_of};
use crate::runs::{Step, acp};
use crate::workspace::Call;

const STEP_NAME: &str = "judge";
const TEMPLATE: &str = include_str!("../../templates/steps/judge.md");
const MAX_PROPOSALS: usize = 5;
const MAX_PROPOSAL_BYTES: usize = 2_000;
/// How many hypotheses, and how many entries, the instructions list.
const MAX_LISTED: usize = 30;

// The worker's answer. Doc comments on these three structs go into the schema that it reads.
#[derive(Deserialize, JsonSchema)]
struct Opinion {
    #[schemars(length(max = MAX_PROPOSALS))]
    hypotheses: Vec<Proposal>,
    stances: Vec<Judgement>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    text: String,
    prediction: String,
}

#[derive(Deserialize, JsonSchema)]
struct Judgement {
    /// The id of a listed entry
    entry: Id,
    /// A listed hypothesis's name, or the text of one that you propose
    hypothesis: String,
    stance: Stance,
}

impl Proposal {
    /// Returns whether it is short, not blank, and free of credentials.
    fn is_acceptable(&self) -> bool {
        let whole = format!("{}\n{}", self.text, self.prediction);
        !self.text.trim().is_empty()
            && whole.len() <= MAX_PROPOSAL_BYTES
            && acp::without_secrets(&whole).lines().eq(whole.lines())
    }

    fn into_hypothesis(self) -> GivenHypothesis {
        GivenHypothesis {
            text: self.text,
            prior: None,
            prediction: Some(self.prediction),
            question: None,
            is_workers: true,
        }
    }
}

impl Judgement {
    /// Returns whether its entry is a related one, and its hypothesis is gathered or proposed.
    fn has_known_targets(&self, gathered: &Gathered, proposals: &[Proposal]) -> bool {
        let is_named = |name: &str| is_same_text(name, &self.hypothesis);
        let is_gathered = gathered
            .beliefs
            .iter()
            .any(|belief| is_named(&belief.name) || is_named(&belief.text));
        let is_proposed = proposals.iter().any(|proposal| is_named(&proposal.text));
        let is_related_entry = gathered.related.iter().any(|entry| entry.id == self.entry);
        is_related_entry && (is_gathered || is_proposed)
    }

    fn into_evidence(self) -> GivenEvidence {
        GivenEvidence {
            hypothesis: self.hypothesis,
            stance: self.stance,
            id: Some(self.entry),
            text: None,
            strength: None,
            source: None,
            is_workers: true,
        }
    }
}

/// Asks the worker, and adds its opinion to the session.
pub fn consult(
    call: &Call,
    consultation: &Consultation,
    gathered: &Gathered,
    session: &mut GraphSession,
) -> Result<()> {
    if acp::configured(call)?.is_none() {
        return Err(Error::invalid(
            "use_worker needs an acp worker in the user's config.json.",
        ));
    }
    call.control.release_turn();
    let step = Step {
        name: STEP_NAME,
        instructions: instructions(consultation, gathered, session),
        schema: schema_of::<Opinion>(),
    };
    let assignment = acp::Assignment {
        subagent: None,
        server_flags: &consultation.server_flags,
    };
    let mut agent = acp::AgentSession::start(call, &assignment)?;
    let opinion = acp::ask_for_json(&mut agent, &step, |answer| parse_opinion(answer, gathered))?;

    let mut hypotheses = Vec::new();
    for proposal in opinion.hypotheses {
        // A known hypothesis is skipped, so that what a caller gave keeps its own prediction.
        let is_known = gathered
            .beliefs
            .iter()
            .any(|belief| is_same_text(&belief.text, &proposal.text));
        if !is_known {
            hypotheses.push(proposal.into_hypothesis());
        }
    }
    let evidence: Vec<GivenEvidence> = opinion
        .stances
        .into_iter()
        .map(Judgement::into_evidence)
        .collect();
    session.add(&hypotheses, &evidence)
}

fn instructions(
    consultation: &Consultation,
    gathered: &Gathered,
    session: &GraphSession,
) -> String {
    let question = session.questions.last().map_or("", String::as_str);
    let context = Value::from(consultation.context.clone()).to_string();
    let context = excerpt(&context, 8_000);
    let mut hypotheses = String::new();
    for belief in gathered.beliefs.iter().take(MAX_LISTED) {
        hypotheses += &list_item(&belief.name, &belief.text);
    }
    let mut entries = String::new();
    for entry in gathered.related.iter().take(MAX_LISTED) {
        entries += &list_item(&entry.id.to_string(), &entry.text);
    }
    format!(
        "{TEMPLATE}\n\
         ## Question\n{question}\n\n\
         ## Context\n{context}\n\n\
         ## Hypotheses\n{hypotheses}\n\
         ## Entries\n{entries}"
    )
}

fn list_item(name: &str, text: &str) -> String {
    format!("- {name}: {}\n", excerpt(text, 400))
}

/// Parses and validates the worker's answer.
fn parse_opinion(answer: Value, gathered: &Gathered) -> Result<Opinion> {
    let opinion: Opinion = read_answer(STEP_NAME, answer)?;
    let proposals = &opinion.hypotheses;
    if proposals.len() > MAX_PROPOSALS || !proposals.iter().all(Proposal::is_acceptable) {
        return Err(misses_schema(
            STEP_NAME,
            "give at most five hypotheses, each short, not blank and with no credential",
        ));
    }
    for judgement in &opinion.stances {
        if !judgement.has_known_targets(gathered, proposals) {
            let problem = format!(
                "the stance of {} names an entry or hypothesis that is not listed",
                judgement.entry
            );
            return Err(misses_schema(STEP_NAME, &problem));
        }
    }
    Ok(opinion)
}
