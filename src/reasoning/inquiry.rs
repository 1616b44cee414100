//! What a caller asks, and the hypotheses and evidence that it brings.
//!
//! `GivenHypothesis` and `GivenEvidence` are tool arguments, so their doc comments go into the
//! tool's schema. They are also saved with a session.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::model::{Id, JsonObject, Stance};

pub struct Inquiry {
    pub query: String,
    pub session_id: Option<String>,
    pub hypotheses: Vec<GivenHypothesis>,
    pub evidence: Vec<GivenEvidence>,
    pub is_detailed: bool,
    /// Set if the worker is to be asked.
    pub consultation: Option<Consultation>,
}

/// What it takes to ask the worker.
pub struct Consultation {
    pub context: JsonObject,
    /// The flags of `serve` that limit this server, and so the worker's server too.
    pub server_flags: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenHypothesis {
    #[serde(alias = "hypothesis")]
    pub text: String,
    #[serde(alias = "confidence")]
    pub prior: Option<f64>,
    pub prediction: Option<String>,
    // The start of the question that it was given for. The session sets it.
    #[serde(default)]
    #[schemars(skip)]
    pub question: Option<String>,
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

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text),
        other => Ok(other.to_string()),
    }
}
