//! One item of an entry's `commands`, such as `git push --force`.

use crate::shell::{self, SimpleCommand};

const MAX_CHARS: usize = 500;
/// These take `-r -f` for `-rf`. For others, such as `go` and `find`, `-run` is one option.
const JOIN_SHORT_OPTIONS: [&str; 16] = [
    "chmod", "chown", "cp", "curl", "docker", "git", "grep", "ln", "ls", "mkdir", "mv", "pip",
    "rm", "rsync", "sed", "tar",
];

pub struct CommandTrigger {
    pub program: String,
    words: Vec<String>,
}

impl CommandTrigger {
    /// Fails, with the reason, on anything but one program and some of its words.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.chars().count() > MAX_CHARS {
            return Err(format!("is longer than {MAX_CHARS} characters"));
        }
        let text = text.trim().trim_start_matches("$ ").trim_matches('`');
        // Most need no parser, and a hook reads them at every tool call.
        if text
            .chars()
            .all(|letter| letter.is_alphanumeric() || " -_.".contains(letter))
        {
            let mut words = text.split_whitespace().map(String::from);
            let program = words.next().ok_or("is empty")?;
            return Ok(Self {
                program,
                words: words.collect(),
            });
        }
        let commands = shell::parse(text).map_err(|problem| problem.to_string())?;
        let own = commands
            .iter()
            .filter(|command| !command.is_wrapper)
            .count();
        match commands.into_iter().next() {
            Some(first) if own == 1 && !first.program.is_empty() => Ok(Self {
                program: first.program,
                words: first.args,
            }),
            _ => Err("is not one command, such as `npm install`".into()),
        }
    }

    /// Returns whether `text` is a trigger that one of the commands matches.
    pub fn is_run(text: &str, commands: &[SimpleCommand]) -> bool {
        Self::parse(text)
            .is_ok_and(|trigger| commands.iter().any(|command| trigger.matches(command)))
    }

    /// Returns whether it is this program, and has the other words in any position.
    pub fn matches(&self, command: &SimpleCommand) -> bool {
        if command.program != self.program {
            return false;
        }
        let args = command.operative_args();
        self.words.iter().all(|word| {
            args.iter().any(|arg| is_same_word(word, arg)) || self.has_short_options(word, &args)
        })
    }

    /// Returns how many words it has. More make it more specific.
    pub fn word_count(&self) -> usize {
        1 + self.words.len()
    }

    fn has_short_options(&self, word: &str, args: &[&str]) -> bool {
        let Some(wanted) = short_options(word) else {
            return false;
        };
        let given: String = args.iter().filter_map(|arg| short_options(arg)).collect();
        JOIN_SHORT_OPTIONS.contains(&self.program.as_str())
            && wanted.chars().all(|letter| given.contains(letter))
    }
}

/// An option counts with any value, and a path with or without `./` and a last `/`.
fn is_same_word(word: &str, arg: &str) -> bool {
    fn plain(word: &str) -> &str {
        word.trim_start_matches("./").trim_end_matches('/')
    }
    let has_value =
        word.starts_with("--") && arg.split_once('=').is_some_and(|(name, _)| name == word);
    word == arg || has_value || (!plain(word).is_empty() && plain(word) == plain(arg))
}

/// Returns the letters of `-rf`.
fn short_options(word: &str) -> Option<&str> {
    let letters = word.strip_prefix('-')?;
    let is_cluster =
        (1..=5).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_cluster.then_some(letters)
}
