//! Questions about the files in commits, the index and the working tree.
//!
//! `git diff` and `git status` would run the repository's filters on the files that they compare.
//! Nothing here does.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use super::Git;
use crate::model::{Error, Result};

pub struct TreeFile {
    pub object: String,
    /// False for a symbolic link or a submodule.
    pub is_regular: bool,
}

impl Git<'_> {
    /// Fails with the reason why git has nothing to say of this folder.
    pub fn require_repository(&self) -> Result<()> {
        let asked = self.command(&["rev-parse", "--is-inside-work-tree"]).output();
        let answer = asked.map_err(|cause| {
            Error::not_found(format!("Could not run git: {cause}. Install it, or put it on PATH."))
        })?;
        if answer.status.success() {
            return Ok(());
        }
        let folder = self.folder.display();
        Err(Error::invalid(match self.index_file() {
            None => format!("{folder} is in no git repository. `git init` starts one."),
            Some(_) => {
                format!("Git refuses {folder}: {}", String::from_utf8_lossy(&answer.stderr).trim())
            }
        }))
    }

    /// The full name of the commit that `revision` means.
    pub fn commit_named(&self, revision: &str) -> Option<String> {
        let verify = |name: &str| {
            let found = self.text(&["rev-parse", "--verify", "-q", "--end-of-options", name])?;
            Some(found.trim().to_owned()).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))
        };
        // In two steps, as a suffix would become part of the pattern in `:/text`.
        verify(&format!("{}^{{commit}}", verify(revision)?))
    }

    /// Takes full names.
    pub fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        self.text(&["merge-base", one, other]).map(|found| found.trim().into())
    }

    pub fn files_in_commit(
        &self,
        commit: &str,
        folder: &str,
    ) -> Option<BTreeMap<String, TreeFile>> {
        let listed = self.listing(&["ls-tree", "-r", "-z", commit, "--", folder])?;
        let files = listed.iter().filter_map(|line| {
            let (facts, path) = line.split_once('\t')?;
            let object = facts.rsplit(' ').next()?.into();
            Some((path.into(), TreeFile { object, is_regular: facts.starts_with("100") }))
        });
        Some(files.collect())
    }

    pub fn tracked_files(&self, folder: &str) -> Option<Vec<String>> {
        self.listing(&["ls-files", "-z", "--", folder])
    }

    /// Tracked or not, and whether or not they are still there.
    pub fn unignored_files(&self, folder: &str) -> Option<Vec<String>> {
        self.listing(&[
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            folder,
        ])
    }

    /// The tracked files that git does not expect to find, as in a sparse checkout.
    pub fn skipped_files(&self, folder: &str) -> Vec<String> {
        let tagged = self.listing(&["ls-files", "-z", "-t", "--", folder]).unwrap_or_default();
        tagged.iter().filter_map(|line| Some(line.strip_prefix("S ")?.into())).collect()
    }

    fn listing(&self, args: &[&str]) -> Option<Vec<String>> {
        let mut lines = Vec::from_iter(self.text(args)?.split_terminator('\0').map(String::from));
        // A file in conflict is listed once for each side.
        lines.dedup();
        Some(lines)
    }

    /// The names that regular files would have as objects, byte for byte. It stores nothing.
    pub fn object_names(&self, files: &[impl AsRef<Path>]) -> Option<Vec<String>> {
        let mut asked = Vec::new();
        for file in files {
            asked.push(b'"');
            for byte in file.as_ref().as_os_str().as_encoded_bytes() {
                match byte {
                    b'"' | b'\\' | ..b' ' => write!(asked, "\\{byte:03o}").ok()?,
                    _ => asked.push(*byte),
                }
            }
            asked.extend(b"\"\n");
        }
        let mut child = self.piped(&["hash-object", "--no-filters", "--stdin-paths"]).ok()?;
        let mut input = child.stdin.take()?;
        let output = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(&asked));
            child.wait_with_output().ok()
        })?;
        let names =
            Vec::from_iter(String::from_utf8(output.stdout).ok()?.lines().map(String::from));
        (names.len() == files.len()).then_some(names)
    }

    pub fn objects(&self) -> io::Result<Objects> {
        let mut child = self.piped(&["cat-file", "--batch"])?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Objects { child, answers })
    }

    fn piped(&self, args: &[&str]) -> io::Result<Child> {
        self.command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }
}

/// Reads any number of objects through one process.
pub struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    /// At most the first `limit` bytes, or `None` if the repository lacks the object.
    pub fn read(&mut self, object: &str, limit: u64) -> Option<Vec<u8>> {
        self.child.stdin.as_mut()?.write_all(format!("{object}\n").as_bytes()).ok()?;
        let mut header = String::new();
        self.answers.read_line(&mut header).ok()?;
        let size: u64 = header.split_whitespace().nth(2)?.parse().ok()?;
        let (mut bytes, mut whole) = (Vec::new(), self.answers.by_ref().take(size + 1));
        whole.by_ref().take(size.min(limit)).read_to_end(&mut bytes).ok()?;
        io::copy(&mut whole, &mut io::sink()).ok()?;
        (whole.limit() == 0).then_some(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
