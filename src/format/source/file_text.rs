//! A file's text, together with what it takes to write it back as it was saved.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::lines::line_at;
use crate::format::text;
use crate::model::Diagnostic;

/// The byte order mark.
const BOM: &str = "\u{FEFF}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum FileEncoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// Decoded text. Line ends are left as they are, so that mixed ones survive an edit.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    encoding: FileEncoding,
    /// The file ends its lines with a bare CR; `text` has LF in their place.
    has_bare_cr: bool,
}

/// Replaces a range of the text. `text` has `\n` line ends, and gets the file's own.
#[derive(Clone, Debug)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::new(range, "")
    }
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Decodes a file. Fails on malformed bytes, which could not be written back, and on a NUL.
    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let decoded = text::decode(bytes);
        if decoded.had_errors {
            return Err(not_text(first_malformed_line(bytes, decoded.encoding)));
        }
        if let Some(nul) = decoded.text.find('\0') {
            return Err(not_text(line_at(&decoded.text, nul)));
        }

        let encoding = if decoded.encoding == UTF_16LE {
            FileEncoding::Utf16Le
        } else if decoded.encoding == UTF_16BE {
            FileEncoding::Utf16Be
        } else if bytes.starts_with(BOM.as_bytes()) {
            FileEncoding::Utf8WithBom
        } else {
            FileEncoding::Utf8
        };
        let has_bare_cr = ends_lines_with_bare_cr(&decoded.text);
        let text = if has_bare_cr {
            decoded.text.replace('\r', "\n")
        } else {
            decoded.text.into_owned()
        };
        Ok(Self {
            text,
            encoding,
            has_bare_cr,
        })
    }

    /// Returns the bytes to save. Without an edit, they are those that were decoded.
    pub fn encode(&self) -> Cow<'_, [u8]> {
        let text = if self.has_bare_cr {
            Cow::Owned(self.text.replace('\n', "\r"))
        } else {
            Cow::Borrowed(self.text.as_str())
        };
        match (self.encoding, text) {
            (FileEncoding::Utf8, Cow::Borrowed(text)) => text.as_bytes().into(),
            (FileEncoding::Utf8, Cow::Owned(text)) => text.into_bytes().into(),
            (FileEncoding::Utf8WithBom, text) => format!("{BOM}{text}").into_bytes().into(),
            (FileEncoding::Utf16Le, text) => encode_utf16(&text, u16::to_le_bytes).into(),
            (FileEncoding::Utf16Be, text) => encode_utf16(&text, u16::to_be_bytes).into(),
        }
    }

    /// Returns whether saving and decoding would give this text again. An edit can break that, by
    /// leaving a start that passes for a BOM, or only line ends that are a bare CR.
    pub fn decodes_the_same(&self) -> bool {
        let gains_bom = self.encoding == FileEncoding::Utf8 && self.text.starts_with(BOM);
        !gains_bom && !ends_lines_with_bare_cr(&self.text)
    }

    /// Returns `text`, which may have LF or CRLF, with the line ends of this file's first line.
    pub fn with_line_ends(&self, text: &str) -> String {
        let is_crlf = self
            .text
            .split_once('\n')
            .is_some_and(|(first_line, _)| first_line.ends_with('\r'));
        let text = text.replace("\r\n", "\n");
        if is_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    /// Returns another text in this file's encoding.
    pub fn with_text(&self, text: String) -> Self {
        Self {
            text,
            encoding: self.encoding,
            has_bare_cr: self.has_bare_cr,
        }
    }

    /// Returns a copy with the splices made. Those that start at one byte apply in the order given.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|splice| splice.range.start);
        let mut text = String::with_capacity(self.text.len() + 256);
        let mut copied_to = 0;
        for splice in splices {
            text.push_str(&self.text[copied_to..splice.range.start.max(copied_to)]);
            text.push_str(&self.with_line_ends(&splice.text));
            copied_to = splice.range.end.max(copied_to);
        }
        text.push_str(&self.text[copied_to..]);
        self.with_text(text)
    }
}

fn ends_lines_with_bare_cr(text: &str) -> bool {
    !text.contains('\n') && text.contains('\r')
}

/// Writes UTF-16 with a BOM, which `encoding_rs` only reads.
fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    iter::once(0xFEFF)
        .chain(text.encode_utf16())
        .flat_map(to_bytes)
        .collect()
}

/// Returns the line of the first malformed byte. The first U+FFFD of the decoded text would not
/// tell, since a file may hold that character itself.
fn first_malformed_line(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut valid = String::with_capacity(capacity.unwrap_or_default());
    // This stops at the first malformed byte.
    let _ = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
    line_at(&valid, valid.len())
}

fn not_text(line: usize) -> Diagnostic {
    Diagnostic::new(
        line,
        "these bytes are not text in UTF-8",
        "Save the file as UTF-8",
    )
}

#[cfg(test)]
mod tests {
    use super::{BOM, Source, encode_utf16};

    fn in_each_encoding(text: &str) -> [Vec<u8>; 4] {
        [
            text.into(),
            format!("{BOM}{text}").into(),
            encode_utf16(text, u16::to_le_bytes),
            encode_utf16(text, u16::to_be_bytes),
        ]
    }

    #[test]
    fn each_encoding_and_line_end_is_written_back_as_it_was() {
        for (saved, read) in [("", ""), ("é\r\n😀\n", "é\r\n😀\n"), ("a\rb", "a\nb")] {
            for bytes in in_each_encoding(saved) {
                let source = Source::decode(&bytes).unwrap();
                assert_eq!(source.text, read);
                assert_eq!(source.encode(), bytes);
            }
        }
    }

    #[test]
    fn a_refusal_names_the_line_of_the_first_bad_byte() {
        for mut bytes in in_each_encoding("\u{FFFD}\nb\n") {
            // Malformed in UTF-8, and a lone surrogate in UTF-16.
            bytes.extend([0xD8, 0xD8, b'\n', 0, 0, b'\n']);
            assert_eq!(Source::decode(&bytes).unwrap_err().line, 3);
        }
        for bytes in in_each_encoding("a\n\0\n") {
            assert_eq!(Source::decode(&bytes).unwrap_err().line, 2);
        }
    }
}
