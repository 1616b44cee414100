//! What callers have put into a graph. All else is read from memory again for each question, so a
//! graph never argues from an entry that has since been forgotten.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inquiry::{GivenEvidence, GivenHypothesis, Inquiry};
use super::question::current_question;
use super::text::is_same_text;
use crate::config::is_plain_name;
use crate::memory::required_text;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Diagnostic, Error, Id, Result, digest, excerpt};
use crate::store::{GRAPH_KEY, GRAPHS};
use crate::workspace::Call;

const MAX_ID_BYTES: usize = 256;
const MAX_QUESTIONS: usize = 10;
const MAX_SUBJECT_CHARS: usize = 300;
const MAX_HYPOTHESES: usize = 50;
const MAX_EVIDENCE: usize = 500;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphSession {
    pub id: String,
    /// Oldest first.
    pub questions: Vec<String>,
    pub hypotheses: Vec<GivenHypothesis>,
    pub evidence: Vec<GivenEvidence>,
    /// How many items at the start of `evidence` are from earlier calls.
    #[serde(skip)]
    earlier_evidence_count: usize,
}

/// What is saved beside a session, for people to read.
pub struct RenderedGraph {
    pub json: Value,
    /// In Markdown.
    pub page: String,
}

impl GraphSession {
    /// Loads the inquiry's session, or starts one, and adds what the inquiry brings.
    pub fn open(call: &Call, inquiry: &Inquiry) -> Result<Self> {
        let id = match &inquiry.session_id {
            Some(id) if !id.trim().is_empty() => id.clone(),
            _ => format!("session-{}", Id::random()),
        };
        let query = required_text("query", &inquiry.query)?;
        check_lengths(&id, &query, inquiry)?;

        let mut session = Self::load(call, id)?;
        session.earlier_evidence_count = session.evidence.len();
        session.add_question(query);
        session.add(&inquiry.hypotheses, &inquiry.evidence)?;
        Ok(session)
    }

    /// Returns the start of the question that is being answered, if any has a subject.
    pub fn subject(&self) -> Option<String> {
        current_question(&self.questions).map(|question| excerpt(question, MAX_SUBJECT_CHARS))
    }

    pub fn is_from_earlier_call(&self, evidence: &GivenEvidence) -> bool {
        self.evidence[..self.earlier_evidence_count].contains(evidence)
    }

    /// Validates and adds hypotheses and evidence. Repeats are not added twice.
    pub fn add(
        &mut self,
        hypotheses: &[GivenHypothesis],
        evidence: &[GivenEvidence],
    ) -> Result<()> {
        let priors = hypotheses.iter().filter_map(|given| given.prior);
        let strengths = evidence.iter().filter_map(|given| given.strength);
        let mut fractions = priors.chain(strengths);
        if fractions.any(|fraction| !(0.0..=1.0).contains(&fraction)) {
            return Err(Error::invalid(
                "Each prior and strength must be between 0 and 1.",
            ));
        }
        let subject = self.subject();
        for given in hypotheses {
            let question = given.question.clone().or(subject.clone());
            self.add_hypothesis(GivenHypothesis {
                question,
                ..given.clone()
            })?;
        }
        for given in evidence {
            self.add_evidence(given)?;
        }
        Ok(())
    }

    /// Saves the session, and returns the display path of its page. Without `rendered`, it deletes
    /// the page and returns the path of the JSON file.
    pub fn save(&self, call: &Call, rendered: Option<&RenderedGraph>) -> Result<String> {
        let store = call.stores().journal();
        let json_path = file_path(&self.id, "json");
        let page_path = file_path(&self.id, "md");
        call.write_to(store, |txn| {
            // Another process may have added to the session since it was opened.
            let mut latest = Self::load(call, self.id.clone())?;
            latest.add(&self.hypotheses, &self.evidence)?;
            latest.questions.clone_from(&self.questions);
            let mut record = json!(latest).as_object().cloned().unwrap_or_default();

            if let Some(rendered) = rendered {
                record.insert(GRAPH_KEY.into(), rendered.json.clone());
                txn.set_json(&json_path, &record)?;
                txn.put(&page_path, &rendered.page)?;
                Ok(store.display_path(&page_path))
            } else {
                txn.set_json(&json_path, &record)?;
                txn.delete(&page_path)?;
                Ok(store.display_path(&json_path))
            }
        })
    }

