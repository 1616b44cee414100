//! What can still be told of a memory whose file cannot be understood.

use super::text::decode;
use crate::model::Id;
use crate::model::field::REPLACES;

/// Front matter is never further down than this.
const MAX_BYTES: usize = 64 << 10;

/// Returns the ids that it lists under `replaces`. They stay superseded: a slip in the newer
/// memory does not make the older one true again.
pub fn replaced_ids(bytes: &[u8]) -> Vec<Id> {
    let text = decode(&bytes[..bytes.len().min(MAX_BYTES)]).text;
    let mut ids = Vec::new();
    let mut is_in_list = false;
    for line in text
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty())
    {
        let value = match line.split_once(':') {
            Some((key, value)) => {
                is_in_list = key.trim().eq_ignore_ascii_case(REPLACES.key);
                value
            }
            None => {
                is_in_list &= line.starts_with([' ', '\t']) || line.starts_with("- ");
                line
            }
        };
        if is_in_list {
            let without_comment = value.split(" #").next().unwrap_or_default();
            let words = without_comment.split(|letter: char| !letter.is_alphanumeric());
            ids.extend(words.filter_map(|word| Id::from_number(word.parse().ok()?)));
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ids_under_replaces_are_taken() {
        for text in [
            "---\nid: 3\nreplaces: [11, 12\nsource: ADR: 7\n---\n13",
            "---\r\nReplaces:\r\n- 11 # not 13\r\n- '12'\r\n---\r\n- 14",
            "---\n<<<<<<< a\nreplaces: [11]\n=======\nreplaces: 12\n>>>>>>> 13\n---\n",
        ] {
            let numbers: Vec<_> = replaced_ids(text.as_bytes())
                .iter()
                .map(|id| id.number())
                .collect();
            assert_eq!(numbers, [11, 12], "{text}");
        }
    }
}
