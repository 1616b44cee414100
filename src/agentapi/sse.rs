//! Server-sent events, from bytes that are cut anywhere, in bounded memory.

use std::mem::take;

const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Whole {
        name: String,
        data: String,
    },
    /// Given once, as soon as an event passes the limit. The rest of that event is skipped.
    TooLong,
}

#[derive(Default)]
pub struct Decoder {
    max_bytes: usize,
    line: Vec<u8>,
    is_within_line: bool,
    follows_return: bool,
    name: String,
    data: String,
    /// Of the event so far.
    bytes: usize,
}

impl Decoder {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            ..Self::default()
        }
    }

    pub fn push(&mut self, byte: u8) -> Option<Frame> {
        let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
        match byte {
            b'\n' if follows_return => None,
            b'\n' | b'\r' if take(&mut self.is_within_line) => {
                self.end_line();
                None
            }
            b'\n' | b'\r' => self.end_event(),
            _ => {
                self.is_within_line = true;
                self.bytes = self.bytes.saturating_add(1);
                if self.bytes <= self.max_bytes {
                    self.line.push(byte);
                }
                (self.bytes == self.max_bytes + 1).then_some(Frame::TooLong)
            }
        }
    }

    fn end_line(&mut self) {
        let line = take(&mut self.line);
        let line = String::from_utf8_lossy(line.strip_prefix(BOM).unwrap_or(&line));
        let (field, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "event" => self.name = value.into(),
            "data" => self.data.extend([value, "\n"]),
            _ => {}
        }
    }

    fn end_event(&mut self) -> Option<Frame> {
        let (name, mut data) = (take(&mut self.name), take(&mut self.data));
        let fits = take(&mut self.bytes) <= self.max_bytes;
        (data.pop().is_some() && fits).then_some(Frame::Whole { name, data })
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
            let bytes = stream.replace('\n', end).into_bytes();
            let frames = Vec::from_iter(bytes.into_iter().filter_map(|it| decoder.push(it)));
            assert_eq!(frames, [whole("a", "é\n2"), whole("", "3")]);
        }
    }

    #[test]
    fn a_long_event_is_not_held_and_the_next_is_read() {
        for filler in ["x", "data: x\n"] {
            let mut decoder = Decoder::new(20);
            let mut frames = Vec::new();
            for byte in format!("data: {}x\n\ndata: next\n\n", filler.repeat(500)).bytes() {
                frames.extend(decoder.push(byte));
                assert!(decoder.line.len() + decoder.data.len() <= 20);
            }
            assert_eq!(frames, [Frame::TooLong, whole("", "next")]);
        }
    }
}
