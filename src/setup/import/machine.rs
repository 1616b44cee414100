//! Absolute paths of the machine that a source was written on. Shared memory has no use for them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::ImportReport;

/// A drive, a share, or a folder that people keep projects in. `/api/users` is no such path.
static ABSOLUTE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let unix = "/(home|Users|root|tmp|private|var/folders|mnt|Volumes|workspaces?)/";
    Regex::new(&format!(
        r#"(^|[\s"'`=(,]|file://)({unix}|[A-Za-z]:[\\/]\w|\\\\\w+\\)"#
    ))
    .ok()
});

#[derive(Default)]
pub struct AbsolutePathFilter {
    /// Matches the project's folder, with either kind of slash, and what follows it.
    root: Option<Regex>,
}

impl AbsolutePathFilter {
    pub fn with_root(root: &str) -> Self {
        let steps: Vec<_> = root
            .trim_end_matches(['/', '\\'])
            .split(['/', '\\'])
            .collect();
        // A root such as `/app` is as likely to be a route.
        let is_telling = steps.len() > 2 || (steps.len() == 2 && steps[0].ends_with(':'));
        let folder = Vec::from_iter(steps.into_iter().map(regex::escape)).join(r"[/\\]");
        let pattern = format!(r"(^|[^\w/\\.]){folder}(?:[/\\](\w|\.\w)|([^\w.-]|\.\s|\.?$))");
        Self {
            root: Regex::new(&pattern).ok().filter(|_| is_telling),
        }
    }

    /// Prose is never dropped for a path in it, but those within the project become relative.
    pub fn relative(&self, text: &str) -> String {
        let Some(root) = &self.root else {
            return text.into();
        };
        let shortened = root.replace_all(text, |found: &regex::Captures| match found.get(2) {
            Some(inside) => format!("{}{}", &found[1], inside.as_str()),
            None => format!("{}.{}", &found[1], &found[3]),
        });
        shortened.into()
    }

    fn is_in(&self, text: &str) -> bool {
        self.root
            .iter()
            .chain(&*ABSOLUTE)
            .any(|path| path.is_match(text))
    }

    /// Takes out, at any depth, each key and list item that has such a path.
    pub fn strip(&self, map: &mut Map<String, Value>, place: &str, report: &mut ImportReport) {
        self.strip_object(map, &format!("{place}, "), report);
    }

    fn strip_object(&self, map: &mut Map<String, Value>, prefix: &str, report: &mut ImportReport) {
        map.retain(|key, value| self.keeps(key, value, &format!("{prefix}{key}"), report));
    }

    fn keeps(&self, key: &str, value: &mut Value, place: &str, report: &mut ImportReport) -> bool {
        if self.is_in(key) || value.as_str().is_some_and(|text| self.is_in(text)) {
            report.leave_out(place, "an absolute path of the source's machine");
            return false;
        }
        match value {
            Value::Object(map) => self.strip_object(map, &format!("{place}."), report),
            Value::Array(items) => items.retain_mut(|item| self.keeps("", item, place, report)),
            _ => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_within_the_project_become_relative() {
        let machine = AbsolutePathFilter::with_root("/srv/me/app");
        assert_eq!(
            machine.relative("See /srv/me/app/src/a.rs, /srv/me/app/.env and /srv/me/app2/b."),
            "See src/a.rs, .env and /srv/me/app2/b."
        );
        assert_eq!(machine.relative("cd /srv/me/app && make"), "cd . && make");
        assert_eq!(
            AbsolutePathFilter::with_root(r"C:\dev\app").relative("C:/dev/app/go.mod"),
            "go.mod"
        );
        assert_eq!(
            AbsolutePathFilter::with_root("/app").relative("GET /app/home"),
            "GET /app/home"
        );
    }

    #[test]
    fn routes_commands_and_addresses_are_not_paths() {
        let machine = AbsolutePathFilter::default();
        for path in [
            "/home/me/x",
            r"D:\work",
            "cd /Users/me && make",
            "file:///tmp/a",
        ] {
            assert!(machine.is_in(path), "{path}");
        }
        for other in [
            "/api/users",
            "/review:all now",
            "https://example.com/home/x",
            "src/tmp/a",
        ] {
            assert!(!machine.is_in(other), "{other}");
        }
    }
}
