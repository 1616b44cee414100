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
    pub fn entry(self, old: Option<&Entry>, new: &Entry) -> Result<()> {
        let text = Some(&*new.text).filter(|text| old.is_none_or(|old| old.text != *text));
        let fields = || {
            new.fields
                .iter()
                .filter(|(key, it)| old.is_none_or(|old| old.fields.raw(key) != Some(it)))
        };
        // A run's plan grows with its steps, and has limits of its own.
        let prose = fields()
            .filter(|(key, _)| *key != PLAN.key)
            .filter_map(|(_, it)| it.as_str());
        for length in text
            .into_iter()
            .chain(prose)
            .map(|text| text.chars().count())
        {
            if length > ENTRY_CHARS {
                return Err(Error::limit(format!(
                    "An entry may have {ENTRY_CHARS} characters, and this one has {length}. \
                     Split it, or store where to find the rest."
                )));
            }
        }
        text.into_iter().try_for_each(|text| self.text(text))?;
        fields().try_for_each(|(key, value)| self.json(key, None, value))
    }

    /// Checks each leaf with its key, since `{"password": "…"}` is an assignment too.
    pub fn json(self, key: &str, old: Option<&Value>, new: &Value) -> Result<()> {
        match new {
            _ if old == Some(new) => Ok(()),
            Value::String(text) => {
                Self::refuse(secrets::under_key(key, text, self.allowed_secrets))
            }
            Value::Array(items) => {
                let known = old.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                let mut added = items.iter().filter(|item| !known.contains(item));
                added.try_for_each(|item| self.json(key, None, item))
            }
            Value::Object(map) => map.iter().try_for_each(|(key, value)| {
                let old = old.and_then(|old| old.get(key));
                old.map_or_else(|| self.text(key), |_| Ok(()))?;
                self.json(key, old, value)
            }),
            _ => Ok(()),
        }
    }

    pub fn text(self, text: &str) -> Result<()> {
        Self::refuse(secrets::find(text, self.allowed_secrets).next())
    }

    fn refuse(found: Option<secrets::Secret>) -> Result<()> {
        let Some(secret) = found else { return Ok(()) };
        let message = format!(
            "The text holds {}, so nothing was stored: memory is shared and committed. Say where \
             the credential is kept instead. If it is none, list it under allowedSecrets in \
             ~/.agi-mcp/config.json.",
            secret.kind
        );
        Err(Error::new(Code::SecretDetected, message).with_details(json!({"kind": secret.kind})))
    }
}
