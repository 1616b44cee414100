//! Where in the source something stands, as the report names it: `in.json:7, item 2`.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::format::source::count_line_ends;
use crate::format::{Document, Layout};
use crate::team::leaks;

#[derive(Clone)]
pub struct SourcePosition {
    file: Arc<str>,
    line: Option<usize>,
    /// Such as `item 2` or `build.test`.
    part: Option<Box<str>>,
    /// Kept for what spans lines, so that a refusal can name one of them.
    span: Option<Box<SourceSpan>>,
}

/// A part of a file's text.
#[derive(Clone)]
struct SourceSpan {
    file_text: Arc<str>,
    range: Range<usize>,
    layout: Layout,
}

impl SourcePosition {
    pub fn in_file(file: impl Into<Arc<str>>) -> Self {
        Self {
            file: file.into(),
            line: None,
            part: None,
            span: None,
        }
    }

    /// Returns the position of a whole file that holds `text`.
    pub fn of_whole_file(file: &str, text: &str, layout: Layout) -> Self {
        Self::in_file(file).spanning(text.into(), 0..text.len(), layout)
    }

    pub fn of_document(document: &Document) -> Self {
        Self::of_whole_file(
            &document.file.display_path,
            document.text(),
            document.layout,
        )
    }

    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub fn at_part(mut self, part: String) -> Self {
        self.part = Some(part.into());
        self
    }

    /// Adds the text that stands here. It starts on this position's line.
    pub fn spanning(mut self, file_text: Arc<str>, range: Range<usize>, layout: Layout) -> Self {
        self.span = Some(Box::new(SourceSpan {
            file_text,
            range,
            layout,
        }));
        self
    }

    /// Returns the position of a part of this file, which starts on `line`.
    pub fn narrowed(&self, line: usize, range: Range<usize>) -> Self {
        let mut narrowed = self.clone().at_line(line);
        if let Some(span) = &mut narrowed.span {
            span.range = range;
        }
        narrowed
    }

    /// Returns the position of the value that `keys` lead to in this JSON file.
    pub fn under_keys(&self, keys: &[String]) -> Self {
        let Some(span) = &self.span else {
            return self.clone();
        };
        let text = &span.file_text;
        let mut start = 0;
        for key in keys {
            start += text[start..].find(&format!("\"{key}\"")).unwrap_or(0);
        }
        self.narrowed(1 + count_line_ends(&text[..start]), start..text.len())
    }

    /// Returns the position of the first credential here, if its line can be told.
    pub fn of_credential(&self, allowed: &[String]) -> Option<Self> {
        let span = self.span.as_ref()?;
        let text = span.file_text.get(span.range.clone())?;
        let secrets = leaks::in_file(span.layout, text.as_bytes(), allowed);
        let line = self.line.unwrap_or(1) + secrets.first()?.line - 1;
        Some(self.clone().at_line(line))
    }
}

impl fmt::Display for SourcePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if let Some(part) = &self.part {
            write!(f, ", {part}")?;
        }
        Ok(())
    }
}
