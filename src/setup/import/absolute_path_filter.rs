//! Removes the absolute paths of the machine that a source was written on. Shared memory has no
//! use for them.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::report::ImportReport;
use crate::model::JsonObject;

const REASON: &str = "an absolute path of the source's machine";
const SLASHES: [char; 2] = ['/', '\\'];

/// Matches a drive, a share, or a folder that people keep projects in, but not `/api/users`.
static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"^|[\s"'`=(,]|file://"#;
    let unix = "/(home|Users|root|tmp|private|var/folders|mnt|Volumes|workspaces?)/";
    let drive = r"[A-Za-z]:[\\/]\w";
    let share = r"\\\\\w+\\";
    Regex::new(&format!("({before})({unix}|{drive}|{share})")).expect("the pattern is valid")
});

#[derive(Default)]
pub struct AbsolutePathFilter {
    /// Matches the project's folder on that machine, if it is known.
    root: Option<Regex>,
}

impl AbsolutePathFilter {
    /// Returns a filter that also knows the project's folder, with either kind of slash.
    pub fn with_root(root: &str) -> Self {
        let components: Vec<_> = root.trim_end_matches(SLASHES).split(SLASHES).collect();
        let is_distinctive = match components[..] {
            // A root such as `/app` is as likely to be a route. `C:\app` is not.
            [first, _] => first.ends_with(':'),
            _ => components.len() > 2,
        };
        if !is_distinctive {
            return Self::default();
        }
        let escaped: Vec<_> = components.into_iter().map(regex::escape).collect();
        let folder = escaped.join(r"[/\\]");
        let before = r"(?<before>^|[^\w/\\.])";
        let child = r"[/\\](?<child>\w|\.\w)";
        let after = r"(?<after>[^\w.-]|\.\s|\.?$)";
        // The root is input, and a huge one passes the size limit of a regex.
        let root = Regex::new(&format!("{before}{folder}(?:{child}|{after})")).ok();
        Self { root }
    }

    /// Makes the paths within the project relative. Prose is never dropped for a path in it.
    pub fn make_relative(&self, text: &str) -> String {
        let Some(root) = &self.root else {
            return text.into();
        };
        let without_root = |found: &Captures| match found.name("child") {
            Some(child) => format!("{}{}", &found["before"], child.as_str()),
            None => format!("{}.{}", &found["before"], &found["after"]),
        };
        root.replace_all(text, without_root).into()
    }

    /// Removes and reports, at any depth, each key and list item that has an absolute path.
    pub fn strip(&self, object: &mut JsonObject, origin: &str, report: &mut ImportReport) {
        self.strip_object(object, &format!("{origin}, "), report);
    }

    fn strip_object(&self, object: &mut JsonObject, prefix: &str, report: &mut ImportReport) {
        for (key, value) in std::mem::take(object) {
            let origin = format!("{prefix}{key}");
            if self.has_absolute_path(&key) {
                report.leave_out(origin, REASON);
            } else if let Some(kept) = self.strip_value(value, &origin, report) {
                object.insert(key, kept);
            }
        }
    }

    /// Returns what remains of `value`.
    fn strip_value(&self, value: Value, origin: &str, report: &mut ImportReport) -> Option<Value> {
        match value {
            Value::String(text) if self.has_absolute_path(&text) => {
                report.leave_out(origin, REASON);
                None
            }
            Value::Object(mut object) => {
                self.strip_object(&mut object, &format!("{origin}."), report);
                Some(object.into())
            }
            Value::Array(items) => {
                let mut kept_items = Vec::new();
                for item in items {
                    if let Some(kept) = self.strip_value(item, origin, report) {
                        kept_items.push(kept);
                    }
                }
                Some(kept_items.into())
            }
            other => Some(other),
        }
    }

    fn has_absolute_path(&self, text: &str) -> bool {
        let has_root = self.root.as_ref().is_some_and(|root| root.is_match(text));
        has_root || ABSOLUTE_PATH.is_match(text)
    }
}

#[cfg(test)]
mod tests {
    use super::AbsolutePathFilter;

    #[test]
    fn only_paths_within_the_project_become_relative() {
        let filter = AbsolutePathFilter::with_root("/srv/me/app");
        assert_eq!(
            filter.make_relative("See /srv/me/app/src/a.rs, /srv/me/app/.env and /srv/me/app2/b."),
            "See src/a.rs, .env and /srv/me/app2/b."
        );
        assert_eq!(
            filter.make_relative("cd /srv/me/app && make"),
            "cd . && make"
        );
        assert_eq!(
            AbsolutePathFilter::with_root(r"C:\dev\app").make_relative("C:/dev/app/go.mod"),
            "go.mod"
        );
        assert_eq!(
            AbsolutePathFilter::with_root("/app").make_relative("GET /app/home"),
            "GET /app/home"
        );
    }

    #[test]
    fn routes_commands_and_addresses_are_not_paths() {
        let filter = AbsolutePathFilter::default();
        for path in [
            "/home/me/x",
            r"D:\work",
            "cd /Users/me && make",
            "file:///tmp/a",
        ] {
            assert!(filter.has_absolute_path(path), "{path}");
        }
        for other in [
            "/api/users",
            "/review:all now",
            "https://example.com/home/x",
            "src/tmp/a",
        ] {
            assert!(!filter.has_absolute_path(other), "{other}");
        }
    }
}