    /// Returns the saved session, or an empty one if there is none.
    fn load(call: &Call, id: String) -> Result<Self> {
        let Some(document) = call.stores().journal().read(&file_path(&id, "json"))? else {
            return Ok(Self {
                id,
                ..Self::default()
            });
        };
        let saved = Self::deserialize(Value::from(document.json()?)).map_err(|cause| {
            Diagnostic::new(1, format!("this is no saved graph: {cause}"), "Delete it")
                .in_file(&document.file.display_path)
        })?;
        let mut session = Self { id, ..saved };
        let subject = session.subject();
        // A file may be from before hypotheses named their question.
        for given in &mut session.hypotheses {
            if given.question.is_none() {
                given.question.clone_from(&subject);
            }
        }
        Ok(session)
    }

    /// Makes `query` the latest question, and drops the oldest ones beyond the limit.
    fn add_question(&mut self, query: String) {
        self.questions.retain(|earlier| *earlier != query);
        self.questions.push(query);
        let excess = self.questions.len().saturating_sub(MAX_QUESTIONS);
        self.questions.drain(..excess);
    }

    /// A hypothesis that is given again takes its new prior and prediction, and keeps its number.
    fn add_hypothesis(&mut self, given: GivenHypothesis) -> Result<()> {
        let text = required_text("A hypothesis", &given.text)?;
        let known = self
            .hypotheses
            .iter_mut()
            .find(|known| is_same_text(&known.text, &text));
        if let Some(known) = known {
            if given.prior.is_some() {
                known.prior = given.prior;
            }
            if given.prediction.is_some() {
                known.prediction = given.prediction;
            }
            known.question = given.question;
        } else {
            self.hypotheses.push(GivenHypothesis { text, ..given });
        }
        if self.hypotheses.len() > MAX_HYPOTHESES {
            return Err(session_full_error());
        }
        Ok(())
    }

    fn add_evidence(&mut self, given: &GivenEvidence) -> Result<()> {
        if given.id.is_none() {
            let text = given.text.as_deref().unwrap_or_default();
            required_text("Evidence without an id needs text, which", text)?;
        }
        if !self.evidence.contains(given) {
            self.evidence.push(given.clone());
        }
        if self.evidence.len() > MAX_EVIDENCE {
            return Err(session_full_error());
        }
        Ok(())
    }
}

fn check_lengths(session_id: &str, query: &str, inquiry: &Inquiry) -> Result<()> {
    let is_too_long = |text: &str| text.chars().count() > ENTRY_CHARS;
    let mut hypothesis_texts = inquiry.hypotheses.iter().map(|given| given.text.as_str());
    let mut evidence_texts = inquiry
        .evidence
        .iter()
        .filter_map(|given| given.text.as_deref());
    if session_id.len() > MAX_ID_BYTES
        || is_too_long(query)
        || hypothesis_texts.any(is_too_long)
        || evidence_texts.any(is_too_long)
    {
        return Err(Error::limit(format!(
            "A text may have {ENTRY_CHARS} characters, and session_id {MAX_ID_BYTES}."
        )));
    }
    Ok(())
}

fn session_full_error() -> Error {
    Error::limit(format!(
        "A graph takes {MAX_HYPOTHESES} hypotheses and {MAX_EVIDENCE} pieces of evidence."
    ))
}

/// Returns the path of a session's file in the store. An id that is not a plain name in lower case
/// is hashed, so that every id has a file of its own.
fn file_path(id: &str, extension: &str) -> String {
    let is_safe_name = is_plain_name(id, 100) && !id.contains(char::is_uppercase);
    let name = if is_safe_name {
        id.into()
    } else {
        format!("_{}", &digest(id)[..24])
    };
    format!("{GRAPHS}/{name}.{extension}")
}
