//! Tells git's conflict markers from text that looks like them.
//!
//! A marker is seven characters long, unless the attribute `conflict-marker-size` says otherwise.
//! Rows of other lengths are also banners, prompts and quotes, so those count only as a whole
//! conflict, in the shape that git writes.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::source::lines;
use crate::model::Diagnostic;

pub const DEFAULT_SIZE: usize = 7;
/// What git and the merge driver call our side. More may follow a space or a colon.
const OUR_LABELS: [&str; 4] = ["HEAD", "ours", "Updated upstream", "Temporary merge branch"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerRole {
    Open,
    Base,
    Separator,
    Close,
}

/// A line in the shape of a marker.
pub struct Marker<'a> {
    pub role: MarkerRole,
    pub size: usize,
    pub label: &'a str,
}

impl<'a> Marker<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let first = line.chars().next()?;
        let role = match first {
            '<' => MarkerRole::Open,
            '|' => MarkerRole::Base,
            '=' => MarkerRole::Separator,
            '>' => MarkerRole::Close,
            _ => return None,
        };
        let rest = line.trim_start_matches(first);
        let has_label = role != MarkerRole::Separator && rest.starts_with(' ');
        (rest.is_empty() || has_label).then(|| Self {
            role,
            size: line.len() - rest.len(),
            label: rest.trim(),
        })
    }

    /// Returns whether it could be the first or the last line of a conflict.
    pub fn may_enclose(&self) -> bool {
        let is_named = self.size == DEFAULT_SIZE || !self.label.is_empty();
        match self.role {
            MarkerRole::Open if self.size < DEFAULT_SIZE => self.names_our_side(),
            MarkerRole::Open | MarkerRole::Close => is_named,
            MarkerRole::Base | MarkerRole::Separator => false,
        }
    }

    /// Returns whether stored text must not have this line as it is.
    pub fn needs_escape(&self) -> bool {
        // A short one is a quote or a prompt, and closes nothing while no line opens.
        let is_short_close = self.role == MarkerRole::Close && self.size < DEFAULT_SIZE;
        self.size == DEFAULT_SIZE || (self.may_enclose() && !is_short_close)
    }

    fn names_our_side(&self) -> bool {
        let mut rests = OUR_LABELS
            .iter()
            .filter_map(|label| self.label.strip_prefix(label));
        rests.any(|rest| rest.is_empty() || rest.starts_with([' ', ':']))
    }
}

/// A marker of the default size that opens or closes a conflict, or a whole conflict of another.
pub struct MarkedSpan {
    pub line: usize,
    size: usize,
    range: Range<usize>,
}

impl MarkedSpan {
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::new(
            self.line,
            "git left a conflict marker here",
            "Run `agi-mcp resolve`, or keep the lines you want and delete the markers",
        )
    }
}

/// How far the markers of one size have got towards a conflict.
#[derive(Default)]
struct ConflictInProgress {
    opening: Option<MarkedSpan>,
    has_separator: bool,
    /// A row of `>` has stood alone, so the text uses this size for banners.
    has_banner: bool,
}

impl ConflictInProgress {
    /// Takes the next marker, which is at `span`. Returns the conflict that it completes.
    fn advance(&mut self, marker: &Marker, span: MarkedSpan) -> Option<MarkedSpan> {
        match marker.role {
            MarkerRole::Open if marker.may_enclose() => {
                let is_banner = self.has_banner && !marker.names_our_side();
                self.opening = (!is_banner).then_some(span);
                self.has_separator = false;
            }
            MarkerRole::Separator => self.has_separator = true,
            MarkerRole::Close if marker.may_enclose() => {
                if self.has_separator
                    && let Some(mut conflict) = self.opening.take()
                {
                    conflict.range.end = span.range.end;
                    return Some(conflict);
                }
                self.has_banner = true;
            }
            _ => {}
        }
        None
    }
}

/// Returns all in `text` that git may have left, by line. Code blocks are not told apart.
fn marked_spans(text: &str) -> Vec<MarkedSpan> {
    let mut spans = Vec::new();
    let mut by_size = HashMap::<usize, ConflictInProgress>::new();
    for (index, line) in lines(text).enumerate() {
        let Some(marker) = Marker::parse(line.text) else {
            continue;
        };
        let span = MarkedSpan {
            line: index + 1,
            size: marker.size,
            range: line.start..line.start + line.text.len(),
        };
        if marker.size != DEFAULT_SIZE {
            let progress = by_size.entry(marker.size).or_default();
            spans.extend(progress.advance(&marker, span));
        } else if marker.may_enclose() {
            spans.push(span);
        }
    }
    spans.sort_by_key(|span| span.line);
    spans
}

/// Fails on the first conflict.
///
/// One of another size than the default, within a code block, is taken for an example. Only git
/// knows better.
pub fn refuse_conflict_markers(text: &str) -> Result<(), Diagnostic> {
    let blocks = LazyCell::new(|| CodeBlocks::of(text));
    for span in marked_spans(text) {
        if span.size == DEFAULT_SIZE || !blocks.is_in_closed_block(&span) {
            return Err(span.diagnostic());
        }
    }
    Ok(())
}

/// Returns the first conflict of a document such as a README, whose code blocks may show any.
pub fn first_outside_code(markdown: &str) -> Option<MarkedSpan> {
    let blocks = LazyCell::new(|| CodeBlocks::of(markdown));
    let mut spans = marked_spans(markdown).into_iter();
    spans.find(|span| blocks.around(span).is_none())
}

