//! A spawned agent's part: it proposes hypotheses, and judges entries that take no stance. It can
//! add no evidence of its own, and all that it says is labelled as the worker's.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::gather::Found;
use super::question::sameness;
use super::session::{GivenEvidence, GivenHypothesis, Session};
use crate::model::{Error, Id, Result, Stance, excerpt};
use crate::runs::step::{misses_schema, read_answer, schema_of};
use crate::runs::{Step, acp};
use crate::workspace::Call;

const STEP: &str = "judge";
const MAX_PROPOSALS: usize = 5;
const MAX_LISTED: usize = 30;

pub struct Consultation {
    pub context: Map<String, Value>,
    /// The flags of `serve` that limit this server, and so the agent's too.
    pub server_flags: Vec<String>,
}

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

/// Adds the worker's opinion to the session.
pub fn consult(
    call: &Call,
    how: &Consultation,
    found: &Found,
    session: &mut Session,
) -> Result<()> {
    if acp::configured(call)?.is_none() {
        return Err(Error::invalid(
            "use_worker needs an acp worker in the user's config.json.",
        ));
    }
    call.control.release_turn();
    let step = Step {
        name: STEP,
        instructions: instructions(how, found, session),
        schema: schema_of::<Opinion>(),
    };
    let mut agent = acp::Session::start(
        call,
        &acp::Assignment {
            subagent: None,
            server_flags: &how.server_flags,
        },
    )?;
    let Opinion {
        hypotheses,
        stances,
    } = acp::ask_for_json(&mut agent, &step, |answer| checked(answer, found))?;
    let hypotheses = hypotheses
        .into_iter()
        .map(|Proposal { text, prediction }| GivenHypothesis {
            text,
            prior: None,
            prediction: Some(prediction),
            is_workers: true,
        });
    // What a caller gave keeps its own prediction.
    let is_new = |new: &GivenHypothesis| {
        found
            .beliefs
            .iter()
            .all(|it| sameness(&it.text) != sameness(&new.text))
    };
    let evidence = stances.into_iter().map(
        |Judgement {
             entry,
             hypothesis,
             stance,
         }| {
            let (text, strength, source) = Default::default();
            GivenEvidence {
                hypothesis,
                stance,
                id: Some(entry),
                text,
                strength,
                source,
                is_workers: true,
            }
        },
    );
    session.add(
        &Vec::from_iter(hypotheses.filter(is_new)),
        &Vec::from_iter(evidence),
    )
}

fn instructions(how: &Consultation, found: &Found, session: &Session) -> String {
    let line = |name: String, text: &str| format!("- {name}: {}\n", excerpt(text, 400));
    let beliefs = found
        .beliefs
        .iter()
        .take(MAX_LISTED)
        .map(|it| line(it.name.clone(), &it.text));
    let entries = found
        .related
        .iter()
        .take(MAX_LISTED)
        .map(|it| line(it.id.to_string(), &it.text));
    format!(
        "{}\n## Question\n{}\n\n## Context\n{}\n\n## Hypotheses\n{}\n## Entries\n{}",
        include_str!("../../templates/steps/judge.md"),
        session.questions.last().map_or("", String::as_str),
        excerpt(&Value::from(how.context.clone()).to_string(), 8_000),
        beliefs.collect::<String>(),
        entries.collect::<String>(),
    )
}

fn checked(answer: Value, found: &Found) -> Result<Opinion> {
    let opinion: Opinion = read_answer(STEP, answer)?;
    let is_sound = |it: &Proposal| {
        let said = format!("{}\n{}", it.text, it.prediction);
        !it.text.trim().is_empty()
            && said.len() <= 2_000
            && acp::without_secrets(&said).lines().eq(said.lines())
    };
    if opinion.hypotheses.len() > MAX_PROPOSALS || !opinion.hypotheses.iter().all(is_sound) {
        return Err(misses_schema(
            STEP,
            "give at most five hypotheses, each short, not blank and with no credential",
        ));
    }
    for Judgement {
        entry, hypothesis, ..
    } in &opinion.stances
    {
        let listed = found
            .beliefs
            .iter()
            .flat_map(|belief| [&belief.name, &belief.text]);
        let mut names = listed.chain(opinion.hypotheses.iter().map(|it| &it.text));
        if !names.any(|name| sameness(name) == sameness(hypothesis))
            || found.related.iter().all(|it| it.id != *entry)
        {
            return Err(misses_schema(
                STEP,
                &format!("the stance of {entry} names an entry or hypothesis that is not listed"),
            ));
        }
    }
    Ok(opinion)
}
