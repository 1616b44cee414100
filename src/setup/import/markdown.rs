//! Markdown notes: each file becomes a memory, with its front matter.

use std::path::Path;

use super::haul::Item;
use super::{ImportBatch, source};
use crate::format::UNCLEAR_TIME;
use crate::model::field::SOURCE;
use crate::model::{Entry, Error, Result};

pub fn is_note(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "markdown"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}

pub fn read(path: &Path) -> Result<ImportBatch> {
    let mut haul = ImportBatch::default();
    let (notes, others): (Vec<_>, Vec<_>) = source::files(path, &mut haul.report)
        .into_iter()
        .partition(|file| is_note(&file.place));
    if notes.is_empty() && haul.report.skipped.is_empty() {
        return Err(Error::invalid(format!(
            "{} holds no Markdown notes and no .omc folder. For JSON Lines, name the file.",
            path.display()
        )));
    }
    others
        .iter()
        .for_each(|file| haul.report.leave_out(file.place.display(), "not Markdown"));
    for file in notes {
        let Some(note) = file.parse("memories/note.md", &mut haul.report) else {
            continue;
        };
        let place = note.file.display_path.clone();
        let Some(entry) = note
            .entries()
            .first()
            .filter(|entry| !entry.text.is_empty())
        else {
            haul.report.leave_out(place, "it has no text");
            continue;
        };
        for doubt in note
            .notices()
            .iter()
            .filter(|it| it.message == UNCLEAR_TIME)
        {
            haul.report
                .leave_out(format!("{place}:{}", doubt.line), &doubt.message);
        }
        let own_id = entry.location.has_written_id.then_some(entry.id);
        // The id is derived before the file's name is added, so a moved note is still the same one.
        let mut item = Item::new(place, with_foreign_fields_renamed(entry), own_id);
        if own_id.is_none() && item.entry.fields.raw(SOURCE.key).is_none() {
            item.entry.fields.set(SOURCE, Some(file.name));
        }
        haul.items.push(item);
    }
    Ok(haul)
}

/// `status: draft` means nothing here, and under that key it would be warned of for ever.
fn with_foreign_fields_renamed(entry: &Entry) -> Entry {
    let fields = entry.fields.iter().map(|(key, value)| {
        let is_foreign = entry
            .kind
            .spec(key)
            .is_some_and(|spec| !(spec.accepts)(value));
        (
            if is_foreign {
                format!("original_{key}")
            } else {
                key.into()
            },
            value.clone(),
        )
    });
    Entry {
        fields: fields.collect(),
        ..entry.clone()
    }
}
