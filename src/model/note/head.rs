//! What a Markdown text states about itself, as decision records do: `Status: Accepted` and
//! `Date: 2026-03-21` below the title, or a section of that name.

use super::dating::DATE_KEYS;
use crate::model::fields::is_spelling_of;
use crate::model::{ParsedDate, Status, leading_date};

/// Markdown that may stand around a label or a value.
const DECORATION: [char; 9] = [' ', '\t', '*', '_', '`', '>', '-', '+', '|'];
/// What a text may call itself, as in `This document is obsolete`.
const SELF_NAMES: [&str; 9] = [
    "note", "document", "doc", "adr", "decision", "record", "page", "rule", "memory",
];
/// Headings that go on with what stands below the title.
const HEAD_SECTIONS: [&str; 2] = ["metadata", "meta"];
/// How many lines below the title a banner may stand.
const BANNER_LINES: usize = 4;

/// Returns the status that a text gives itself as a whole. That of one of its parts does not count.
pub fn stated_status(text: &str) -> Option<Status> {
    let outline = NoteOutline::of(text);
    if let Some(status) = outline.banner() {
        return Some(status);
    }
    let is_label = |label: &str| {
        ["status", "adrstatus", "decisionstatus"]
            .iter()
            .any(|name| is_spelling_of(name, label))
    };
    outline.stated(is_label, Status::from_phrase)
}

/// Returns the date that a text gives itself as a whole.
pub fn stated_date(text: &str) -> Option<ParsedDate> {
    let is_label = |label: &str| DATE_KEYS.iter().any(|name| is_spelling_of(name, label));
    NoteOutline::of(text).stated(is_label, |value| {
        let (date, _) =
            leading_date(value.trim_start_matches(|mark: char| !mark.is_alphanumeric()))?;
        Some(date)
    })
}

/// A heading and the lines below it that are neither blank, indented nor code.
#[derive(Default)]
struct NoteSection<'a> {
    /// 0 above the first heading.
    level: usize,
    heading: &'a str,
    lines: Vec<&'a str>,
}

struct NoteOutline<'a> {
    sections: Vec<NoteSection<'a>>,
    /// How many of them are the head: the title, and what stands above and right below it.
    head_length: usize,
}

impl<'a> NoteOutline<'a> {
    fn of(text: &'a str) -> Self {
        let sections = sections_of(text);
        let opens_with_title = sections
            .get(1)
            .is_some_and(|first| first.level == 1 || sections[0].lines.is_empty());
        let mut head_length = 1 + usize::from(opens_with_title);
        if let Some(next) = sections.get(head_length)
            && HEAD_SECTIONS
                .iter()
                .any(|name| is_spelling_of(name, next.heading))
        {
            head_length += 1;
        }
        Self {
            sections,
            head_length,
        }
    }

    /// Returns the value under a label, from a line of the head or else from a section of its own.
    fn stated<T>(
        &self,
        is_label: impl Fn(&str) -> bool,
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let in_lines = |section: &NoteSection| {
            let mut values = labelled_values(&section.lines).filter(|(label, _)| is_label(label));
            values.find_map(|(_, value)| read(value))
        };
        let (head, rest) = self.sections.split_at(self.head_length);
        if let Some(value) = head.iter().find_map(in_lines) {
            // Where the next heading of its rank has such a line too, the first is no title.
            let title_level = head.get(1).map_or(0, |title| title.level);
            let mut peers = rest.iter().filter(|section| section.level <= title_level);
            return peers.all(|peer| in_lines(peer).is_none()).then_some(value);
        }

        let mut own_sections = self.sections.iter().filter(|section| {
            let (label, _) = split_label(section.heading).unwrap_or((section.heading, ""));
            is_label(label.trim_start_matches(|mark: char| !mark.is_alphabetic()))
        });
        let (Some(section), None) = (own_sections.next(), own_sections.next()) else {
            return None;
        };
        // Below another section, it is that section's.
        let mut others = rest
            .iter()
            .take_while(|other| !std::ptr::eq(*other, section));
        if others.any(|other| other.level < section.level) {
            return None;
        }
        let (_, in_heading) = split_label(section.heading).unwrap_or_default();
        read(&[&[in_heading], &section.lines[..]].concat().join("\n"))
    }

