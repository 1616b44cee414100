//! A file's bytes as text, and the same text back as the same bytes.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

/// Decoded text. Line ends are left as they are, so that mixed ones survive an edit.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    encoding: Encoding,
    /// The file ends its lines with a bare CR; `text` has LF in their place.
    bare_cr: bool,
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
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (encoding, decoded) = match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Encoding::Utf8Bom, utf8(rest)),
            [0xFF, 0xFE, rest @ ..] => (Encoding::Utf16Le, utf16(rest, u16::from_le_bytes)),
            [0xFE, 0xFF, rest @ ..] => (Encoding::Utf16Be, utf16(rest, u16::from_be_bytes)),
            _ => (Encoding::Utf8, utf8(bytes)),
        };
        let undecodable = |valid: &str| {
            let line = line_at(valid, valid.len());
            Diagnostic::new(
                line,
                "these bytes are not text in UTF-8",
                "Save the file as UTF-8",
            )
        };
        let text = decoded.map_err(|valid| undecodable(&valid))?;
        if let Some(at) = text.find('\0') {
            return Err(undecodable(&text[..at]));
        }
        let bare_cr = !text.contains('\n') && text.contains('\r');
        Ok(Self {
            text: if bare_cr {
                text.replace('\r', "\n")
            } else {
                text
            },
            encoding,
            bare_cr,
        })
    }

    pub fn encode(&self) -> Cow<'_, [u8]> {
        if self.encoding == Encoding::Utf8 && !self.bare_cr {
            return self.text.as_bytes().into();
        }
        let text = if self.bare_cr {
            self.text.replace('\n', "\r")
        } else {
            self.text.clone()
        };
        let units = || [0xFEFF].into_iter().chain(text.encode_utf16());
        Cow::Owned(match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf8Bom => format!("\u{FEFF}{text}").into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        })
    }

    /// False if an edit has left a start that passes for a BOM, or only line ends that are a bare CR.
    pub fn decodes_the_same(&self) -> bool {
        let turns_bare = !self.text.contains('\n') && self.text.contains('\r');
        !turns_bare && (self.encoding != Encoding::Utf8 || !self.text.starts_with('\u{FEFF}'))
    }

    /// `text`, whose line ends may be of either style, in the style of this file's first line.
    pub fn with_line_ends(&self, text: &str) -> String {
        let is_crlf = self
            .text
            .find('\n')
            .is_some_and(|at| self.text[..at].ends_with('\r'));
        let text = text.replace("\r\n", "\n");
        if is_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    /// Another text in this file's encoding.
    pub fn with_text(&self, text: String) -> Self {
        Self {
            text,
            encoding: self.encoding,
            bare_cr: self.bare_cr,
        }
    }

    /// Splices that start at the same byte apply in the order given.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|splice| splice.range.start);
        let mut text = String::with_capacity(self.text.len() + 256);
        let mut copied = 0;
        for Splice { range, text: new } in splices {
            text.push_str(&self.text[copied..range.start.max(copied)]);
            text.push_str(&self.with_line_ends(&new));
            copied = range.end.max(copied);
        }
        text.push_str(&self.text[copied..]);
        self.with_text(text)
    }
}

/// On failure, gives the text before the first bad byte.
fn utf8(bytes: &[u8]) -> Result<String, String> {
    std::str::from_utf8(bytes)
        .map(str::to_owned)
        .map_err(|bad| String::from_utf8_lossy(&bytes[..bad.valid_up_to()]).into_owned())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}

pub fn count_line_ends(text: &str) -> usize {
    text.bytes().filter(|byte| *byte == b'\n').count()
}

/// The 1-based line of a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Past its line end.
    pub end: usize,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan(0, |start, whole| {
        let text = whole.trim_end_matches(['\n', '\r']);
        let line = Line {
            text,
            start: *start,
            end: *start + whole.len(),
        };
        *start = line.end;
        Some(line)
    })
}
