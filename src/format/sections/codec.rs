//! Joins the parser and the edits into a [`Codec`].

use super::dialect::Sections;
use super::edit;
use super::line::{LineRole, role_of};
use super::markup::{check_markup_limit, count_markup, may_pass_limit};
use super::parse::parse_outline;
use super::render::render_entry;
use crate::format::codec::{Appended, Codec, Edit, ParsedFile};
use crate::format::source::{Splice, lines};
use crate::model::{Diagnostic, Entry, Kind};

impl Codec for Sections {
    fn parse(&self, text: &str) -> Result<ParsedFile, Diagnostic> {
        check_markup_limit(text)?;
        Ok(parse_outline(*self, text, self.default_kind()).parsed)
    }

    fn candidate_splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let splices = |with_end_mark: bool| match edit {
            Edit::Add(new) => vec![edit::add(*self, text, new, with_end_mark)],
            Edit::Update { old, new } => vec![edit::update(*self, text, old, new, with_end_mark)],
            Edit::Remove(old) => edit::remove(text, old, with_end_mark),
        };
        // A hand-typed entry runs on until something ends it, so an edit next to one may need to
        // leave an end mark. That is the second choice, since it is clutter.
        let mut candidates = vec![splices(false), splices(true)];
        match edit {
            // A heading that is text may turn into a section with a written entry below it.
            Edit::Add(new) => {
                if let Some(splice) = edit::add_in_new_section(*self, text, new) {
                    candidates.push(vec![splice]);
                }
            }
            // With an id, a person's own section below the Priority Context would be part of it.
            Edit::Update { old, new } if new.kind == Kind::Manual => {
                candidates.push(edit::move_to_section(*self, text, old, new));
            }
            Edit::Update { .. } | Edit::Remove(_) => {}
        }
        Ok(candidates)
    }

    fn append(
        &self,
        text: &str,
        last: &Entry,
        new: &Entry,
        with_line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        // After an id comment the parser is in a known state, and it is again after the new one.
        let at = last.location.range.end;
        let follows_id_comment = last.location.has_written_id && text[..at].ends_with('\n');
        if !follows_id_comment || !is_at_section_end(*self, &text[at..]) {
            return None;
        }
        let added = with_line_ends(&format!("\n{}", render_entry(*self, new)));
        if may_pass_limit(text.len() + added.len()) && count_markup(&added) > 0 {
            return None;
        }
        let read_back = parse_outline(*self, &added, last.kind).parsed.entries;
        let [entry] = read_back.try_into().ok()?;
        Some(Appended {
            at,
            text: added,
            entry,
        })
    }
}

/// Returns whether `rest` has only blank lines before the next section or the end of the file.
fn is_at_section_end(dialect: Sections, rest: &str) -> bool {
    match lines(rest).find(|line| !line.is_blank()) {
        Some(line) => matches!(role_of(dialect, line.text, ""), LineRole::Section(_)),
        None => true,
    }
}