    /// Returns the status of a notice in the head, such as `Superseded by ADR-7`.
    fn banner(&self) -> Option<Status> {
        let head = &self.sections[..self.head_length];
        let mut in_title = head
            .iter()
            .filter_map(|section| title_mark(section.heading));
        let mut lines = head
            .iter()
            .flat_map(|section| section.lines.iter().enumerate());
        in_title
            .next()
            .or_else(|| lines.find_map(|(index, line)| banner_status(line, index < BANNER_LINES)))
    }
}

fn sections_of(text: &str) -> Vec<NoteSection<'_>> {
    let mut sections = Vec::new();
    let mut current = NoteSection::default();
    let mut closing_mark = None;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim();
        if let Some(mark) = closing_mark {
            if trimmed.contains(mark) {
                closing_mark = None;
            }
        } else if let Some(mark) = ["```", "~~~"]
            .into_iter()
            .find(|mark| trimmed.starts_with(mark))
        {
            closing_mark = Some(mark);
        } else if trimmed.starts_with("<!--") {
            closing_mark = (!trimmed.contains("-->")).then_some("-->");
        } else if let Some(section) = heading_at(line, lines.peek().copied()) {
            sections.push(std::mem::replace(&mut current, section));
        } else if trimmed.contains(char::is_alphanumeric) && !line.starts_with("  ") {
            current.lines.push(trimmed);
        }
    }
    sections.push(current);
    sections
}

/// Returns the section that `line` opens, with a `#` or with `next` as its underline.
fn heading_at<'a>(line: &'a str, next: Option<&str>) -> Option<NoteSection<'a>> {
    let text = line.trim_start_matches('#');
    let underline = next.unwrap_or_default().trim_end();
    let is_underlined_with = |mark: char| {
        underline.len() >= 3
            && underline.trim_matches(mark).is_empty()
            && !line.trim().is_empty()
            && !line.contains(':')
    };
    let level = if text.len() < line.len() && text.starts_with(' ') {
        line.len() - text.len()
    } else if is_underlined_with('=') {
        1
    } else if is_underlined_with('-') {
        2
    } else {
        return None;
    };
    Some(NoteSection {
        level,
        heading: text.trim_matches(DECORATION),
        lines: Vec::new(),
    })
}

/// Returns each label with its value, from `- **Label:** value`, `| Label | value |`, several of
/// them on one line, or a label with its value on the next.
fn labelled_values<'a>(lines: &[&'a str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    lines.iter().enumerate().flat_map(|(index, line)| {
        let next_line = lines.get(index + 1).copied().unwrap_or_default();
        let mut pairs = Vec::new();
        if let Some((label, value)) = line.strip_prefix('|').and_then(|row| row.split_once('|')) {
            pairs.push((label.trim_matches(DECORATION).trim_end_matches(':'), value));
        } else {
            match split_label(line) {
                Some((label, value)) if !value.is_empty() => pairs.push((label, value)),
                Some((label, _)) => pairs.push((label, next_line)),
                None => pairs.push((line.trim_matches(DECORATION), next_line)),
            }
            pairs.extend(line.split(['|', '·', '•']).skip(1).filter_map(split_label));
        }
        pairs
    })
}

fn split_label(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    let label = label.trim_matches(|mark: char| !mark.is_alphanumeric());
    Some((
        label,
        value.trim_start_matches(':').trim_matches(DECORATION),
    ))
}

/// Reads the mark in `[DEPRECATED] Use MySQL` or `Use MySQL (superseded by 7)`. A title such as
/// `The old API (deprecated)` tells of its subject, and not of itself.
fn title_mark(title: &str) -> Option<Status> {
    let mut marks = title
        .split(['[', '('])
        .skip(1)
        .filter_map(|rest| rest.split_once([']', ')']));
    marks.find_map(|(mark, _)| {
        let status = Status::from_phrase(mark).filter(|status| status.is_retired())?;
        let is_shouted = !mark.contains(char::is_lowercase);
        (is_shouted || status == Status::Superseded).then_some(status)
    })
}

