//! Bytes to text. All that the program reads goes through [`decode`].

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

pub struct Decoded<'a> {
    /// Without a byte order mark. U+FFFD stands for each malformed sequence.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether there was a malformed sequence. A caller that must not guess checks this.
    pub had_errors: bool,
}

/// Reads UTF-8, or UTF-16 where a byte order mark says so.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, had_errors) = UTF_8.decode(bytes);
    Decoded {
        text,
        encoding,
        had_errors,
    }
}
