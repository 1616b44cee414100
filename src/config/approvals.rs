//! What a project's files ask for, and the user's record of what they have approved.

use std::path::Path;

use serde_json::{Value, json};

use crate::model::{JsonObject, digest};

/// In the user's folder: for each project's path, or other holder, the digests of its approved requests.
pub const FILE: &str = "approvals.json";

/// What one file of a project asks the user to allow.
#[derive(Clone)]
pub struct Request {
    pub file: String,
    /// Each completes the sentence "it asks to …".
    pub asks: Vec<String>,
    /// The path and digest of each file that its commands name.
    pub scripts: Vec<(String, String)>,
    /// A digest of whatever else the approval is tied to.
    pub content: String,
    /// Whose approval it is, where that is not one checkout's: a clone's key, or `user`.
    pub holder: Option<String>,
}

impl Request {
    /// Returns the request for a project's `allowedSecrets`, unless the list is empty. It is tied
    /// to the list alone, so that other settings can change.
    pub fn to_allow_secrets(file: String, secrets: &[String]) -> Option<Self> {
        if secrets.is_empty() {
            return None;
        }
        let asks = secrets
            .iter()
            .map(|secret| format!("let this through the secret filter: {secret}"))
            .collect();
        Some(Self {
            file,
            asks,
            scripts: Vec::new(),
            content: String::new(),
            holder: None,
        })
    }

    /// Returns what the record of approvals holds for this request. Any change gives a new one.
    pub fn digest(&self) -> String {
        digest(json!([self.file, self.asks, self.scripts, self.content]).to_string())
    }

    /// Returns its key in the record of approvals.
    pub fn key(&self, root: &Path) -> String {
        self.holder
            .clone()
            .unwrap_or_else(|| root.to_string_lossy().into_owned())
    }

    /// Returns whether `approvals` has this request for the project at `root`.
    pub fn is_in(&self, approvals: &JsonObject, root: &Path) -> bool {
        match approvals.get(&self.key(root)) {
            Some(Value::Array(digests)) => digests.contains(&self.digest().into()),
            _ => false,
        }
    }

    /// Records this request as approved for the project at `root`.
    pub fn add_to(&self, approvals: &mut JsonObject, root: &Path) {
        if self.is_in(approvals, root) {
            return;
        }
        let project = self.key(root);
        if let Some(Value::Array(digests)) = approvals.get_mut(&project) {
            digests.push(self.digest().into());
        } else {
            approvals.insert(project, json!([self.digest()]));
        }
    }
}
