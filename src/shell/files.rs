//! Which words of a command are files, and what it does to them.

use std::ops::RangeInclusive;
use std::path::Path;

use super::access::{Access, NamedFile};
use super::command::{Direction, SimpleCommand};
use super::patch::patched_files;

const SEARCHERS: [&str; 6] = ["grep", "egrep", "fgrep", "rg", "ag", "ack"];
/// Their words are no files, or none that they open.
const TAKE_NO_FILES: [&str; 9] = [
    "echo", "printf", "cd", "pushd", "export", "which", "agi-mcp", "test", "[",
];

impl SimpleCommand {
    pub fn files(&self) -> Vec<NamedFile> {
        let mut named = if self.is_wrapper {
            Vec::new()
        } else {
            self.files_in_args()
        };
        for redirection in &self.redirections {
            let access = match redirection.direction {
                Direction::Read => Access::Read(None),
                Direction::Overwrite => Access::Overwrite(self.output()),
                Direction::Append => Access::Insert(self.output()),
            };
            named.push(self.file(&redirection.path, access));
        }
        named
    }

    fn file(&self, path: &str, access: Access) -> NamedFile {
        NamedFile::new(self.folder.join(path), access)
    }

    fn each(&self, paths: &[&str], access: &Access) -> Vec<NamedFile> {
        paths
            .iter()
            .map(|path| self.file(path, access.clone()))
            .collect()
    }

    fn files_in_args(&self) -> Vec<NamedFile> {
        let args = self.operative_args();
        let (program, args) = match (self.program.as_str(), args.split_first()) {
            ("git", Some((&verb @ ("rm" | "mv"), rest))) if !rest.contains(&"--cached") => {
                (verb, rest)
            }
            (program, _) => (program, args.as_slice()),
        };
        match program {
            "rm" | "unlink" => self.each(&Args::split(args, &[]).operands, &Access::Remove),
            "truncate" => self.each(
                &Args::split(args, &["-s"]).operands,
                &Access::Overwrite(None),
            ),
            "cp" | "mv" => self.copied(&Args::split(args, &["-t"]), program == "mv"),
            "tee" => {
                let args = Args::split(args, &[]);
                let appends = args.has_option('a', "--append");
                let access = if appends {
                    Access::Insert(self.output())
                } else {
                    Access::Overwrite(self.output())
                };
                self.each(&args.operands, &access)
            }
            "sed" | "gsed" | "perl" => self.edited(args),
            "apply_patch" | "applypatch" => {
                let patch = self.input.as_deref().or(args.first().copied());
                let mut files = patched_files(patch.unwrap_or_default());
                for file in &mut files {
                    file.path = self.folder.join(&file.path);
                }
                files
            }
            "head" => {
                let args = Args::split(args, &["-n", "-c"]);
                let count = args.value_of("-n").and_then(|count| count.parse().ok());
                self.each(&args.operands, &Access::Read(count.map(|count| 1..=count)))
            }
            _ if SEARCHERS.contains(&program) || matches!(program, "awk" | "jq") => {
                let valued = [
                    "-e",
                    "-g",
                    "-t",
                    "-A",
                    "-B",
                    "-C",
                    "-m",
                    "--glob",
                    "--include",
                ];
                self.each(
                    Args::split(args, &valued).after_script(),
                    &Access::Read(None),
                )
            }
            _ if TAKE_NO_FILES.contains(&program) => Vec::new(),
            _ => self.each(&possible_paths(args), &Access::Read(None)),
        }
    }

    fn copied(&self, args: &Args, is_move: bool) -> Vec<NamedFile> {
        let (target, sources) = match (args.value_of("-t"), args.operands.split_last()) {
            (Some(target), _) => (target, args.operands.as_slice()),
            (None, Some((target, sources))) => (*target, sources),
            (None, None) => return Vec::new(),
        };
        let mut named = self.each(
            sources,
            &if is_move {
                Access::Remove
            } else {
                Access::Read(None)
            },
        );
        for source in sources {
            let name = Path::new(source).file_name().unwrap_or_default();
            named.push(self.file(target, Access::Receive(name.into())));
        }
        named
    }

