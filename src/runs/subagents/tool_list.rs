//! Lists of tools: reading them, and what their names and wildcards cover.

use serde_json::Value;

use super::header::Field;

/// How clients spell this server's tools.
pub const PREFIX: &str = "mcp__agi-mcp__";
pub const ALL: &str = "all";

/// The items of a list in any of its forms, or `None` if it is no list of names.
pub fn items(field: &Field) -> Option<Vec<String>> {
    let texts = match field.value() {
        Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => vec![text],
        Some(Value::Array(items)) => items
            .iter()
            .map(|item| item.as_str().map(String::from))
            .collect::<Option<_>>()?,
        Some(_) => return None,
        None => {
            let lines = field.text();
            let lines = lines
                .lines()
                .map(|line| line.split('#').next().unwrap_or_default());
            lines
                .map(|line| line.trim().trim_start_matches("- ").into())
                .collect()
        }
    };
    let items = texts
        .iter()
        .flat_map(|text| split(text, |c| matches!(c, ',' | ';' | '\n')));
    Some(items.collect())
}

/// Not within brackets, as in `Bash(git diff, git log)`.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
    let mut depth = 0_usize;
    let parts = text.split(|c| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && is_separator(c)
    });
    let parts =
        parts.map(|it| it.trim_matches(|c: char| c.is_whitespace() || "[]\"'`".contains(c)));
    parts
        .filter(|part| !part.is_empty())
        .map(String::from)
        .collect()
}

/// The tools that a list names. `None` for a sentence, such as "all except Bash".
pub fn names(field: &Field) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for item in items(field)? {
        if ["*", ALL, "all tools"].contains(&&*item.to_lowercase()) {
            names.push(ALL.into());
            continue;
        }
        for word in split(&item, char::is_whitespace) {
            let name = word.split('(').next().unwrap_or_default().to_lowercase();
            let is_prose = [
                "*",
                ALL,
                "except",
                "excluding",
                "but",
                "no",
                "not",
                "without",
            ]
            .contains(&&*name);
            if is_prose
                || !name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-*./".contains(c))
            {
                return None;
            }
            names.push(word);
        }
    }
    Some(names)
}

/// Whether `pattern`, in which `*` stands for anything, is `text`.
pub fn glob(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else {
            return false;
        };
        rest = after;
    }
    rest.ends_with(last)
}

fn pattern(name: &str) -> String {
    match &*name.to_lowercase().replace("mcp__agi_mcp", "mcp__agi-mcp") {
        ALL => "*".into(),
        "mcp__agi-mcp" => format!("{PREFIX}*"),
        other => other.into(),
    }
}

/// What `wide` lets through of `name`, which may itself be a pattern.
fn shared(wide: &str, name: &str) -> Option<String> {
    let (wide, narrow) = (pattern(wide), pattern(name));
    let bare = narrow.strip_prefix(PREFIX).unwrap_or(&narrow);
    let unscoped = narrow.split('(').next().unwrap_or_default();
    if [&*narrow, bare, unscoped].iter().any(|it| glob(&wide, it)) {
        return Some(name.into());
    }
    glob(&wide, &format!("{PREFIX}{narrow}")).then(|| format!("{PREFIX}{narrow}"))
}

/// For one of this server's tools.
pub fn grants(names: &[String], tool: &str) -> bool {
    names.iter().any(|name| shared(name, tool).is_some())
}

/// The same, read broadly: `observe(x)` and `mcp__memory__observe` both bar `observe`.
pub fn bars(names: &[String], tool: &str) -> bool {
    names
        .iter()
        .filter_map(|name| name.split('(').next())
        .any(|name| shared(name, tool).is_some() || name.rsplit("__").next() == Some(tool))
}

/// Whether the list takes in all that `name` does.
pub fn covers(names: &[String], name: &str) -> bool {
    names
        .iter()
        .any(|wide| shared(wide, name).as_deref() == Some(name))
}

pub fn intersection(one: &[String], other: &[String]) -> Vec<String> {
    let mut both = Vec::new();
    for (a, b) in one.iter().flat_map(|a| other.iter().map(move |b| (a, b))) {
        both.extend(
            shared(b, a)
                .or_else(|| shared(a, b))
                .filter(|it| !both.contains(it)),
        );
    }
    both
}
