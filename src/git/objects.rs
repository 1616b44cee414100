//! Many objects through one process: their names, and what they hold.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use super::Git;

const BATCH: [&str; 2] = ["cat-file", "--batch=%(objecttype) %(objectsize)"];

impl Git<'_> {
    /// The content of each object or `revision:./path`, in order and in bounded time. It is `None`
    /// for what is no file, and for the last ones when they are too much together.
    pub fn blobs(&self, names: &[String]) -> Vec<Option<Vec<u8>>> {
        let output = self.answers(&BATCH, names.iter().map(|name| question(name)).collect());
        let mut rest = output.as_deref().unwrap_or_default();
        names
            .iter()
            .map(|_| read_blob(&mut rest, u64::MAX))
            .collect()
    }

    /// The same without bounds, one at a time.
    pub fn objects(&self) -> io::Result<Objects> {
        let mut child = self.piped(&BATCH)?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Objects { child, answers })
    }

    /// The object that each line of `names` stands for, if any.
    pub(super) fn object_ids(&self, names: String) -> Option<Vec<Option<String>>> {
        let listed = self.answers(&["cat-file", "--batch-check=%(objectname)"], names)?;
        let object = |line: &str| (!line.contains(' ')).then(|| line.into());
        Some(
            String::from_utf8_lossy(&listed)
                .lines()
                .map(object)
                .collect(),
        )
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
        let mut child = self
            .piped(&["hash-object", "--no-filters", "--stdin-paths"])
            .ok()?;
        let mut input = child.stdin.take()?;
        let output = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(&asked));
            child.wait_with_output().ok()
        })?;
        let names = Vec::from_iter(
            String::from_utf8(output.stdout)
                .ok()?
                .lines()
                .map(String::from),
        );
        (names.len() == files.len()).then_some(names)
    }

    fn piped(&self, args: &[&str]) -> io::Result<Child> {
        let mut command = self.command(args);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }
}

pub struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    /// At most the first `limit` bytes, or `None` if the repository has no such file.
    pub fn read(&mut self, name: &str, limit: u64) -> Option<Vec<u8>> {
        self.child
            .stdin
            .as_mut()?
            .write_all(question(name).as_bytes())
            .ok()?;
        read_blob(&mut self.answers, limit)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A name with a line end in it would get two answers, so it is asked as one that names nothing.
fn question(name: &str) -> String {
    if name.contains('\n') {
        "\n".into()
    } else {
        format!("{name}\n")
    }
}

/// Takes one whole answer, whatever it is to, so that the next can follow.
fn read_blob(answers: &mut impl BufRead, limit: u64) -> Option<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header).ok()?;
    let (kind, size) = header.trim_end().rsplit_once(' ')?;
    let size: u64 = size.parse().ok()?;
    let (mut bytes, mut whole) = (Vec::new(), answers.take(size + 1));
    whole
        .by_ref()
        .take(size.min(limit))
        .read_to_end(&mut bytes)
        .ok()?;
    io::copy(&mut whole, &mut io::sink()).ok()?;
    (kind == "blob" && whole.limit() == 0).then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_is_taken_whole_and_only_a_whole_blob_counts() {
        let mut answers =
            &b"blob 2\na\n\nHEAD:./no 1 missing\ntree 1\nx\nblob 5\nlong!\nblob 0\n\nblob 9\ncut"[..];
        let read = [(); 7].map(|()| read_blob(&mut answers, 4));
        let blob = |text: &str| Some(text.as_bytes().to_vec());
        assert_eq!(
            read,
            [blob("a\n"), None, None, blob("long"), blob(""), None, None]
        );
    }
}
