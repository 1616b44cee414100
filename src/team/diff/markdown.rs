//! Changes as Markdown for a pull request. Stored text stands only in code blocks and code spans,
//! where it can be no heading, HTML, link or mention.

use std::collections::BTreeMap;

use serde_json::Value;

use super::changes::{Changes, DiffSide, EntryChange, EntryChangeKind, SectionChange};
use super::code_block::{DiffBlock, WIDTH, code_span};
use super::range::NamedCommit;
use super::redact::Redactor;
use crate::model::field::{FILES, HASHES, REPLACES};
use crate::model::{Entry, Id, Kind, Storage, excerpt, without_hidden};

/// How many entries a collapsed group lists.
const MAX_COLLAPSED: usize = 50;
const MAX_CODE_SPAN_CHARS: usize = 200;

/// Renders `changes`, and withholds every credential but for `allowed_secrets`.
pub fn markdown(changes: &Changes, allowed_secrets: &[String]) -> String {
    let mut expanded = Vec::new();
    let mut collapsed: BTreeMap<&str, Vec<&EntryChange>> = BTreeMap::new();
    for change in &changes.entries {
        match collapsed_group(change.entry().kind) {
            Some(group) => collapsed.entry(group).or_default().push(change),
            None => expanded.push(change),
        }
    }
    sort_for_review(&mut expanded);

    let renderer = DiffRenderer {
        changes,
        redactor: Redactor { allowed_secrets },
    };
    let mut body = renderer.expanded_blocks(&expanded);
    for (title, group) in collapsed {
        body.push(renderer.collapsed_block(title, group));
    }

    let range = renderer.range();
    let summary = if body.is_empty() {
        format!("{range}: none.")
    } else if expanded.is_empty() {
        format!("{range}.")
    } else {
        format!("{range}: {}.", tally(&expanded))
    };
    let mut blocks = vec!["## Memory changes".into(), summary];
    blocks.extend(body);
    without_hidden(&blocks.join("\n\n")).into_owned()
}

/// Returns the title of the collapsed group that passing notes of this kind go in.
fn collapsed_group(kind: Kind) -> Option<&'static str> {
    if kind == Kind::Working {
        Some("Working Memory")
    } else if kind.storage() == Storage::Journal {
        Some("Journal")
    } else {
        None
    }
}

/// Directives bind every agent, so a reviewer sees them first.
fn sort_for_review(changes: &mut [&EntryChange]) {
    changes.sort_by_key(|change| {
        let entry = change.entry();
        (
            entry.kind != Kind::Directive,
            entry.kind,
            entry.time,
            entry.file(),
            entry.location.line,
        )
    });
}

struct DiffRenderer<'a> {
    changes: &'a Changes,
    redactor: Redactor<'a>,
}

