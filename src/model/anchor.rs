//! One item of an entry's `files`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use super::{Error, LinkPolicy, RepoPath, Result, excerpt};

/// A file or folder, or some lines of a file. It is written `path` or `path:10-24`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub path: String,
    /// Counted from 1.
    pub lines: Option<RangeInclusive<usize>>,
}

impl Anchor {
    /// Splits `text` into a path and lines, and checks neither.
    pub fn parse(text: &str) -> Self {
        let text = text.trim().replace('\\', "/");
        if let Some((path, suffix)) = text.rsplit_once(':')
            && let Some(lines) = parse_lines(suffix)
        {
            return Self::new(path, Some(lines));
        }
        Self::new(&text, None)
    }

    fn new(path: &str, lines: Option<RangeInclusive<usize>>) -> Self {
        let path = path.trim_start_matches("./").trim_end_matches('/').into();
        Self { path, lines }
    }

    /// Parses an argument into the form that is stored, with a path relative to the project.
    /// Fails if the path is outside the project, or the lines are no range.
    pub fn resolve(root: &Path, text: &str) -> Result<Self> {
        let Self { path, lines } = Self::parse(text);
        let path = match RepoPath::resolve(root, Path::new(&path), LinkPolicy::Ignore) {
            Ok(path) if !path.is_root() => path.to_string(),
            _ => return Err(Self::invalid(text, "must be a path within the project")),
        };
        if let Some(lines) = &lines
            && (*lines.start() == 0 || lines.is_empty())
        {
            return Err(Self::invalid(
                text,
                "must give its lines as first-last, counted from 1",
            ));
        }
        Ok(Self { path, lines })
    }

    /// Returns the error for one item of the `files` argument.
    pub fn invalid(text: &str, why: &str) -> Error {
        Error::invalid(format!("`{}` in files {why}.", excerpt(text, 80)))
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lines {
            Some(lines) if lines.start() == lines.end() => {
                write!(f, "{}:{}", self.path, lines.start())
            }
            Some(lines) => write!(f, "{}:{}-{}", self.path, lines.start(), lines.end()),
            None => f.write_str(&self.path),
        }
    }
}

/// Reads `10-24` or `10`.
fn parse_lines(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn an_absolute_path_through_a_link_to_the_project_is_inside_it() {
        let temp = tempfile::tempdir().unwrap();
        let base = temp.path().canonicalize().unwrap();
        let root = base.join("project");
        std::fs::create_dir(&root).unwrap();
        std::os::unix::fs::symlink(&root, base.join("alias")).unwrap();
        let within = |path: &str| Anchor::resolve(&root, &format!("{}/{path}", base.display()));

        assert_eq!(
            within("alias/src/a.rs:3-4").unwrap().to_string(),
            "src/a.rs:3-4"
        );
        for refused in ["alias", "alias/../a.rs", "other/a.rs"] {
            assert!(within(refused).is_err(), "{refused}");
        }
    }
}
