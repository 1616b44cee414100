//! Questions to the `git` command. Without git, or outside a repository, each has no answer.

mod bounded;
mod config_file;
mod environment;
mod failure;
mod file_log;
mod index_entries;
mod index_file;
mod log;
mod merging;
mod moves;
mod objects;
mod patches;
mod path_rules;
mod repo_paths;
mod settings;
mod skipped;
mod tracked;
mod trees;
mod worktree;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub use failure::GitFailure;
pub use file_log::Commit;
pub use index_entries::{TrackedAs, TrackedFile};
pub use log::{FileChange, Person, Tips};
pub use merging::Stages;
pub use objects::Objects;
pub use patches::{PatchDetail, PatchedFile};
pub use path_rules::{IgnoreRule, IgnoredPath};
pub use repo_paths::{Membership, RepoPaths};
pub use skipped::SkippedPaths;
pub use worktree::Uncommitted;

/// Git as seen from one folder. Paths in questions and answers are relative to that folder.
pub struct Git<'a> {
    folder: &'a Path,
    /// When the commands that are bounded in time must end at the latest.
    deadline: Option<Instant>,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a Path) -> Self {
        Self {
            folder,
            deadline: None,
        }
    }

    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// Returns the top of the checkout that holds this folder.
    fn checkout(&self) -> Option<&'a Path> {
        self.folder
            .ancestors()
            .find(|folder| folder.join(".git").exists())
    }

    /// Returns the index file of the checkout that holds this folder, without running git.
    pub fn index_file(&self) -> Option<PathBuf> {
        Some(RepoPaths::find(self.folder)?.index_file())
    }

    /// Returns whether git tracks `path`, or any file below it.
    pub fn tracks(&self, path: &str) -> Option<bool> {
        let listed = self.output(&["ls-files", "--", path])?;
        Some(!listed.is_empty())
    }

    /// Returns a file as it is in a commit or tree.
    pub fn file_at(&self, revision: &str, path: &str) -> Option<Vec<u8>> {
        let name = format!("{revision}:./{path}");
        self.output(&["cat-file", "blob", "--end-of-options", &name])
    }

    /// Builds a git command that leaves no trace, and runs nothing that the repository names.
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        // Without this, reading would refresh the index.
        command.arg("--no-optional-locks");
        command.arg("--literal-pathspecs");
        // A folder that came as an archive brings its own .git/config, whose file-system monitor
        // is a command.
        command.args(["-c", "core.fsmonitor=false"]);
        // So is the way to its remote, from which a partial clone would fetch what it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1");
        command.env("GIT_ALLOW_PROTOCOL", "none");
        command.env_remove(crate::model::TOKEN_VARIABLE);
        self.adapt_environment(&mut command);
        command
            .args(args)
            .current_dir(self.folder)
            .stdin(Stdio::null());
        command
    }

    /// Like [`Self::try_output`], for a caller that needs no reason.
    fn output(&self, args: &[&str]) -> Option<Vec<u8>> {
        self.try_output(args).ok()
    }

    /// Like [`Self::output`], as text.
    fn text(&self, args: &[&str]) -> Option<String> {
        let bytes = self.output(args)?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
