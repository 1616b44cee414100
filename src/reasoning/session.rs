//! What callers have put into a graph. All else is read from memory again for each question, so a
//! graph never argues from an entry that has since been forgotten.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::question::sameness;
use super::{Graph, Inquiry};
use crate::config::is_plain_name;
use crate::memory::required_text;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Diagnostic, Error, Id, Result, Stance, digest};
use crate::store::{GRAPH_KEY, GRAPHS};
use crate::workspace::Call;

const MAX_QUESTIONS: usize = 10;
const MAX_HYPOTHESES: usize = 50;
const MAX_EVIDENCE: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenHypothesis {
    #[serde(alias = "hypothesis")]
    pub text: String,
    #[serde(alias = "confidence")]
    pub prior: Option<f64>,
    pub prediction: Option<String>,
    #[serde(default)]
    #[schemars(skip)]
    pub is_workers: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenEvidence {
    /// Its id, its text, or H1, H2… as given
    #[serde(alias = "hypothesis_id", deserialize_with = "text_or_number")]
    pub hypothesis: String,
    pub stance: Stance,
    #[serde(alias = "evidence", alias = "observation")]
    pub text: Option<String>,
    /// An entry, in place of text
    pub id: Option<Id>,
    /// 0-1, default 0.5
    pub strength: Option<f64>,
    pub source: Option<String>,
    #[serde(default)]
    #[schemars(skip)]
    pub is_workers: bool,
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Value::deserialize(from).map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    })
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub id: String,
    /// The latest last.
    pub questions: Vec<String>,
    pub hypotheses: Vec<GivenHypothesis>,
    pub evidence: Vec<GivenEvidence>,
    /// How much of the evidence is from earlier calls.
    #[serde(skip)]
    earlier: usize,
}

impl Session {
    /// The stored session, if there is one, with what the inquiry adds.
    pub fn open(call: &Call, inquiry: &Inquiry) -> Result<Self> {
        let id = inquiry
            .session_id
            .clone()
            .filter(|id| !id.trim().is_empty());
        let id = id.unwrap_or_else(|| format!("session-{}", Id::random()));
        let query = required_text("query", &inquiry.query)?;
        let texts = inquiry
            .hypotheses
            .iter()
            .map(|it| &it.text)
            .chain(inquiry.evidence.iter().flat_map(|it| &it.text));
        if id.len() > 256
            || texts
                .chain([&query])
                .any(|text| text.chars().count() > ENTRY_CHARS)
        {
            return Err(Error::limit(format!(
                "A text may have {ENTRY_CHARS} characters, and session_id 256."
            )));
        }
        let mut session = Self::stored(call, id)?;
        session.earlier = session.evidence.len();
        session.questions.retain(|earlier| *earlier != query);
        session.questions.push(query);
        session
            .questions
            .drain(..session.questions.len().saturating_sub(MAX_QUESTIONS));
        session.add(&inquiry.hypotheses, &inquiry.evidence)?;
        Ok(session)
    }

    pub fn is_earlier(&self, evidence: &GivenEvidence) -> bool {
        self.evidence[..self.earlier].contains(evidence)
    }

    fn stored(call: &Call, id: String) -> Result<Self> {
        let Some(document) = call.stores().journal().read(&path(&id, "json"))? else {
            return Ok(Self {
                id,
                ..Self::default()
            });
        };
        let read = Self::deserialize(Value::from(document.json()?)).map_err(|cause| {
            Diagnostic::new(1, format!("this is no saved graph: {cause}"), "Delete it")
                .in_file(&document.file.display_path)
        });
        Ok(Self { id, ..read? })
    }

    /// A hypothesis that is given again takes its new prior and prediction, and keeps its number.
    pub fn add(
        &mut self,
        hypotheses: &[GivenHypothesis],
        evidence: &[GivenEvidence],
    ) -> Result<()> {
        let fractions = hypotheses
            .iter()
            .map(|it| it.prior)
            .chain(evidence.iter().map(|it| it.strength));
        if fractions
            .flatten()
            .any(|fraction| !(0.0..=1.0).contains(&fraction))
        {
            return Err(Error::invalid(
                "Each prior and strength must be between 0 and 1.",
            ));
        }
        let too_many = || {
            Error::limit(format!(
                "A graph takes {MAX_HYPOTHESES} hypotheses and {MAX_EVIDENCE} pieces of evidence."
            ))
        };
        for given in hypotheses {
            let text = required_text("A hypothesis", &given.text)?;
            match self
                .hypotheses
                .iter_mut()
                .find(|known| sameness(&known.text) == sameness(&text))
            {
                Some(known) => {
                    known.prior = given.prior.or(known.prior);
                    known.prediction = given.prediction.clone().or(known.prediction.take());
                }
                None => self.hypotheses.push(GivenHypothesis {
                    text,
                    ..given.clone()
                }),
            }
            if self.hypotheses.len() > MAX_HYPOTHESES {
                return Err(too_many());
            }
        }
        for given in evidence {
            if given.id.is_none() {
                required_text(
                    "Evidence without an id needs text, which",
                    given.text.as_deref().unwrap_or_default(),
                )?;
            }
            self.evidence
                .extend(Some(given.clone()).filter(|it| !self.evidence.contains(it)));
            if self.evidence.len() > MAX_EVIDENCE {
                return Err(too_many());
            }
        }
        Ok(())
    }

    /// Gives the name of the page, or of the JSON if there is no page.
    pub fn save(&self, call: &Call, derived: Option<(&Graph, &str)>) -> Result<String> {
        let (store, json_path, page_path) = (
            call.stores().journal(),
            path(&self.id, "json"),
            path(&self.id, "md"),
        );
        call.write_to(store, |txn| {
            // Another process may have added to the session since it was opened.
            let mut latest = Self::stored(call, self.id.clone())?;
            latest.add(&self.hypotheses, &self.evidence)?;
            latest.questions.clone_from(&self.questions);
            let mut record: Map<String, Value> =
                json!(latest).as_object().cloned().unwrap_or_default();
            record.extend(derived.map(|(graph, _)| (GRAPH_KEY.into(), json!(graph))));
            txn.set_json(&json_path, &record)?;
            match derived {
                Some((_, page)) => txn
                    .put(&page_path, page)
                    .map(|()| store.display_path(&page_path)),
                None => txn
                    .delete(&page_path)
                    .map(|_| store.display_path(&json_path)),
            }
        })
    }
}

/// An id that is no plain name in lower case is hashed, so that any id has a file of its own.
fn path(id: &str, extension: &str) -> String {
    let is_safe = is_plain_name(id, 100) && !id.contains(char::is_uppercase);
    let name = if is_safe {
        id.into()
    } else {
        format!("_{}", &digest(id)[..24])
    };
    format!("{GRAPHS}/{name}.{extension}")
}
