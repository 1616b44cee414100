//! What ignore files and attributes say of a path.

use super::Git;
use super::failure::GitFailure;

/// A cloned repository chooses the size, and each conflict has three markers.
const MAX_MARKER_SIZE: usize = 1_000;

/// A line of an ignore file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct IgnoreRule {
    /// From the top of the checkout, or absolute.
    pub file: String,
    pub line: usize,
    pub pattern: String,
}

pub struct IgnoredPath {
    pub path: String,
    pub rule: IgnoreRule,
}

impl Git<'_> {
    /// Returns those of `paths` that a rule ignores. They need not exist, and may be tracked.
    pub fn ignored_paths(&self, paths: &[String]) -> Result<Vec<IgnoredPath>, GitFailure> {
        // This command refuses literal paths. After `./`, no colon is special either.
        let args = [
            "--no-literal-pathspecs",
            "check-ignore",
            "--no-index",
            "--verbose",
            "-z",
            "--stdin",
        ];
        let requests: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let output = self.run_with_input(&args, requests.as_bytes())?;
        // It exits 1 if none is ignored.
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(GitFailure::of(&output));
        }
        let listed = String::from_utf8_lossy(&output.stdout);
        let fields: Vec<&str> = listed.split('\0').collect();
        let mut ignored = Vec::new();
        for &[file, line, pattern, path] in fields.as_chunks().0 {
            if pattern.starts_with('!') {
                continue;
            }
            ignored.push(IgnoredPath {
                path: path.strip_prefix("./").unwrap_or(path).into(),
                rule: IgnoreRule {
                    file: file.into(),
                    line: line.parse().unwrap_or(1),
                    pattern: pattern.into(),
                },
            });
        }
        Ok(ignored)
    }

    /// Returns the file's `conflict-marker-size`, if it has one within the limit.
    pub fn marker_size(&self, path: &str) -> Option<usize> {
        let answer = self.text(&["check-attr", "-z", "conflict-marker-size", "--", path])?;
        // The path, the attribute, and its value.
        let size = answer.split('\0').nth(2)?.parse().ok()?;
        (1..=MAX_MARKER_SIZE).contains(&size).then_some(size)
    }
}
