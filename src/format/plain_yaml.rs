//! The plainest front matter, which is most that tools write, read without a YAML parser. Setting
//! that parser up for each of 10,000 small files would cost more than reading them.

use serde_json::{Map, Value};

/// `None` for anything but lines of `key: value` whose meaning in YAML is beyond doubt.
pub fn read(yaml: &str) -> Option<Map<String, Value>> {
    let mut keys = Map::new();
    for line in yaml.lines() {
        let (key, value) = line.split_once(": ").filter(|(key, _)| is_words(key))?;
        let value = match value
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            Some(items) => items.split(", ").map(scalar).collect::<Option<Value>>()?,
            None => scalar(value)?,
        };
        if keys.insert(key.into(), value).is_some() {
            return None;
        }
    }
    Some(keys)
}

fn scalar(text: &str) -> Option<Value> {
    let has_only = |allowed: &str| {
        text.bytes()
            .all(|it| it.is_ascii_digit() || allowed.as_bytes().contains(&it))
    };
    match text.as_bytes() {
        [b'1'..=b'9', ..] if has_only("") => text.parse::<u64>().ok().map(Value::from),
        [b'1'..=b'9', _, _, _, b'-', .., b'Z'] if has_only("-T:.Z") => Some(text.into()),
        _ => is_words(text).then(|| text.into()),
    }
}

fn is_words(text: &str) -> bool {
    text.len() < 200
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b" -_./".contains(&it))
        && !["true", "false", "null"].contains(&text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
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
