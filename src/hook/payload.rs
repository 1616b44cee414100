//! An event as the JSON that it arrives in. Only the adapters know what is in it.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::format::text::decode;
use crate::model::JsonObject;

/// The keys that every client has are checked for their type. All else is in `rest`.
#[derive(Default, Deserialize)]
#[serde(expecting = "an event")]
pub struct Payload {
    pub cwd: Option<PathBuf>,
    #[serde(flatten)]
    rest: JsonObject,
}

impl Payload {
    /// Parses the first JSON value, and ignores what follows it. Returns `None` for blank text.
    pub fn parse(bytes: &[u8]) -> serde_json::Result<Option<Self>> {
        parse_first(&decode(bytes).text)
    }

    /// Parses the input so far. Returns `None` if more of it may yet complete the event.
    pub(super) fn parse_if_complete(bytes: &[u8]) -> serde_json::Result<Option<Self>> {
        let decoded = decode(bytes);
        // Half a character, or half a number such as `1e-`, would be taken for a syntax error.
        let unfinished = [char::REPLACEMENT_CHARACTER, '-', '+', '.', 'e', 'E'];
        match parse_first(decoded.text.trim_end_matches(unfinished)) {
            Err(cause) if cause.is_eof() => Ok(None),
            result => result,
        }
    }

    /// Returns null for a key that it does not have.
    pub(super) fn get(&self, key: &str) -> &Value {
        self.rest.get(key).unwrap_or(&Value::Null)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.rest.contains_key(key)
    }

    /// Returns the first of `keys` that holds text.
    pub(super) fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .find_map(|key| self.get(key).as_str().filter(|text| !text.is_empty()))
    }

    /// Returns a hash of all of it but the time at which it was sent.
    pub(super) fn digest(&self) -> String {
        let parts: Vec<_> = self
            .rest
            .iter()
            .filter(|(key, _)| *key != "timestamp")
            .collect();
        let json = serde_json::to_vec(&parts).unwrap_or_default();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&json))
    }
}

fn parse_first(text: &str) -> serde_json::Result<Option<Payload>> {
    let text = without_lone_surrogates(text);
    serde_json::Deserializer::from_str(&text)
        .into_iter()
        .next()
        .transpose()
}

/// JavaScript leaves half a surrogate pair when it cuts a string, and serde refuses its escape.
fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |offset: usize| {
        let digits = json.get(offset..offset + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = Cow::Borrowed(json);
    let mut escape_end = 0;
    for (offset, _) in json.match_indices('\\') {
        if offset < escape_end {
            continue;
        }
        escape_end = offset + 2;
        match (unit_at(offset), unit_at(offset + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => escape_end = offset + 12,
            (Some(0xD800..0xE000), _) => {
                mended.to_mut().replace_range(offset..offset + 6, "\\ufffd");
            }
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::Payload;

    #[test]
    fn an_event_with_a_byte_order_mark_may_be_split_at_any_byte() {
        let text =
            "\u{FEFF}{\"turn\": -1.5e3, \"ok\": true, \"prompt\": \"é🦀\\u00e9\\ud83e\\udd80\"}";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for end in 0..bytes.len() {
                assert!(
                    matches!(Payload::parse_if_complete(&bytes[..end]), Ok(None)),
                    "{end}"
                );
            }
            let payload = Payload::parse_if_complete(bytes).unwrap().unwrap();
            assert_eq!(payload.text(&["prompt"]), Some("é🦀é🦀"));
        }
    }

    #[test]
    fn half_a_surrogate_pair_costs_one_character() {
        let payload = Payload::parse(br#"{"prompt": "\udd80 \\ud83d \ud83d"}"#)
            .unwrap()
            .unwrap();
        assert_eq!(payload.text(&["prompt"]), Some("\u{FFFD} \\ud83d \u{FFFD}"));
    }
}
