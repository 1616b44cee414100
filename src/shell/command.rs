//! One program with its arguments.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct SimpleCommand {
    /// Its base name. It is empty for a redirection that stands alone.
    pub program: String,
    /// Without their quotes. Variables and substitutions stay as they were typed.
    pub args: Vec<String>,
    /// Where earlier `cd` commands have led, from the folder that the line starts in.
    pub folder: PathBuf,
    pub redirections: Vec<Redirection>,
    /// Its input, where the line spells that out: a here-document, or what `echo` pipes to it.
    pub input: Option<String>,
    /// Whether it only runs the command that follows it in the list, as `sudo` does.
    pub is_wrapper: bool,
}

#[derive(Clone, Debug)]
pub struct Redirection {
    pub path: String,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Read,
    Overwrite,
    Append,
}

/// Programs that only show what files hold, or pass text along.
const READERS: [&str; 28] = [
    "ack", "ag", "agi-mcp", "awk", "bat", "cat", "column", "cut", "diff", "egrep", "fd", "fgrep",
    "find", "grep", "head", "jq", "less", "ls", "more", "nl", "rg", "sed", "sort", "tac", "tail",
    "tr", "uniq", "wc",
];
/// Commands that stand between the others in a line, and do none of its work.
const BUILT_INS: [&str; 10] = [
    "", "[", "cd", "echo", "export", "printf", "pwd", "test", "true", "which",
];
const READING_GIT_COMMANDS: [&str; 6] = ["blame", "cat-file", "diff", "grep", "log", "show"];
/// Options of `git` and `gh` whose value is prose.
const PROSE_OPTIONS: [&str; 8] = [
    "-m",
    "-am",
    "--message",
    "--grep",
    "--title",
    "--body",
    "-S",
    "--author",
];

impl SimpleCommand {
    pub(super) fn new(words: &[String], folder: PathBuf) -> Self {
        let name = words.first().map_or("", String::as_str);
        let base_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        Self {
            program: base_name
                .trim_end_matches(".exe")
                .trim_end_matches(".cmd")
                .into(),
            args: words.get(1..).unwrap_or_default().into(),
            folder,
            ..Self::default()
        }
    }

    /// Returns its arguments, but for those that are only prose, such as a commit's message.
    pub fn operative_args(&self) -> Vec<&str> {
        let takes_prose = matches!(self.program.as_str(), "git" | "gh");
        let mut args = Vec::new();
        let mut is_prose = false;
        for arg in &self.args {
            if !is_prose {
                args.push(arg.as_str());
            }
            is_prose = !is_prose && takes_prose && PROSE_OPTIONS.contains(&arg.as_str());
        }
        args
    }

    /// Returns whether what it prints is only quoted from elsewhere, so that an error in it has
    /// not just happened.
    pub fn is_reader(&self) -> bool {
        let is_reading_git = self.program == "git"
            && self
                .args
                .iter()
                .take(4)
                .any(|arg| READING_GIT_COMMANDS.contains(&arg.as_str()));
        is_reading_git || READERS.contains(&self.program.as_str())
    }

    /// Returns whether it builds, tests or changes something, as opposed to looking around.
    pub fn does_work(&self) -> bool {
        !(self.is_wrapper || self.is_reader() || BUILT_INS.contains(&self.program.as_str()))
    }

    /// Returns what it prints, where the line spells that out.
    pub(super) fn output(&self) -> Option<String> {
        let words = self.args.iter().map(String::as_str);
        let words: Vec<&str> = words
            .skip_while(|word| matches!(*word, "-e" | "-n" | "-ne" | "-en"))
            .collect();
        match self.program.as_str() {
            "echo" => Some(words.join(" ").replace("\\n", "\n")),
            "printf" => Some(words.join("\n").replace("\\n", "\n")),
            "cat" | "tee" => self.input.clone(),
            _ => None,
        }
    }
}
