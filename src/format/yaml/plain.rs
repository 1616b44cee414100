//! Reads the plainest front matter, which is most that tools write, without a YAML parser. Setting
//! that parser up for each of 10,000 small files would cost more than reading them.

use serde_json::Value;

use crate::model::JsonObject;

/// Returns `None` for anything but lines of `key: value` whose meaning in YAML is beyond doubt.
pub fn read(yaml: &str) -> Option<JsonObject> {
    let mut object = JsonObject::new();
    for line in yaml.lines() {
        let (key, spelled) = line.split_once(": ")?;
        if !is_plain_words(key) {
            return None;
        }
        let previous = object.insert(key.into(), read_value(spelled)?);
        if previous.is_some() {
            return None;
        }
    }
    Some(object)
}

/// Reads a scalar, or a list of them on one line.
fn read_value(text: &str) -> Option<Value> {
    if let Some(rest) = text.strip_prefix('[')
        && let Some(items) = rest.strip_suffix(']')
    {
        return items.split(", ").map(read_scalar).collect();
    }
    read_scalar(text)
}

fn read_scalar(text: &str) -> Option<Value> {
    if is_positive_integer(text) {
        text.parse::<u64>().ok().map(Value::from)
    } else if is_timestamp(text) || is_plain_words(text) {
        Some(text.into())
    } else {
        None
    }
}

fn is_positive_integer(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9', ..]) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether `text` has the shape of `2026-01-02T03:04:05.678Z`.
fn is_timestamp(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9', _, _, _, b'-', .., b'Z'])
        && text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-T:.Z".contains(&byte))
}

/// Returns whether YAML is sure to read `text` as that same string.
fn is_plain_words(text: &str) -> bool {
    text.len() < 200
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b" -_./".contains(&byte))
        && !["true", "false", "null"].contains(&text)
}

#[cfg(test)]
mod tests {
    use proptest::{prop_assert_eq, proptest};
    use serde_json::Value;

    use super::read;
    use crate::format::tests::seeded;

    #[test]
    fn what_tools_write_is_plain() {
        let keys =
            read("id: 12\nstatus: active\ntime: 2026-01-02T03:04:05.678Z\ntags: [db, a b]\n");
        assert_eq!(keys.unwrap()["tags"], serde_json::json!(["db", "a b"]));
    }

    proptest! {
        #![proptest_config(seeded(3_000))]

        #[test]
        fn whatever_it_reads_it_reads_as_yaml_does(
            yaml in r"((id|a b|null|n): \[?(1|0|e5|a|true|nan|inf|2026-01T1:2Z|, |[ .:#_-]){1,3}\]?\r?\n){1,2}",
        ) {
            if let Some(keys) = read(&yaml) {
                prop_assert_eq!(Value::from(keys), serde_yaml::from_str::<Value>(&yaml).unwrap());
            }
        }
    }
}
