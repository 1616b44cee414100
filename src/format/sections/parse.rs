//! Groups lines into sections and entries.

use std::ops::Range;

use super::Sections;
use super::line::{Heading, Role, heading_text};
use crate::format::codec::{Found, Parsed};
use crate::format::source::{Line, lines};
use crate::model::field::TITLE;
use crate::model::{Diagnostic, Id, Kind, ParsedDate, Storage, excerpt};

#[derive(Default)]
pub struct Outline {
    pub parsed: Parsed,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub kind: Kind,
    /// From its heading to the end of its last line that is not blank.
    pub range: Range<usize>,
}

impl Sections {
    /// `kind` is that of the entries above the first section.
    pub(super) fn outline(self, text: &str, mut kind: Kind) -> Outline {
        let lines: Vec<Line> = lines(text).collect();
        let roles = self.roles(&lines);
        let mut outline = Outline::default();
        let mut place = self.title_length(&lines);
        while place < lines.len() {
            let line = lines[place];
            let length = match roles[place] {
                Role::Section(named) => {
                    kind = named;
                    outline.sections.push(Section {
                        kind,
                        range: line.start..line.end,
                    });
                    1
                }
                Role::Heading(_) | Role::Text if !line.is_blank() => {
                    let (length, id) = extent(&lines[place..], &roles[place..]);
                    let heading = match roles[place] {
                        Role::Heading(heading) => Some(heading),
                        _ => None,
                    };
                    let block = Block {
                        lines: &lines[place..place + length],
                        heading,
                        id,
                    };
                    self.read_block(text, &block, kind, place + 1, &mut outline.parsed);
                    length
                }
                _ => 1,
            };
            place += length;
            if let Some(section) = outline.sections.last_mut().filter(|_| !line.is_blank()) {
                section.range.end = lines[place - 1].end;
            }
        }
        outline
    }

    /// The lines up to and with a first heading that only names the file.
    fn title_length(self, lines: &[Line]) -> usize {
        let name = if self == Self::Notepad {
            "notepad"
        } else {
            "journal"
        };
        let names_file = |line: &Line| {
            line.text.starts_with("# ")
                && line.text.len() < 40
                && self.role(line.text, "") == Role::Text
                && heading_text(line.text).is_some_and(|text| text.to_lowercase().contains(name))
        };
        let first = lines.iter().position(|line| !line.is_blank());
        first
            .filter(|place| names_file(&lines[*place]))
            .map_or(0, |place| place + 1)
    }

    fn read_block(self, text: &str, block: &Block, kind: Kind, line: usize, parsed: &mut Parsed) {
        let Block { lines, heading, id } = *block;
        let kind = heading.and_then(|heading| heading.kind).unwrap_or(kind);
        let body = &lines[usize::from(heading.is_some())..lines.len() - usize::from(id.is_some())];
        let (body_text, mut fields) = self.read_body(kind, &text[span(body)]);
        fields.set(TITLE, heading.map(|heading| heading.title.to_owned()));
        let time = match heading.and_then(|heading| heading.stamp) {
            Some(ParsedDate::At(time)) => Some(time),
            Some(ParsedDate::Unclear) => {
                let heading = excerpt(lines[0].text, 40);
                let message =
                    format!("`{heading}` is not one certain date, so its entry counts as undated");
                parsed
                    .notices
                    .push(Diagnostic::new(line, message, "Write it as year-month-day"));
                None
            }
            None => None,
        };
        if self == Self::Journal && id.is_none() {
            parsed.notices.extend(slips(kind, block, line));
        }
        let range = span(lines);
        parsed.entries.push(Found {
            id,
            kind,
            time,
            text: body_text,
            fields,
            line,
            range,
        });
    }

    /// Whether nothing but blank lines stands before the next section or the end of the file.
    pub(super) fn is_section_end(self, rest: &str) -> bool {
        let first = lines(rest).find(|line| !line.is_blank());
        first.is_none_or(|line| matches!(self.role(line.text, ""), Role::Section(_)))
    }
}

#[derive(Clone, Copy)]
struct Block<'a> {
    lines: &'a [Line<'a>],
    heading: Option<Heading<'a>>,
    id: Option<Id>,
}

/// What a typed journal entry seems to mean, and does not say. To read it as meant would change
/// its derived id, to which other entries may link.
fn slips(kind: Kind, block: &Block, line: usize) -> Vec<Diagnostic> {
    let title = block
        .heading
        .filter(|it| it.kind.is_none())
        .map_or("", |it| it.title);
    let bracketed = title
        .strip_prefix(['(', '['])
        .and_then(|it| it.strip_suffix([')', ']']));
    let meant = bracketed.and_then(|it| it.parse::<Kind>().ok());
    let as_title = meant
        .filter(|it| it.storage() == Storage::Journal && *it != kind)
        .map(|meant| {
            let message = format!("`{title}` is read as a title, and not as the entry's kind");
            Diagnostic::new(line, message, format!("Write ` - {meant}` behind the date"))
        });
    let as_text = (line..).zip(block.lines).filter_map(|(line, it)| {
        let (name, id) = it
            .text
            .trim_start()
            .strip_prefix(['-', '*'])?
            .split_once("Id:")?;
        let key = kind.spec(&format!("{}_id", name.trim()))?.key;
        let message = format!("`{}Id` is read as text, and links to nothing", name.trim());
        id.trim()
            .parse::<Id>()
            .ok()
            .map(|_| Diagnostic::new(line, message, format!("Write `{key}`")))
    });
    as_title.into_iter().chain(as_text).collect()
}

/// How many lines the entry that starts at the first of `lines` takes, and its written id.
/// Comments that trail a hand-typed entry are not part of it, so they outlive it.
fn extent(lines: &[Line], roles: &[Role]) -> (usize, Option<Id>) {
    let mut length = 1;
    for (place, (line, role)) in lines.iter().zip(roles).enumerate().skip(1) {
        match role {
            Role::End(Some(id)) => return (place + 1, Some(*id)),
            Role::Text if !line.is_blank() => length = place + 1,
            Role::Text | Role::Comment => {}
            _ => break,
        }
    }
    (length, None)
}

fn span(lines: &[Line]) -> Range<usize> {
    lines
        .first()
        .zip(lines.last())
        .map_or(0..0, |(first, last)| first.start..last.end)
}
