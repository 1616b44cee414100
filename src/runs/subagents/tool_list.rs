//! Which tools the names and wildcards in a tool list cover.

use super::wildcard::Wildcard;

/// What clients put before the names of this server's tools.
pub const SERVER_PREFIX: &str = "mcp__agi-mcp__";
pub const ALL_TOOLS: &str = "all";

/// A tool list, compiled for matching.
pub struct ToolPatterns<'a> {
    patterns: Vec<ToolPattern<'a>>,
}

impl<'a> ToolPatterns<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let patterns = names.iter().map(|name| ToolPattern::new(name)).collect();
        Self { patterns }
    }

    /// Whether the list names one of this server's tools.
    pub fn grants(&self, tool: &str) -> bool {
        self.patterns
            .iter()
            .any(|pattern| pattern.narrow(tool).is_some())
    }

    /// Whether the list takes in all the tools that `name` stands for.
    pub fn covers(&self, name: &str) -> bool {
        self.patterns
            .iter()
            .any(|pattern| pattern.narrow(name).as_deref() == Some(name))
    }

    /// Whether the list takes in any of the tools that `name` stands for.
    pub fn overlaps(&self, name: &str) -> bool {
        let other = ToolPattern::new(name);
        self.patterns
            .iter()
            .any(|pattern| pattern.intersect(&other).is_some())
    }
}

/// Whether a list of disallowed tools names one of this server's. It is read broadly: `observe(x)`
/// and `mcp__memory__observe` both forbid `observe`.
pub fn forbids(disallowed: &[String], tool: &str) -> bool {
    disallowed.iter().any(|name| {
        let name = without_arguments(name);
        ToolPattern::new(name).narrow(tool).is_some() || name.rsplit("__").next() == Some(tool)
    })
}

/// Returns a list of the tools that both lists allow.
pub fn intersection(first: &[String], second: &[String]) -> Vec<String> {
    let first = ToolPatterns::new(first);
    let second = ToolPatterns::new(second);
    let mut common = Vec::new();
    for a in &first.patterns {
        for b in &second.patterns {
            if let Some(name) = a.intersect(b)
                && !common.contains(&name)
            {
                common.push(name);
            }
        }
    }
    common
}

/// One item of a tool list.
struct ToolPattern<'a> {
    written: &'a str,
    wildcard: Wildcard,
}

impl<'a> ToolPattern<'a> {
    fn new(written: &'a str) -> Self {
        let wildcard = Wildcard::new(&normalize(written));
        Self { written, wildcard }
    }

    /// Returns what this pattern lets through of `name`, which may itself have wildcards: all of
    /// it, or only this server's tools of that name, or nothing.
    fn narrow(&self, name: &str) -> Option<String> {
        let normalized = normalize(name);
        let unprefixed = normalized
            .strip_prefix(SERVER_PREFIX)
            .unwrap_or(&normalized);
        let spellings = [&normalized, unprefixed, without_arguments(&normalized)];
        if spellings
            .iter()
            .any(|spelling| self.wildcard.matches(spelling))
        {
            return Some(name.into());
        }
        let prefixed = format!("{SERVER_PREFIX}{normalized}");
        self.wildcard.matches(&prefixed).then_some(prefixed)
    }

    /// Returns the narrower of two patterns, if one takes in the other.
    fn intersect(&self, other: &ToolPattern) -> Option<String> {
        other
            .narrow(self.written)
            .or_else(|| self.narrow(other.written))
    }
}

/// Returns a name in lower case, with `all` and this server's own name spelled as wildcards.
fn normalize(name: &str) -> String {
    let name = name.to_lowercase().replace("mcp__agi_mcp", "mcp__agi-mcp");
    match name.as_str() {
        ALL_TOOLS => "*".into(),
        "mcp__agi-mcp" => format!("{SERVER_PREFIX}*"),
        _ => name,
    }
}

/// Returns the `Bash` of `Bash(git:*)`.
fn without_arguments(name: &str) -> &str {
    name.split('(').next().unwrap_or_default()
}
