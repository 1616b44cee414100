//! Changes as Markdown for a pull request. Stored text stands only in code blocks and code spans,
//! where it can be no heading, HTML, link or mention.

use std::collections::BTreeMap;

use super::lines::{Shown, compared, signed};
use super::range::{Commit, Range};
use super::{Broken, Change, Changes, Section};
use crate::model::field::{FILES, HASHES, REPLACES};
use crate::model::{Entry, Kind, Storage, excerpt, word_enum};

/// Hosts do not wrap a code block.
const WIDTH: usize = 100;
/// How many entries a collapsed part lists.
const MAX_COLLAPSED: usize = 50;

word_enum!(Fate {
    Added = "Added",
    Changed = "Changed",
    Replaced = "Replaced",
    Retracted = "Retracted",
    Removed = "Removed",
});

impl Change {
    /// With the entry as it is now, or last was.
    fn fate(&self) -> (Fate, &Entry) {
        match self {
            Self::Added(new) => (Fate::Added, new),
            Self::Changed { new, .. } => (Fate::Changed, new),
            Self::Replaced { new, .. } => (Fate::Replaced, new),
            Self::Retracted(new) => (Fate::Retracted, new),
            Self::Removed(old) => (Fate::Removed, old),
        }
    }

    /// The collapsed part that it belongs in, if it is a passing note.
    fn collapsed_in(&self) -> Option<&'static str> {
        match self.fate().1.kind {
            Kind::Working => Some("Working Memory"),
            kind => (kind.storage() == Storage::Journal).then_some("Journal"),
        }
    }
}

pub fn markdown(changes: &Changes, allowed_secrets: &[String]) -> String {
    let page = Page {
        changes,
        shown: Shown { allowed_secrets },
    };
    let mut parts: BTreeMap<Option<&str>, Vec<&Change>> = BTreeMap::new();
    changes
        .entries
        .iter()
        .for_each(|it| parts.entry(it.collapsed_in()).or_default().push(it));
    let mut lasting = parts.remove(&None).unwrap_or_default();
    // Directives bind every agent, so a reviewer sees them first.
    lasting.sort_by_key(|change| {
        let entry = change.fate().1;
        (
            entry.kind != Kind::Directive,
            entry.kind,
            entry.time,
            entry.file(),
            entry.location.line,
        )
    });

    let mut blocks = titled(
        "Not compared",
        list(changes.broken.iter().map(|it| page.broken(it))),
    );
    for fate in Fate::ALL {
        let own = lasting.iter().filter(|change| change.fate().0 == *fate);
        blocks.extend(titled(fate.name(), own.map(|change| page.change(change))));
    }
    blocks.extend(titled(
        "Sections",
        changes.sections.iter().map(|it| page.section(it)),
    ));
    let others = changes
        .others
        .iter()
        .map(|(file, fate)| format!("- {} {fate}", page.code(file)));
    blocks.extend(titled("Other files", list(others)));
    blocks.extend(
        parts
            .iter()
            .filter_map(|(name, part)| Some(page.collapsed((*name)?, part))),
    );

    let summary = match (blocks.is_empty(), lasting.is_empty()) {
        (true, _) => ": none".into(),
        (false, true) => String::new(),
        (false, false) => format!(": {}", tally(&lasting)),
    };
    let opening = [
        "## Memory changes".into(),
        format!("{}{summary}.", page.range()),
    ];
    [&opening[..], &blocks]
        .concat()
        .join("\n\n")
        .replace(is_hidden, "\u{FFFD}")
}

struct Page<'a> {
    changes: &'a Changes,
    shown: Shown<'a>,
}

