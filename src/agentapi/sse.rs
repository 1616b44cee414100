//! Server-sent events, from bytes that are cut anywhere, in bounded memory.

use std::mem::take;

use encoding_rs::UTF_8;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Whole {
        name: String,
        data: String,
    },
    /// Given once, as soon as an event passes the limit. The rest of that event is skipped.
    TooLong,
}

/// Turns a stream into frames, a byte at a time.
#[derive(Default)]
pub struct Decoder {
    max_bytes: usize,
    /// Of the current event so far, without its line ends.
    event_bytes: usize,
    name: String,
    /// The current event's data lines, each with a `\n` after it.
    data: String,
    /// The current line, which stops growing once the event is too long.
    line: Vec<u8>,
    /// Whether the current line has any bytes, kept or not.
    is_within_line: bool,
    follows_return: bool,
}

impl Decoder {
    /// Returns a decoder that skips events of more than `max_bytes`.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            ..Self::default()
        }
    }

    /// Takes the next byte, and returns the frame that it completes, if any.
    pub fn push(&mut self, byte: u8) -> Option<Frame> {
        let follows_return = self.follows_return;
        self.follows_return = byte == b'\r';
        match byte {
            b'\n' if follows_return => None,
            b'\n' | b'\r' if self.is_within_line => {
                self.end_line();
                None
            }
            // An empty line ends the event.
            b'\n' | b'\r' => self.end_event(),
            _ => self.extend_line(byte),
        }
    }

    fn extend_line(&mut self, byte: u8) -> Option<Frame> {
        self.is_within_line = true;
        self.event_bytes = self.event_bytes.saturating_add(1);
        if self.event_bytes <= self.max_bytes {
            self.line.push(byte);
        }
        let just_passed_limit = self.event_bytes == self.max_bytes + 1;
        just_passed_limit.then_some(Frame::TooLong)
    }

    fn end_line(&mut self) {
        self.is_within_line = false;
        let bytes = take(&mut self.line);
        // The protocol is always UTF-8, so another encoding's byte order mark means nothing.
        let (line, _) = UTF_8.decode_with_bom_removal(&bytes);
        let (field, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "event" => self.name = value.into(),
            "data" => self.data.extend([value, "\n"]),
            _ => {}
        }
    }

    fn end_event(&mut self) -> Option<Frame> {
        let name = take(&mut self.name);
        let mut data = take(&mut self.data);
        let event_bytes = take(&mut self.event_bytes);
        if data.is_empty() || event_bytes > self.max_bytes {
            return None;
        }
        // The last line's `\n` is no part of the data.
        data.pop();
        Some(Frame::Whole { name, data })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(name: &str, data: &str) -> Frame {
        Frame::Whole {
            name: name.into(),
            data: data.into(),
        }
    }

    #[test]
    fn every_line_end_comments_and_several_data_lines_are_understood() {
        for end in ["\n", "\r\n", "\r"] {
            let stream =
                "\u{feff}event: a\ndata: é\nid: 1\ndata:2\n\n: hi\n\ndata: 3\n\ndata: cut\n";
            let mut decoder = Decoder::new(100);
            let mut frames = Vec::new();
            for byte in stream.replace('\n', end).bytes() {
                if let Some(frame) = decoder.push(byte) {
                    frames.push(frame);
                }
            }
            assert_eq!(frames, [whole("a", "é\n2"), whole("", "3")]);
        }
    }

    #[test]
    fn a_long_event_is_not_held_and_the_next_is_read() {
        for filler in ["x", "data: x\n"] {
            let mut decoder = Decoder::new(20);
            let mut frames = Vec::new();
            for byte in format!("data: {}x\n\ndata: next\n\n", filler.repeat(500)).bytes() {
                if let Some(frame) = decoder.push(byte) {
                    frames.push(frame);
                }
                assert!(decoder.line.len() + decoder.data.len() <= 20);
            }
            assert_eq!(frames, [Frame::TooLong, whole("", "next")]);
        }
    }
}
