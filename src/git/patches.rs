//! The lines that commits add and remove, a file at a time, as git streams them.

use std::io::{self, BufRead, BufReader};
use std::process::Stdio;

use super::{Git, GitFailure};

/// No setting of the repository may change the format, or name a program to run.
const FORMAT: [&str; 11] = [
    "--raw",
    "--relative",
    "--find-renames",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules",
    "--submodule=short",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--inter-hunk-context=0",
];
const COMMIT_MARK: &str = "commit";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatchDetail {
    Paths,
    Lines,
}

/// A changed file comes once with no lines, and again with them if it has any.
#[derive(Default)]
pub struct PatchedFile {
    pub path: String,
    /// Each with its number in the new version.
    pub added: Vec<(usize, String)>,
    pub removed: Vec<String>,
}

impl Git<'_> {
    /// Visits each file of the last `limit` commits that are no merges, with the commit's number.
    /// Returns how many commits there were.
    pub fn each_recent_patch(
        &self,
        limit: usize,
        detail: PatchDetail,
        visit: impl FnMut(usize, PatchedFile),
    ) -> Result<usize, GitFailure> {
        let (limit, format) = (
            format!("--max-count={limit}"),
            format!("--format=tformat:{COMMIT_MARK}"),
        );
        let command = [
            "log",
            "--no-merges",
            "--no-show-signature",
            "--root",
            &limit,
            &format,
        ];
        self.stream_patches(&command, &["HEAD"], detail, visit)
    }

    /// Visits each file that differs between two commits, or one commit and the working tree.
    pub fn each_patch_between(
        &self,
        from: &str,
        to: Option<&str>,
        mut visit: impl FnMut(PatchedFile),
    ) -> Result<(), GitFailure> {
        let commits: Vec<&str> = [from].into_iter().chain(to).collect();
        self.stream_patches(&["diff"], &commits, PatchDetail::Lines, |_, file| {
            visit(file);
        })?;
        Ok(())
    }

    /// Returns the files that git neither tracks nor ignores.
    pub fn untracked_paths(&self) -> Result<Vec<String>, GitFailure> {
        let listed = self.try_output(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(String::from)
            .collect())
    }

    fn stream_patches(
        &self,
        command: &[&str],
        commits: &[&str],
        detail: PatchDetail,
        visit: impl FnMut(usize, PatchedFile),
    ) -> Result<usize, GitFailure> {
        // A larger file counts as binary, and has no lines.
        let mut args = vec![
            "-c",
            "core.quotePath=false",
            "-c",
            "core.bigFileThreshold=4m",
        ];
        args.extend(command.iter().chain(&FORMAT));
        if detail == PatchDetail::Lines {
            args.push("--unified=0");
        }
        args.extend(commits.iter().chain(&["--"]));
        let mut git = self.command(&args);
        git.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn().map_err(GitFailure::NotRun)?;
        let read = child
            .stdout
            .take()
            .map(|output| read_patches(BufReader::new(output), visit));
        let status = child.wait().map_err(GitFailure::NotRun)?;
        match read {
            Some(count) if status.success() => count.map_err(GitFailure::NotRun),
            _ => Err(GitFailure::Refused(format!(
                "`git {}` ended with {status}",
                command[0]
            ))),
        }
    }
}

fn read_patches(
    output: impl BufRead,
    mut visit: impl FnMut(usize, PatchedFile),
) -> io::Result<usize> {
    let mut commit = 0;
    let mut file = PatchedFile::default();
    // The number of the next line. It is `None` in a file's header, which has `+++` and `---`.
    let mut next_line: Option<usize> = None;
    for line in output.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_end_matches('\r');
        if line == COMMIT_MARK || line.starts_with("diff --git ") {
            if next_line.take().is_some() {
                visit(commit, std::mem::take(&mut file));
            }
            commit += usize::from(line == COMMIT_MARK);
        } else if let Some(ranges) = line.strip_prefix("@@ ") {
            let start = ranges
                .split('+')
                .nth(1)
                .and_then(|range| range.split([',', ' ']).next());
            next_line = Some(start.and_then(|start| start.parse().ok()).unwrap_or(1));
        } else if let Some(number) = &mut next_line {
            match line.split_at_checked(1) {
                Some(("+", text)) => file.added.push((*number, text.into())),
                Some(("-", text)) => file.removed.push(text.into()),
                _ => {}
            }
            *number += usize::from(line.starts_with(['+', ' ']));
        } else if let Some(name) = line.strip_prefix("+++ ") {
            let name = unquoted(name.trim_end_matches('\t'));
            file.path = name.strip_prefix("b/").unwrap_or_default().into();
        } else if line.starts_with(':') {
            for name in line.split('\t').skip(1) {
                visit(
                    commit,
                    PatchedFile {
                        path: unquoted(name),
                        ..PatchedFile::default()
                    },
                );
            }
        }
    }
    if next_line.is_some() {
        visit(commit, file);
    }
    Ok(commit)
}

/// Git quotes a name with a tab, a line end, `"` or `\` in it, and escapes those as JSON does.
fn unquoted(name: &str) -> String {
    serde_json::from_str(name).unwrap_or_else(|_| name.into())
}
