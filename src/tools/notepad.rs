//! The `notepad` toolset.

use std::fmt::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::ToolContext;
use super::paging::Pages;
use super::reply::Reply;
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::notepad::{self, Notepad};
use crate::model::field::TITLE;
use crate::model::{Entry, Error, Kind, Result, Storage, word_enum};
use crate::store::NOTEPAD;

const SET: &[Toolset] = &[Toolset::Notepad];

word_enum!(Section { All = "all", Priority = "priority", Working = "working", Manual = "manual" });

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    section: Option<Section>,
}

impl Tool for Read {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_read",
        SET,
        Effect::Reads,
        "Read the notepad (Priority Context, Working Memory, MANUAL) as Markdown, whole or by section.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let section = self.section.unwrap_or(Section::All);
        let notepad = Notepad::read(context.call()?)?;
        let of = |wanted, kind| match section == wanted || section == Section::All {
            true => notepad.section(kind),
            false => Vec::new(),
        };
        let dated = [
            of(Section::Working, Kind::Working),
            of(Section::Manual, Kind::Manual),
        ];
        // Each entry is numbered as it is shown. Priority Context gets the room first, then the newest.
        let priority = of(Section::Priority, Kind::Priority);
        let always = priority.len();
        let mut entries: Vec<_> = priority
            .into_iter()
            .chain(dated.concat())
            .enumerate()
            .collect();
        entries[always..].sort_by_key(|(place, it)| std::cmp::Reverse((it.time, *place)));
        let expired = [Section::All, Section::Working]
            .contains(&section)
            .then(|| notepad.expired());

        Ok(Reply::Paged(Pages::new(
            entries,
            |(_, entry)| entry.id.to_string(),
            move |page| {
                let mut page: Vec<_> = page.iter().collect();
                page.sort_by_key(|(place, _)| place);
                let content = markdown(page.into_iter().map(|(_, it)| it), section == Section::All);
                let mut reply = json!({"section": section, "content": content});
                if let Some(expired) = expired.filter(|count| *count > 0) {
                    reply["expired"] = expired.into();
                    reply["message"] =
                        format!("Expired Working Memory entries left out: {expired}").into();
                }
                reply
            },
        )))
    }
}

/// Each text as it was written, without the escapes that it has in the file.
fn markdown<'a>(entries: impl Iterator<Item = &'a Arc<Entry>>, names_sections: bool) -> String {
    let (mut text, mut section) = (String::new(), None);
    for entry in entries {
        if let Storage::Notepad(name) = entry.kind.storage()
            && section.replace(name) != Some(name)
            && names_sections
        {
            let _ = writeln!(text, "## {name}\n");
        }
        let heading = [entry.time.map(|time| time.to_heading()), entry.get(TITLE)];
        let heading: Vec<_> = heading.into_iter().flatten().collect();
        if !heading.is_empty() {
            let _ = writeln!(text, "### {}", heading.join(" - "));
        }
        let _ = writeln!(text, "{}\n<!-- id: {} -->\n", entry.text, entry.id);
    }
    text.trim_end().into()
}

#[derive(Deserialize, JsonSchema)]
pub struct WritePriority {
    content: String,
}

impl Tool for WritePriority {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_priority",
        SET,
        Effect::Replaces,
        "Replace the Priority Context, which is loaded into every conversation. Keep it under 500 characters.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let fields = match notepad::write_priority(call, &self.content)? {
            Some(entry) => json!({"message": "Priority Context replaced", "id": entry.id}),
            None => json!({"message": "Priority Context cleared. History keeps what it held."}),
        };
        Ok(Reply::written(
            call,
            &call.store().display_path(NOTEPAD),
            fields,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct WriteWorking {
    content: String,
}

impl Tool for WriteWorking {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_working",
        SET,
        Effect::Adds,
        "Add a dated note on work in progress to Working Memory. It expires after 7 days.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        add(
            context,
            Kind::Working,
            &self.content,
            "Added to Working Memory",
        )
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct WriteManual {
    content: String,
}

impl Tool for WriteManual {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_write_manual",
        SET,
        Effect::Adds,
        "Add a note to the notepad's MANUAL section, which never expires.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        add(context, Kind::Manual, &self.content, "Added to MANUAL")
    }
}

fn add(context: &ToolContext, kind: Kind, content: &str, message: &str) -> Result<Reply> {
    let call = context.call()?;
    let entry = notepad::add(call, kind, content)?;
    Ok(Reply::written(
        call,
        entry.file(),
        json!({"message": message, "id": entry.id}),
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prune {
    /// Default 7
    #[schemars(range(min = 0))]
    days_old: Option<f64>,
}

impl Tool for Prune {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_prune",
        SET,
        Effect::Replaces,
        "Move Working Memory older than daysOld to history. Undated text stays.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let days = match self.days_old {
            Some(days) if days < 0.0 => return Err(Error::invalid("daysOld cannot be negative.")),
            Some(days) => days,
            None => call.policy().config()?.working_memory_days,
        };
        let pruned = notepad::prune(call, days)?;
        let fields = json!({"removed": pruned.removed, "remaining": pruned.remaining});
        Ok(Reply::written(
            call,
            &call.store().display_path(pruned.path),
            fields,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Stats {}

impl Tool for Stats {
    const INFO: ToolInfo = ToolInfo::new(
        "notepad_stats",
        SET,
        Effect::Reads,
        "The notepad's size, and the count and oldest date of its Working Memory.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let notepad = Notepad::read(context.call()?)?;
        Ok(Reply::from(json!({
            "sizeBytes": notepad.size_bytes(),
            "entryCount": notepad.all(Kind::Working).count(),
            "oldestEntry": notepad.all(Kind::Working).filter_map(|entry| entry.time).min(),
            "expired": notepad.expired(),
        })))
    }
}
