//! What a project's files ask for, and the user's record of what they have approved.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::model::digest;

/// In the user's folder: for each project's path, the digests of its approved requests.
pub const FILE: &str = "approvals.json";

#[derive(Clone)]
pub struct Request {
    pub file: String,
    /// Each reads on from "it asks to".
    pub asks: Vec<String>,
    /// The path and digest of each file that its commands name.
    pub scripts: Vec<(String, String)>,
    /// A digest of whatever else the approval is tied to.
    pub content: String,
}

impl Request {
    /// Tied to the list alone, so that other settings can change.
    pub fn to_allow_secrets(file: String, secrets: &[String]) -> Option<Self> {
        let asks = secrets
            .iter()
            .map(|it| format!("let this through the secret filter: {it}"));
        let (asks, scripts, content) = (asks.collect(), Vec::new(), String::new());
        (!secrets.is_empty()).then_some(Self {
            file,
            asks,
            scripts,
            content,
        })
    }

    pub fn digest(&self) -> String {
        digest(json!([self.file, self.asks, self.scripts, self.content]).to_string())
    }

    pub fn is_in(&self, approvals: &Map<String, Value>, root: &Path) -> bool {
        let approved = approvals
            .get(&*root.to_string_lossy())
            .and_then(Value::as_array);
        approved.is_some_and(|digests| digests.contains(&self.digest().into()))
    }

    pub fn add_to(&self, approvals: &mut Map<String, Value>, root: &Path) {
        if self.is_in(approvals, root) {
            return;
        }
        match approvals
            .entry(root.to_string_lossy())
            .or_insert(Value::Null)
        {
            Value::Array(digests) => digests.push(self.digest().into()),
            other => *other = json!([self.digest()]),
        }
    }
}
