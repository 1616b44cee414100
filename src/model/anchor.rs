//! One item of an entry's `files`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use super::{Error, Glob, LinkPolicy, RepoPath, Result, excerpt};

/// A file, a folder, a glob, or a part of a file: `path:10-24` or `path#symbol`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub path: String,
    /// Counted from 1.
    pub lines: Option<RangeInclusive<usize>>,
    /// As it was typed: `connect`, `Pool.connect` or `Pool::connect`.
    pub symbol: Option<String>,
}

impl Anchor {
    /// Splits `text` into a path and a part, and checks neither.
    pub fn parse(text: &str) -> Self {
        let text = text.trim().replace('\\', "/");
        if let Some((path, lines)) = split_lines(&text) {
            return Self {
                lines: Some(lines),
                ..Self::whole(path)
            };
        }
        if let Some((path, symbol)) = split_symbol(&text) {
            return Self {
                symbol: Some(symbol.into()),
                ..Self::whole(path)
            };
        }
        Self::whole(&text)
    }

    pub fn whole(path: &str) -> Self {
        Self {
            path: path.trim_start_matches("./").trim_end_matches('/').into(),
            lines: None,
            symbol: None,
        }
    }

    /// Returns whether it is some lines or a symbol, and not all of a file.
    pub fn is_part(&self) -> bool {
        self.lines.is_some() || self.symbol.is_some()
    }

    pub fn glob(&self) -> Option<Glob<'_>> {
        Glob::new(&self.path)
    }

    /// Returns whether `path`, from the project's root, is this file or one of these.
    pub fn covers(&self, path: &str) -> bool {
        Path::new(path).starts_with(&self.path)
            || self.glob().is_some_and(|glob| glob.matches(path))
    }

    /// Parses an argument into the form that is stored, with a path relative to the project.
    /// Fails if the path is outside the project, or the lines are no range.
    pub fn resolve(root: &Path, text: &str) -> Result<Self> {
        let Self {
            path,
            lines,
            symbol,
        } = Self::parse(text);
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
        if let Some(glob) = Glob::new(&path)
            && let Some(problem) = glob.problem()
        {
            return Err(Self::invalid(text, &format!("is no valid glob: {problem}")));
        }
        Ok(Self {
            path,
            lines,
            symbol,
        })
    }

    /// Returns the error for one item of the `files` argument.
    pub fn invalid(text: &str, why: &str) -> Error {
        Error::invalid(format!("`{}` in files {why}.", excerpt(text, 80)))
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(symbol) = &self.symbol {
            return write!(f, "{}#{symbol}", self.path);
        }
        match &self.lines {
            Some(lines) if lines.start() == lines.end() => {
                write!(f, "{}:{}", self.path, lines.start())
            }
            Some(lines) => write!(f, "{}:{}-{}", self.path, lines.start(), lines.end()),
            None => f.write_str(&self.path),
        }
    }
}

/// Reads lines as editors, compilers and code hosts spell them.
fn split_lines(text: &str) -> Option<(&str, RangeInclusive<usize>)> {
    // `path#L10-L24`, `path#L10C2-L24C9`, `path#10-24` and `path#lines-10:24`
    if let Some((path, fragment)) = text.rsplit_once('#')
        && (has_extension(path) || fragment.starts_with(['L', 'l']))
        && let Some(lines) = parse_lines(&fragment.replace(':', "-"))
    {
        return Some((path.trim_end_matches("?plain=1"), lines));
    }
    // `path (lines 10-24)`, and `path(10,5)` with a column
    if let Some((path, note)) = text
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        && has_extension(path)
        && let Some(lines) = parse_lines(note.split(',').next()?)
    {
        return Some((path.trim_end(), lines));
    }
    // `path, line 10` and `path lines 10-24`
    if let Some((path, numbers)) = text.rsplit_once(" line")
        && has_extension(path)
        && let Some(lines) = parse_lines(numbers.trim_start_matches('s'))
    {
        return Some((path.trim_end_matches([',', ' ']), lines));
    }
    // `path:10-24`, `path:L10`, and `path:10:5` with a column
    let (path, suffix) = text.rsplit_once(':')?;
    let lines = parse_lines(suffix)?;
    if let Some((file, line)) = path.rsplit_once(':')
        && has_extension(file)
        && let Some(lines) = parse_lines(line)
    {
        return Some((file, lines));
    }
    Some((path, lines))
}

/// Reads `10`, or a range such as `10-24`, `L10-L24`, `10..24` or `lines 10–24`.
fn parse_lines(text: &str) -> Option<RangeInclusive<usize>> {
    let text = text.to_lowercase().replace('–', "-").replace("..", "-");
    let range = text
        .trim()
        .trim_start_matches("lines")
        .trim_start_matches("line")
        .trim_start_matches('-');
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let number = |end: &str| {
        let end = end.trim().trim_start_matches('l');
        let line = match end.split_once('c') {
            Some((line, column)) if column.parse::<usize>().is_ok() => line,
            _ => end,
        };
        line.parse().ok()
    };
    Some(number(first)?..=number(last)?)
}

/// A `#` may also stand in a name, as in `C#/Main.cs` or `notes/#12.md`.
fn split_symbol(text: &str) -> Option<(&str, &str)> {
    let (path, symbol) = text.split_once('#')?;
    let is_name = |letter: char| letter.is_alphanumeric() || "_$#.:".contains(letter);
    (has_extension(path) && !symbol.is_empty() && symbol.chars().all(is_name))
        .then_some((path, symbol))
}

fn has_extension(path: &str) -> bool {
    !path.ends_with('/') && Path::new(path).extension().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_editors_and_hosts_spell_them() {
        for (typed, expected) in [
            ("src/db.rs#L1-L2", "src/db.rs:1-2"),
            ("src/db.rs#L7", "src/db.rs:7"),
            ("src/db.rs#L1C4-L2C9", "src/db.rs:1-2"),
            ("src/db.rs#1-2", "src/db.rs:1-2"),
            ("src/db.rs#lines-1:2", "src/db.rs:1-2"),
            ("Makefile#L3", "Makefile:3"),
            ("a.md?plain=1#L3", "a.md:3"),
            ("src/db.rs:L1-L2", "src/db.rs:1-2"),
            ("src/db.rs:1–2", "src/db.rs:1-2"),
            ("src/db.rs:1..2", "src/db.rs:1-2"),
            ("src/db.rs:10:5", "src/db.rs:10"),
            ("src\\Db.cs(10,5)", "src/Db.cs:10"),
            ("src/db.rs (lines 1-2)", "src/db.rs:1-2"),
            ("src/db.py, line 3", "src/db.py:3"),
            ("src/db.rs lines 1-2", "src/db.rs:1-2"),
        ] {
            assert_eq!(Anchor::parse(typed).to_string(), expected);
        }
        for path in [
            "C#/Main.cs",
            "notes/#12.md",
            "copy (2)",
            "issues/#12",
            "app/(shop)",
        ] {
            assert_eq!(Anchor::parse(path), Anchor::whole(path));
        }
        assert_eq!(Anchor::parse("a.rs#Pool::new").symbol.unwrap(), "Pool::new");
    }

    #[cfg(unix)]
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