/// Returns a conflict that the two functions above take for an example, and that has the very size
/// which git is set to write. `marker_size` is asked only if there is such an example.
pub fn conflict_in_code(text: &str, marker_size: impl FnOnce() -> usize) -> Option<MarkedSpan> {
    let size = LazyCell::new(marker_size);
    let mut spans = marked_spans(text).into_iter();
    spans.find(|span| span.size != DEFAULT_SIZE && span.size == *size)
}

/// Returns the size of the markers that git left, among those that `text` only shows.
pub fn size_in_use(text: &str) -> Option<usize> {
    let spans = marked_spans(text);
    let first_size = spans.first()?.size;
    if spans.iter().all(|span| span.size == first_size) {
        return Some(first_size);
    }
    let has_default = spans.iter().any(|span| span.size == DEFAULT_SIZE);
    Some(match first_outside_code(text) {
        Some(span) => span.size,
        None if has_default => DEFAULT_SIZE,
        None => first_size,
    })
}

struct CodeBlocks {
    ranges: Vec<Range<usize>>,
    text_len: usize,
}

impl CodeBlocks {
    fn of(markdown: &str) -> Self {
        // A block that is never closed takes in this paragraph, and so ends past the text.
        let ranges = Parser::new(&format!("{markdown}\n\nEnd"))
            .into_offset_iter()
            .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
            .map(|(_, range)| range)
            .collect();
        let text_len = markdown.len();
        Self { ranges, text_len }
    }

    /// Returns the block that holds all of `span`.
    fn around(&self, span: &MarkedSpan) -> Option<&Range<usize>> {
        let ranges = &self.ranges;
        let block = ranges.get(ranges.partition_point(|block| block.end < span.range.end))?;
        (block.start <= span.range.start).then_some(block)
    }

    fn is_in_closed_block(&self, span: &MarkedSpan) -> bool {
        self.around(span)
            .is_some_and(|block| block.end <= self.text_len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conflict(size: usize, ours: &str) -> String {
        let [open, separator, close] = ["<", "=", ">"].map(|sign| sign.repeat(size));
        format!("{open} {ours}\nTitle\n{separator}\nb\n{close} topic\n")
    }

    fn refused_line(text: &str) -> Option<usize> {
        let problem = refuse_conflict_markers(text).err()?;
        Some(problem.line)
    }

    #[test]
    fn a_whole_conflict_counts_in_any_size() {
        for size in [1, 3, 6, 7, 8, 32, 500] {
            for label in ["HEAD", "HEAD:old.md", "Updated upstream", "ours deleted it"] {
                let text = format!("> A quote\n\n{}", conflict(size, label));
                assert_eq!(refused_line(&text), Some(3), "{text}");
                assert_eq!(refused_line(&text.replace('\n', "\r\n")), Some(3));
                assert_eq!(size_in_use(&text), Some(size));
            }
        }
        assert_eq!(refused_line(&conflict(32, "a-branch")), Some(1));
    }

    #[test]
    fn underlines_tables_banners_and_prompts_do_not_count() {
        for text in [
            "Working\n=======\n\nA longer title\n==============\n",
            "|||||||\n|-|-|-|-|-|-|\n======= =====\n",
            "<<<<<<<<<< HEAD\nalone\n",
            "<<<<<<<<<<\n==========\n>>>>>>>>>>\n",
            "<<<<<<<<<< a\n=========\n>>>>>>>>>> b\n",
            ">>>>>>>>>> sent\n<<<<<<<<<< got\n==========\n>>>>>>>>>> sent\n",
            "<<< input\nTitle\n===\n>>> print(1)\n",
            "< HTTP/1.1 200\n=\n> GET /\n",
        ] {
            assert_eq!(refused_line(text), None, "{text}");
        }
    }

    #[test]
    fn only_an_unusual_size_within_a_closed_block_is_an_example() {
        let long = conflict(32, "HEAD");
        let usual = conflict(7, "HEAD");
        assert_eq!(refused_line(&format!("```\n{long}```\n")), None);
        assert_eq!(refused_line(&format!("```\n{long}```")), None);
        for no_closing_fence in ["", "~~~", "a ```", "    ```"] {
            let text = format!("```\n{long}{no_closing_fence}");
            assert_eq!(refused_line(&text), Some(2), "{text}");
        }
        assert_eq!(refused_line(&format!("```\n{usual}```\n")), Some(2));
        assert_eq!(size_in_use(&format!("```\n{usual}```\n{long}")), Some(32));
        assert_eq!(size_in_use(&format!("```\n{long}```\n{usual}")), Some(7));
    }

    #[test]
    fn a_document_may_show_any_markers_in_its_code_blocks() {
        let cases = [
            ("```\n<<<<<<< shown\n```\n<<<<<<< HEAD\n", Some(4)),
            ("```\r\n<<<<<<< shown\r\n```\r\n>>>>>>> b\r\n", Some(4)),
            ("```\n<<<<<<< never closed", None),
            ("````\n```\n<<<<<<< shown\n```\n````\n", None),
            ("~~~\n```\n~~~\n<<<<<<< HEAD\n", Some(4)),
            ("```a span```\n<<<<<<< HEAD\n", Some(2)),
            ("    indented\n<<<<<<< HEAD\n", Some(2)),
        ];
        for (markdown, line) in cases {
            let found = first_outside_code(markdown).map(|span| span.line);
            assert_eq!(found, line, "{markdown}");
        }
    }
}
