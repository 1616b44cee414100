//! The `notepad` toolset.

use std::cmp::Reverse;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::config::SettingKey;
use crate::memory::notepad::{self, Notepad};
use crate::model::field::TITLE;
use crate::model::{Entry, Error, Kind, Result, Storage, word_enum};
use crate::store::NOTEPAD;
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::Pages;
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const TOOLSETS: &[Toolset] = &[Toolset::Notepad];

word_enum!(NotepadSelection {
    All = "all",
    Priority = "priority",
    Working = "working",
    Manual = "manual",
});

impl NotepadSelection {
    /// Returns the kinds of entry to show, in the order of the notepad's sections.
    fn kinds(self) -> &'static [Kind] {
        match self {
            Self::All => &[Kind::Priority, Kind::Working, Kind::Manual],
            Self::Priority => &[Kind::Priority],
            Self::Working => &[Kind::Working],
            Self::Manual => &[Kind::Manual],
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NotepadRead {
    section: Option<NotepadSelection>,
}

impl Tool for NotepadRead {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_read",
        TOOLSETS,
        Effect::Reads,
        "Read the notepad (Priority Context, Working Memory, MANUAL) as Markdown, whole or by \
         section.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let selection = self.section.unwrap_or(NotepadSelection::All);
        let notepad = Notepad::read(context.call()?)?;
        let entries = entries_in_paging_order(&notepad, selection);
        let expired = if selection.kinds().contains(&Kind::Working) {
            notepad.expired()
        } else {
            0
        };

        let key = |numbered: &NumberedEntry| numbered.entry.id.to_string();
        let render = move |page: &[NumberedEntry]| {
            let content = render_markdown(page, selection);
            let mut reply = json!({"section": selection, "content": content});
            if expired > 0 {
                let message = format!("Expired Working Memory entries left out: {expired}");
                reply["expired"] = expired.into();
                reply["message"] = message.into();
            }
            reply
        };
        Ok(Reply::Paged(Pages::new(entries, key, render)))
    }
}

struct NumberedEntry {
    /// Counts the entries in the order in which a page shows them.
    position: usize,
    entry: Arc<Entry>,
}

/// Returns the Priority Context first, and then the other entries, newest first.
fn entries_in_paging_order(notepad: &Notepad, selection: NotepadSelection) -> Vec<NumberedEntry> {
    let mut entries = Vec::new();
    for kind in selection.kinds() {
        for entry in notepad.section(*kind) {
            let position = entries.len();
            entries.push(NumberedEntry { position, entry });
        }
    }
    let priority_count = entries.partition_point(|numbered| numbered.entry.kind == Kind::Priority);
    let dated = &mut entries[priority_count..];
    dated.sort_by_key(|numbered| Reverse((numbered.entry.time, numbered.position)));
    entries
}

/// Renders each text as it was written, without the escapes that it has in the file.
fn render_markdown(page: &[NumberedEntry], selection: NotepadSelection) -> String {
    let mut page: Vec<&NumberedEntry> = page.iter().collect();
    page.sort_by_key(|numbered| numbered.position);

    let mut text = String::new();
    let mut current_section = None;
    for NumberedEntry { entry, .. } in page {
        if selection == NotepadSelection::All
            && let Storage::Notepad(section) = entry.kind.storage()
            && current_section != Some(section)
        {
            text += &format!("## {section}\n\n");
            current_section = Some(section);
        }
        if let Some(heading) = entry_heading(entry) {
            text += &format!("### {heading}\n");
        }
        text += &format!("{}\n<!-- id: {} -->\n\n", entry.text, entry.id);
    }
    text.trim_end().into()
}

fn entry_heading(entry: &Entry) -> Option<String> {
    let date = entry.time.map(|time| time.to_heading());
    match (date, entry.get(TITLE)) {
        (Some(date), Some(title)) => Some(format!("{date} - {title}")),
        (date, title) => date.or(title),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NotepadWritePriority {
    content: String,
}

impl Tool for NotepadWritePriority {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_priority",
        TOOLSETS,
        Effect::Replaces,
        "Replace the Priority Context, which is loaded into every conversation. Keep it under \
         500 characters.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let fields = match notepad::write_priority(call, &self.content)? {
            Some(entry) => json!({"message": "Priority Context replaced", "id": entry.id}),
            None => json!({"message": "Priority Context cleared. History keeps what it held."}),
        };
        let file = call.store().display_path(NOTEPAD);
        Ok(Reply::written(call, &file, fields))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NotepadWriteWorking {
    content: String,
}

impl Tool for NotepadWriteWorking {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_working",
        TOOLSETS,
        Effect::Adds,
        "Add a dated note on work in progress to Working Memory. It expires after 7 days.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let message = "Added to Working Memory";
        add_entry(context, Kind::Working, &self.content, message)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NotepadWriteManual {
    content: String,
}

impl Tool for NotepadWriteManual {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_manual",
        TOOLSETS,
        Effect::Adds,
        "Add a note to the notepad's MANUAL section, which never expires.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        add_entry(context, Kind::Manual, &self.content, "Added to MANUAL")
    }
}

fn add_entry(context: &ToolContext, kind: Kind, content: &str, message: &str) -> Result<Reply> {
    let call = context.call()?;
    let entry = notepad::add(call, kind, content)?;
    let fields = json!({"message": message, "id": entry.id});
    Ok(Reply::written(call, entry.file(), fields))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NotepadPrune {
    /// Default 7
    #[schemars(range(min = 0))]
    days_old: Option<f64>,
}

impl Tool for NotepadPrune {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_prune",
        TOOLSETS,
        Effect::Replaces,
        "Move Working Memory older than daysOld to history. Undated text stays.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let days = match self.days_old {
            Some(days) if days < 0.0 => return Err(Error::invalid("daysOld cannot be negative.")),
            Some(days) => days,
            None => {
                call.policy()
                    .config_for(SettingKey::WorkingMemoryDays)?
                    .working_memory_days
            }
        };
        let pruned = notepad::prune(call, days)?;
        let fields = json!({"removed": pruned.removed, "remaining": pruned.remaining});
        Ok(Reply::written(call, &pruned.file, fields))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NotepadStats {}

impl Tool for NotepadStats {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_stats",
        TOOLSETS,
        Effect::Reads,
        "The notepad's size, and the count and oldest date of its Working Memory.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let notepad = Notepad::read(context.call()?)?;
        let times = notepad.all(Kind::Working).filter_map(|entry| entry.time);
        Ok(Reply::from(json!({
            "sizeBytes": notepad.size_bytes(),
            "entryCount": notepad.all(Kind::Working).count(),
            "oldestEntry": times.min(),
            "expired": notepad.expired(),
        })))
    }
}