impl DiffRenderer<'_> {
    fn range(&self) -> String {
        let range = &self.changes.range;
        let from = self.commit(&range.from);
        let to = match &range.to {
            Some(commit) => self.commit(commit),
            None => "the working tree".into(),
        };
        if range.is_from_merge_base {
            format!("From the merge base with {from} to {to}")
        } else {
            format!("From {from} to {to}")
        }
    }

    fn commit(&self, commit: &NamedCommit) -> String {
        format!("{} ({:.7})", self.code(&commit.name), commit.object)
    }

    /// Returns the headings and blocks of all that is not collapsed.
    fn expanded_blocks(&self, entry_changes: &[&EntryChange]) -> Vec<String> {
        let mut blocks = titled_list("Not compared", &self.unreadable_file_items());
        // A guard stops agents, so a reviewer sees it before all else.
        let (guards, others): (Vec<&EntryChange>, Vec<_>) = entry_changes
            .iter()
            .partition(|change| self.changes.is_of_guard(change));
        let rendered = guards
            .iter()
            .map(|change| format!("{}: {}", change.kind(), self.entry_change(change)));
        blocks.extend(titled("Guards", rendered.collect()));
        for kind in EntryChangeKind::ALL {
            let of_kind = others.iter().filter(|change| change.kind() == *kind);
            let rendered = of_kind.map(|change| self.entry_change(change));
            blocks.extend(titled(kind.name(), rendered.collect()));
        }
        let sections = self.changes.sections.iter();
        let rendered = sections.map(|section| self.section_change(section));
        blocks.extend(titled("Sections", rendered.collect()));
        blocks.extend(titled_list("Other files", &self.other_file_items()));
        blocks
    }

    fn unreadable_file_items(&self) -> Vec<String> {
        let mut items = Vec::new();
        for file in &self.changes.unreadable_files {
            let location = self.code(&format!("{}:{}", file.display_path, file.line));
            let reason = match file.broken_side {
                DiffSide::New => "cannot be read. `agi-mcp check` says why.",
                DiffSide::Old => "could not be read before this change.",
            };
            items.push(format!("- {location} {reason}"));
        }
        items
    }

    fn other_file_items(&self) -> Vec<String> {
        let files = self.changes.other_files.iter();
        files
            .map(|file| format!("- {} {}", self.code(&file.display_path), file.verb))
            .collect()
    }

    fn entry_change(&self, change: &EntryChange) -> String {
        let entry = change.entry();
        let file = self.code(entry.file());
        let mut heading = format!("**{}** {} in {file}", entry.kind, entry.id);
        if let EntryChange::Replaced { old, .. } = change {
            let ids: Vec<String> = old.iter().map(Id::to_string).collect();
            heading += &format!(" replaces {}", ids.join(", "));
        }
        let block = match change {
            EntryChange::Added(new) => self.whole_entry('+', new),
            EntryChange::Retracted(old) | EntryChange::Removed(old) => self.whole_entry('-', old),
            EntryChange::Changed { old, new } => self.edit(old, new),
            EntryChange::Replaced { old, new } => self.replacement(old, new),
        };
        format!("{heading}\n\n{}", block.to_markdown())
    }

    fn whole_entry(&self, sign: char, entry: &Entry) -> DiffBlock {
        let mut block = DiffBlock::default();
        block.push_text(sign, &self.redactor.entry(entry));
        block
    }

    fn edit(&self, old: &Entry, new: &Entry) -> DiffBlock {
        let old_text = self.version_text(old, new);
        let mut new_text = self.version_text(new, old);
        let was_verified = old.get(FILES) == new.get(FILES) && old.get(HASHES) != new.get(HASHES);
        if was_verified {
            new_text += "[checked anew against its files]\n";
        }
        DiffBlock::comparing(&old_text, &new_text)
    }

    /// Returns one version of an entry, with its kind and time where `other` has different ones.
    fn version_text(&self, entry: &Entry, other: &Entry) -> String {
        let mut text = self.redactor.entry(entry);
        if entry.kind != other.kind {
            text += &format!("[kind: {}]\n", entry.kind);
        }
        if let Some(time) = entry.time
            && entry.time != other.time
        {
            text += &format!("[time: {time}]\n");
        }
        text
    }

    fn replacement(&self, old_ids: &[Id], new: &Entry) -> DiffBlock {
        let mut block = DiffBlock::default();
        for id in old_ids {
            match self.changes.entries_by_id.get(id) {
                Some(old) => block.push_text('-', &self.redactor.text(&old.text)),
                None => block.push_text('-', &format!("({id} is not in the store)")),
            }
        }
        // The heading names the replaced ids already.
        let new = new.clone().with(REPLACES, None);
        block.push_text('+', &self.redactor.entry(&new));
        block
    }

    fn section_change(&self, section: &SectionChange) -> String {
        let text = |value: &Option<Value>| match value {
            Some(value) => self.redactor.section(&section.key, value),
            None => String::new(),
        };
        let block = DiffBlock::comparing(&text(&section.old), &text(&section.new));
        format!(
            "{} in {}\n\n{}",
            self.code(&section.key),
            self.code(&section.display_path),
            block.to_markdown()
        )
    }

    /// Returns a `<details>` element with a line for each of the newest changes.
    fn collapsed_block(&self, title: &str, mut changes: Vec<&EntryChange>) -> String {
        changes.sort_by_key(|change| change.entry().time);
        let mut block = DiffBlock::default();
        let omitted = changes.len().saturating_sub(MAX_COLLAPSED);
        if omitted > 0 {
            block.push_line(' ', &format!("… {omitted} earlier"));
        }
        for change in &changes[omitted..] {
            let sign = match change.kind() {
                EntryChangeKind::Added => '+',
                EntryChangeKind::Removed => '-',
                _ => '!',
            };
            let entry = change.entry();
            let line = format!("{}: {}", entry.kind, self.redactor.text(&entry.text));
            block.push_line(sign, &excerpt(&line, WIDTH));
        }
        format!(
            "<details>\n<summary>{title}: {}</summary>\n\n{}\n\n</details>",
            tally(&changes),
            block.to_markdown()
        )
    }

    fn code(&self, text: &str) -> String {
        code_span(&excerpt(&self.redactor.text(text), MAX_CODE_SPAN_CHARS))
    }
}

/// Puts a heading above `blocks`, unless there are none.
fn titled(title: &str, mut blocks: Vec<String>) -> Vec<String> {
    if !blocks.is_empty() {
        blocks.insert(0, format!("### {title}"));
    }
    blocks
}

/// Returns a heading and one block with all the items, unless there are none.
fn titled_list(title: &str, items: &[String]) -> Vec<String> {
    if items.is_empty() {
        return Vec::new();
    }
    titled(title, vec![items.join("\n")])
}

/// Returns a count such as `2 added, 1 removed`.
fn tally(changes: &[&EntryChange]) -> String {
    let mut counts = Vec::new();
    for kind in EntryChangeKind::ALL {
        let of_kind = changes.iter().filter(|change| change.kind() == *kind);
        let count = of_kind.count();
        if count > 0 {
            counts.push(format!("{count} {}", kind.name().to_lowercase()));
        }
    }
    counts.join(", ")
}
