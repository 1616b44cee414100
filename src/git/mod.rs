//! Questions to the `git` command. Without git, or outside a repository, each has no answer.

mod bounded;
mod log;
mod merging;
mod objects;
mod settings;
mod trees;
mod worktree;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use log::{FileChange, Person};
pub use merging::Stages;
pub use objects::Objects;

/// Git as seen from one folder. Paths in questions and answers are relative to that folder.
pub struct Git<'a> {
    folder: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a Path) -> Self {
        Self { folder }
    }

    /// The top of the checkout that holds this folder.
    fn checkout(&self) -> Option<&'a Path> {
        self.folder
            .ancestors()
            .find(|folder| folder.join(".git").exists())
    }

    /// The index file of the checkout that holds this folder. It costs no process to find.
    pub fn index_file(&self) -> Option<PathBuf> {
        let checkout = self.checkout()?;
        let dot_git = checkout.join(".git");
        // In a linked worktree or a submodule, `.git` is a file that names the real folder.
        let link = std::fs::read_to_string(&dot_git).ok();
        let linked = link
            .as_deref()
            .and_then(|text| text.strip_prefix("gitdir:"));
        Some(
            linked
                .map_or(dot_git, |path| checkout.join(path.trim()))
                .join("index"),
        )
    }

    pub fn tracks(&self, path: &str) -> Option<bool> {
        self.output(&["ls-files", "--", path])
            .map(|listed| !listed.is_empty())
    }

    /// A file as it is in a commit or tree.
    pub fn file_at(&self, revision: &str, path: &str) -> Option<Vec<u8>> {
        self.output(&[
            "cat-file",
            "blob",
            "--end-of-options",
            &format!("{revision}:./{path}"),
        ])
    }

    fn text(&self, args: &[&str]) -> Option<String> {
        self.output(args)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        // Reading leaves no trace, so git may not refresh its index. A folder that came as an
        // archive brings its own .git/config, whose file-system monitor is a command.
        command.args([
            "--no-optional-locks",
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
        ]);
        // So is the way to its remote, from which a partial clone would fetch what it lacks.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        command.env_remove(crate::model::TOKEN_VARIABLE);
        command
            .args(args)
            .current_dir(self.folder)
            .stdin(Stdio::null());
        command
    }

    /// What a command printed, if it succeeded.
    fn output(&self, args: &[&str]) -> Option<Vec<u8>> {
        let output = self.command(args).output().ok()?;
        output.status.success().then_some(output.stdout)
    }
}