/// Returns the status that a line announces, if that ends the note.
fn banner_status(line: &str, is_near_top: bool) -> Option<Status> {
    let lowercase = line.to_lowercase();
    let plain = lowercase.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    let is_announcement = if plain.replace(['-', '_'], " ").starts_with("superseded by") {
        true
    } else {
        // A quote or a word in capitals is a notice. `Deprecated: old()` is a fact about code.
        let first_word = line
            .split(|mark: char| !mark.is_alphabetic())
            .find(|word| !word.is_empty())?;
        let is_set_off = line.starts_with('>') || !first_word.contains(char::is_lowercase);
        let is_usual_word = [
            "deprecated",
            "obsolete",
            "outdated",
            "archived",
            "superseded",
            "retracted",
        ]
        .iter()
        .any(|word| first_word.eq_ignore_ascii_case(word));
        is_near_top && is_set_off && is_usual_word
    };
    let phrase = if is_announcement {
        plain
    } else {
        said_of_itself(plain).filter(|_| is_near_top)?
    };
    Status::from_phrase(phrase).filter(|status| status.is_retired())
}

/// Returns what follows `this document`, or another name by which a text means itself.
fn said_of_itself(lowercase: &str) -> Option<&str> {
    let (_, after_this) = lowercase.split_once("this ")?;
    let (name, rest) = after_this.split_once(' ')?;
    let is_statement =
        rest.starts_with("is ") || rest.starts_with("has been ") || rest.starts_with("was ");
    let first_clause = rest.split([',', ';', '.']).next()?;
    (SELF_NAMES.contains(&name) && is_statement).then_some(first_clause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Time;

    #[test]
    fn a_text_retires_itself_in_any_usual_form() {
        for head in [
            "Status: Deprecated",
            "- Status: superseded by [ADR-7](0007-x.md)",
            "> **Status: Rejected**",
            "* **Status**: obsolete",
            "status:: archived",
            "| | |\n|--|--|\n| **Status** | Deprecated |",
            "**Date:** 2026-01-05 | **Status:** Deprecated",
            "**Status**\n\nRejected",
            "## Status: Deprecated",
            "## Status\n\nAccepted\n\nSuperseded by [9. Use X](0009-x.md)",
            "Status\n------\nDeprecated",
            "## Context\nSome\n## 3. Status\nRejected",
            "## Metadata\n- Status: withdrawn",
            "Status: Accepted\nSuperseded-by: ADR-9",
            "> ⚠️ **Deprecated**: see the new one",
            "**DEPRECATED**",
            "Note: this document is no longer maintained.",
        ] {
            for title in ["# Use MySQL\n\n", "Use MySQL\n=====\n", ""] {
                let text = format!("{title}{head}\n\n## Decision\n\nWe use it.");
                assert!(
                    stated_status(&text).is_some_and(Status::is_retired),
                    "{text}"
                );
            }
        }
        assert_eq!(
            stated_status("# [OBSOLETE] Use MySQL"),
            Some(Status::Retracted)
        );
    }

    #[test]
    fn the_status_of_a_part_or_of_the_subject_retires_nothing() {
        for text in [
            "# Plan\n\nStatus: Accepted\n\n## Option B\n\nStatus: Rejected",
            "# Services\n\n## Billing\n\nStatus: deprecated",
            "## Billing\nStatus: deprecated\n\n## Search\nStatus: active",
            "# Services\n\n## Billing\n\n### Status\n\nDeprecated",
            "# Services\n\n- Billing\n  Status: deprecated",
            "Write it so:\n```\nStatus: deprecated\n```",
            "# Plan\n<!--\nStatus: rejected\n-->",
            "# The old API (deprecated)\n\nDeprecated: `old()`. Call `new()`.",
            "# Plan\n\n## Deprecated\n\n- `old()`",
            "Status: rejected requests are tried again",
        ] {
            assert!(
                !stated_status(text).is_some_and(Status::is_retired),
                "{text}"
            );
        }
    }

    #[test]
    fn a_date_is_read_from_the_head_alone() {
        let day = Time::parse("2016-02-13").map(ParsedDate::At);
        for (text, expected) in [
            (
                "# 5. Help\n\nDate: 13/02/2016\n\n## Status\n\nAccepted",
                day,
            ),
            ("# Help\n\n* **Created:** 2016-02-13 by the team", day),
            ("# Help\n\n## Date\n\n13 February 2016", day),
            ("# Help\n\nDate: 01/02/2016", Some(ParsedDate::Unclear)),
            ("# Help\n\n## Meeting\n\nDate: 2016-02-13", None),
            ("Date: to be agreed", None),
        ] {
            assert_eq!(stated_date(text), expected, "{text}");
        }
    }
}