impl Page<'_> {
    fn range(&self) -> String {
        let Range {
            from,
            is_from_merge_base,
            to,
        } = &self.changes.range;
        let name = |it: &Commit| format!("{} ({:.7})", self.code(&it.name), it.object);
        let base = if *is_from_merge_base {
            "the merge base with "
        } else {
            ""
        };
        format!(
            "From {base}{} to {}",
            name(from),
            to.as_ref().map_or("the working tree".into(), name)
        )
    }

    fn change(&self, change: &Change) -> String {
        let (shown, entry) = (self.shown, change.fate().1);
        let mut heading = format!(
            "**{}** {} in {}",
            entry.kind,
            entry.id,
            self.code(entry.file())
        );
        let lines = match change {
            Change::Added(new) => signed('+', &shown.entry(new)),
            Change::Retracted(old) | Change::Removed(old) => signed('-', &shown.entry(old)),
            Change::Changed { old, new } => {
                let is_verified =
                    old.get(FILES) == new.get(FILES) && old.get(HASHES) != new.get(HASHES);
                let note = if is_verified {
                    "[checked anew against its files]\n"
                } else {
                    ""
                };
                let [old, new] = [(old, new), (new, old)].map(|(it, other)| {
                    let kind = (it.kind != other.kind).then(|| format!("[kind: {}]\n", it.kind));
                    let time = it.time.filter(|_| it.time != other.time);
                    let time = time.map(|time| format!("[time: {time}]\n"));
                    String::from_iter([shown.entry(it)].into_iter().chain(kind).chain(time))
                });
                compared(&old, &(new + note))
            }
            Change::Replaced { old, new } => {
                let ids = Vec::from_iter(old.iter().map(ToString::to_string));
                heading += &format!(" replaces {}", ids.join(", "));
                let olds = old
                    .iter()
                    .flat_map(|id| match self.changes.replaced.get(id) {
                        Some(old) => signed('-', &shown.text(&old.text)),
                        None => signed('-', &format!("({id} is not in the store)")),
                    });
                let new = new.as_ref().clone().with(REPLACES, None);
                olds.chain(signed('+', &shown.entry(&new))).collect()
            }
        };
        format!("{heading}\n\n{}", block(&lines))
    }

    fn section(
        &self,
        Section {
            file,
            key,
            old,
            new,
        }: &Section,
    ) -> String {
        let [old, new] = [old, new].map(|it| {
            it.as_ref()
                .map_or(String::new(), |it| self.shown.section(key, it))
        });
        format!(
            "{} in {}\n\n{}",
            self.code(key),
            self.code(file),
            block(&compared(&old, &new))
        )
    }

    fn broken(
        &self,
        Broken {
            file,
            line,
            is_new_side,
        }: &Broken,
    ) -> String {
        let why = match is_new_side {
            true => "cannot be read. `agi-mcp check` says why.",
            false => "could not be read before this change.",
        };
        format!("- {} {why}", self.code(&format!("{file}:{line}")))
    }

    fn collapsed(&self, name: &str, part: &[&Change]) -> String {
        let mut newest = part.to_vec();
        newest.sort_by_key(|change| change.fate().1.time);
        let left_out = newest
            .drain(..part.len().saturating_sub(MAX_COLLAPSED))
            .count();
        let earlier = (left_out > 0).then(|| (' ', format!("… {left_out} earlier")));
        let lines = newest.iter().map(|change| {
            let (fate, entry) = change.fate();
            let sign = match fate {
                Fate::Added => '+',
                Fate::Removed => '-',
                _ => '!',
            };
            (
                sign,
                excerpt(
                    &format!("{}: {}", entry.kind, self.shown.text(&entry.text)),
                    WIDTH,
                ),
            )
        });
        let lines = block(&Vec::from_iter(earlier.into_iter().chain(lines)));
        format!(
            "<details>\n<summary>{name}: {}</summary>\n\n{lines}\n\n</details>",
            tally(part)
        )
    }

    fn code(&self, text: &str) -> String {
        let text = excerpt(&self.shown.text(text), 200);
        let ticks = "`".repeat(longest_ticks(&text) + 1);
        let gap = if ticks.len() > 1 || text.is_empty() {
            " "
        } else {
            ""
        };
        format!("{ticks}{gap}{text}{gap}{ticks}")
    }
}

fn titled(title: &str, blocks: impl Iterator<Item = String>) -> Vec<String> {
    let mut blocks = blocks.peekable();
    let heading = blocks.peek().map(|_| format!("### {title}"));
    heading.into_iter().chain(blocks).collect()
}

/// One block, or none.
fn list(items: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    items.reduce(|list, item| list + "\n" + &item).into_iter()
}

/// Such as `2 added, 1 removed`.
fn tally(changes: &[&Change]) -> String {
    let counts = Fate::ALL.iter().filter_map(|fate| {
        let count = changes
            .iter()
            .filter(|change| change.fate().0 == *fate)
            .count();
        (count > 0).then(|| format!("{count} {}", fate.name().to_lowercase()))
    });
    Vec::from_iter(counts).join(", ")
}

fn block(lines: &[(char, String)]) -> String {
    let mut body = String::new();
    for (sign, line) in lines {
        for row in wrapped(line) {
            body += format!("{sign} {row}").trim_end();
            body.push('\n');
        }
    }
    let fence = "`".repeat(longest_ticks(&body).max(2) + 1);
    format!("{fence}diff\n{body}{fence}")
}

/// Breaks at spaces only.
fn wrapped(line: &str) -> Vec<String> {
    let (mut rows, mut row, mut width) = (Vec::new(), String::new(), 0);
    for word in line.split_inclusive(' ') {
        if width > 0 && width + word.trim_end().chars().count() > WIDTH {
            rows.push(std::mem::take(&mut row));
            width = 0;
        }
        row += word;
        width += word.chars().count();
    }
    rows.push(row);
    rows
}

fn longest_ticks(text: &str) -> usize {
    text.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}

/// Characters that reorder text or spell some unseen, so that a reviewer and a model read it apart.
fn is_hidden(character: char) -> bool {
    matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}
