//! Many objects through one process: their names, and what they hold.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use super::Git;

const CAT_FILE_BATCH: [&str; 2] = ["cat-file", "--batch=%(objecttype) %(objectsize)"];

impl Git<'_> {
    /// Returns the content of each object or `revision:./path`, in order and in bounded time. It is
    /// `None` for what is no file, and for the last ones when they are too much together.
    pub fn blobs(&self, names: &[String]) -> Vec<Option<Vec<u8>>> {
        let requests = names.iter().map(|name| request_line(name)).collect();
        let output = self
            .bounded_batch(&CAT_FILE_BATCH, requests)
            .unwrap_or_default();
        let mut unread = output.as_slice();
        let mut blobs = Vec::new();
        for _ in names {
            blobs.push(read_blob(&mut unread, u64::MAX));
        }
        blobs
    }

    /// Starts a process that reads objects one at a time, with no bound on time or total size.
    pub fn objects(&self) -> io::Result<Objects> {
        let mut child = self.spawn_piped(&CAT_FILE_BATCH)?;
        let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Objects {
            child,
            answers: BufReader::new(stdout),
        })
    }

    /// Returns the id of the object that each of `names` stands for, if any.
    pub(super) fn object_ids(&self, names: &[String]) -> Option<Vec<Option<String>>> {
        let requests = names.iter().map(|name| request_line(name)).collect();
        let output = self.bounded_batch(&["cat-file", "--batch-check=%(objectname)"], requests)?;
        let mut ids = Vec::new();
        for line in String::from_utf8_lossy(&output).lines() {
            // The other answers are `NAME missing` and the like.
            let is_id = !line.contains(' ');
            ids.push(is_id.then(|| line.to_owned()));
        }
        Some(ids)
    }

    /// Returns the ids that regular files would have as objects, byte for byte. It stores nothing.
    pub fn object_names(&self, files: &[impl AsRef<Path>]) -> Option<Vec<String>> {
        let requests: Vec<u8> = files
            .iter()
            .flat_map(|file| quoted_line(file.as_ref()))
            .collect();
        let args = ["hash-object", "--no-filters", "--stdin-paths"];
        let output = self.run_with_input(&args, &requests).ok()?;
        let listed = String::from_utf8(output.stdout).ok()?;
        let ids: Vec<_> = listed.lines().map(String::from).collect();
        (ids.len() == files.len()).then_some(ids)
    }

    fn spawn_piped(&self, args: &[&str]) -> io::Result<Child> {
        self.command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }
}

/// A running `git cat-file --batch`, which is killed on drop.
pub struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    /// Returns at most the first `limit` bytes, or `None` if the repository has no such file.
    pub fn read(&mut self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let stdin = self.child.stdin.as_mut()?;
        stdin.write_all(request_line(name).as_bytes()).ok()?;
        read_blob(&mut self.answers, limit)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Returns the line that asks `cat-file` for `name`. A name with a line end in it would get two
/// answers, so it is asked as one that names nothing.
fn request_line(name: &str) -> String {
    if name.contains('\n') {
        "\n".into()
    } else {
        format!("{name}\n")
    }
}

/// Returns `path` as a line in git's C-style quoting, which can hold any byte.
fn quoted_line(path: &Path) -> Vec<u8> {
    let mut line = vec![b'"'];
    for byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'"' | b'\\' | ..b' ' => line.extend(format!("\\{byte:03o}").bytes()),
            _ => line.push(*byte),
        }
    }
    line.extend(b"\"\n");
    line
}

/// Returns the first `limit` bytes of the next answer, if that is a complete blob. It consumes the
/// whole answer in any case, so that the next can follow.
fn read_blob(answers: &mut impl BufRead, limit: u64) -> Option<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header).ok()?;
    let (object_type, size) = header.trim_end().rsplit_once(' ')?;
    let size: u64 = size.parse().ok()?;

    // A line end follows the content.
    let mut body = answers.take(size + 1);
    let mut bytes = Vec::new();
    let mut wanted = body.by_ref().take(size.min(limit));
    wanted.read_to_end(&mut bytes).ok()?;
    io::copy(&mut body, &mut io::sink()).ok()?;
    let is_complete = body.limit() == 0;
    (object_type == "blob" && is_complete).then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_is_taken_whole_and_only_a_whole_blob_counts() {
        let mut answers =
            &b"blob 2\na\n\nHEAD:./no 1 missing\ntree 1\nx\nblob 5\nlong!\nblob 0\n\nblob 9\ncut"[..];
        let blob = |text: &str| Some(text.as_bytes().to_vec());
        for expected in [blob("a\n"), None, None, blob("long"), blob(""), None, None] {
            assert_eq!(read_blob(&mut answers, 4), expected);
        }
    }
}