    /// `sed` and `perl` change their files only with `-i`.
    fn edited(&self, args: &[&str]) -> Vec<NamedFile> {
        let args = Args::split(args, &["-e", "-pe", "-ne", "--expression"]);
        let scripts = args.scripts();
        let access = if args.has_option('i', "--in-place") {
            let inserted: Vec<&str> = scripts
                .iter()
                .flat_map(|script| inserted_by(script))
                .collect();
            Access::Insert(Some(inserted.join("\n").replace("\\n", "\n")))
        } else {
            Access::Read(scripts.first().and_then(|script| printed_lines(script)))
        };
        self.each(args.after_script(), &access)
    }
}

/// A command's arguments, told apart.
struct Args<'a> {
    options: Vec<&'a str>,
    /// Each option that takes a value, with that value.
    values: Vec<(&'a str, &'a str)>,
    operands: Vec<&'a str>,
}

impl<'a> Args<'a> {
    fn split(args: &[&'a str], valued_options: &[&str]) -> Self {
        let mut split = Self {
            options: Vec::new(),
            values: Vec::new(),
            operands: Vec::new(),
        };
        // macOS has an empty word after `sed -i`.
        let mut words = args.iter().copied().filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            if word == "--" {
                split.operands.extend(words.by_ref());
            } else if valued_options.contains(&word) {
                split.values.extend(words.next().map(|value| (word, value)));
            } else if word.starts_with('-') {
                split.options.push(word);
            } else {
                split.operands.push(word);
            }
        }
        split
    }

    fn has_option(&self, letter: char, long: &str) -> bool {
        self.options.iter().any(|option| {
            // What follows a dot is the suffix of a backup.
            let letters = option.split('.').next().unwrap_or_default();
            option.starts_with(long)
                || (!option.starts_with("--") && letters.len() <= 5 && letters.contains(letter))
        })
    }

    fn value_of(&self, option: &str) -> Option<&'a str> {
        self.values
            .iter()
            .find(|(name, _)| *name == option)
            .map(|(_, value)| *value)
    }

    /// Returns the values of `-e` and its kind.
    fn given_scripts(&self) -> Vec<&'a str> {
        let given = self
            .values
            .iter()
            .filter(|(name, _)| matches!(*name, "-e" | "-pe" | "-ne" | "--expression"));
        given.map(|(_, script)| *script).collect()
    }

    /// With no `-e`, the script or pattern is the first operand.
    fn scripts(&self) -> Vec<&'a str> {
        let given = self.given_scripts();
        if given.is_empty() {
            self.operands.iter().copied().take(1).collect()
        } else {
            given
        }
    }

    fn after_script(&self) -> &[&'a str] {
        let skipped = usize::from(self.given_scripts().is_empty());
        self.operands.get(skipped..).unwrap_or_default()
    }
}

/// Also takes the path of `--config=path` and of a test's name, as in `tests/a.py::test_b`.
fn possible_paths<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for arg in args {
        let word = match arg.split_once('=') {
            Some((_, value)) if arg.starts_with('-') => value,
            _ if arg.starts_with('-') => continue,
            _ => arg,
        };
        paths.extend(word.split("::").next());
    }
    paths
}

/// Reads the script `10,24p`.
fn printed_lines(script: &str) -> Option<RangeInclusive<usize>> {
    let range = script.strip_suffix('p')?;
    let (first, last) = range.split_once(',').unwrap_or((range, range));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// Returns the text that a script puts in: what `s` replaces with, or what follows `a`, `i` or `c`.
fn inserted_by(script: &str) -> Option<&str> {
    let script = match script.strip_prefix('/') {
        Some(pattern) => pattern.split_once('/')?.1,
        None => script
            .trim_start_matches(|letter: char| letter.is_ascii_digit() || ",$".contains(letter)),
    };
    let mut letters = script.trim_start().chars();
    match letters.next()? {
        's' => {
            let delimiter = letters.next()?;
            let mut previous = delimiter;
            let mut parts = letters.as_str().split(|letter| {
                let is_escaped = previous == '\\';
                previous = letter;
                letter == delimiter && !is_escaped
            });
            parts.nth(1)
        }
        'a' | 'i' | 'c' => Some(letters.as_str().trim_start_matches(['\\', ' ', '\n'])),
        _ => None,
    }
}
