//! What no write may store: a credential, or an entry past the limit. Only new text is checked,
//! so that what a person typed into a file never blocks a write beside it.

use serde_json::{Value, json};

use crate::format::secrets;
use crate::model::field::PLAN;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Code, Entry, Error, Result};

#[derive(Clone, Copy)]
pub struct WriteCheck<'a> {
    pub allowed_secrets: &'a [String],
}

impl WriteCheck<'_> {
    /// Checks the text and the fields in which `new` differs from `old`: lengths, then secrets.
    pub fn entry(self, old: Option<&Entry>, new: &Entry) -> Result<()> {
        let has_new_text = old.is_none_or(|old| old.text != new.text);
        let new_fields: Vec<_> = new
            .fields
            .iter()
            .filter(|(key, value)| old.is_none_or(|old| old.fields.raw(key) != Some(value)))
            .collect();
        if has_new_text {
            check_length(&new.text)?;
        }
        for (key, value) in &new_fields {
            // A run's plan grows with its steps, and has limits of its own.
            if *key != PLAN.key
                && let Some(text) = value.as_str()
            {
                check_length(text)?;
            }
        }
        if has_new_text {
            self.text(&new.text)?;
        }
        for (key, value) in new_fields {
            self.json(key, None, value)?;
        }
        Ok(())
    }

    /// Checks each new leaf with its key, since `{"password": "…"}` is an assignment too.
    pub fn json(self, key: &str, old: Option<&Value>, new: &Value) -> Result<()> {
        if old == Some(new) {
            return Ok(());
        }
        match new {
            Value::String(text) => {
                if let Some(secret) = secrets::find_under_key(key, text, self.allowed_secrets) {
                    return Err(refusal(secret.kind, None));
                }
            }
            Value::Array(items) => {
                let old_items = old.and_then(Value::as_array);
                for item in items {
                    if !old_items.is_some_and(|old_items| old_items.contains(item)) {
                        self.json(key, None, item)?;
                    }
                }
            }
            Value::Object(object) => {
                for (key, value) in object {
                    let old_value = old.and_then(|old| old.get(key));
                    if old_value.is_none() {
                        self.text(key)?;
                    }
                    self.json(key, old_value, value)?;
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
        Ok(())
    }

    pub fn text(self, text: &str) -> Result<()> {
        match secrets::find(text, self.allowed_secrets).next() {
            Some(secret) => Err(refusal(
                secret.kind,
                text.contains('\n').then_some(secret.line),
            )),
            None => Ok(()),
        }
    }
}

fn check_length(text: &str) -> Result<()> {
    let length = text.chars().count();
    if length > ENTRY_CHARS {
        return Err(Error::limit(format!(
            "An entry may have {ENTRY_CHARS} characters, and this one has {length}. \
             Split it, or store where to find the rest."
        )));
    }
    Ok(())
}

/// `line` is given for a text of several lines.
fn refusal(kind: &str, line: Option<usize>) -> Error {
    let message = format!(
        "The text holds {kind}, so nothing was stored: memory is shared and committed. Say where \
         the credential is kept instead. If it is none, list it under allowedSecrets in \
         ~/.agi-mcp/config.json."
    );
    let mut details = json!({"kind": kind});
    if let Some(line) = line {
        details["line"] = line.into();
    }
    Error::new(Code::SecretDetected, message).with_details(details)
}
