//! Writing to the notepad and the project memory.

use serde_json::Value;

use super::rejection::Rejection;
use crate::memory::project_memory::{self, Addition, section_digest};
use crate::memory::{notepad, required_text};
use crate::model::{Error, Kind, digest};
use crate::ui::params::Params;
use crate::ui::site::Visit;
use crate::ui::views::feedback::{self, Done};

pub fn priority(visit: &Visit) -> Result<Done, Rejection> {
    let (call, text) = (visit.call, visit.params.text("text"));
    let seen: String = visit.params.required("seen")?;
    let before = notepad::whole_priority(call)?;
    let written = notepad::replace_priority(call, text, Some(&seen));
    let now = notepad::whole_priority(call)?;
    match written {
        Err(_) if digest(&now) != seen => {
            Err(conflict(&digest(&now), "Priority Context", &now, text))
        }
        Err(error) => Err(error.into()),
        Ok(stored) => {
            let verb = if stored.is_some() { "Saved" } else { "Cleared" };
            let undo = Params::default()
                .with("text", before)
                .with("seen", digest(now));
            Ok(Done::new(format!("{verb} the Priority Context.")).undone_by("priority", undo))
        }
    }
}

pub fn add(visit: &Visit) -> Result<Done, Rejection> {
    let (call, form) = (visit.call, visit.params);
    let text = required_text("`text`", form.text("text"))?;
    let (_, addition) = match form.required("kind")? {
        kind @ (Kind::Working | Kind::Manual) => (notepad::add(call, kind, &text)?, Addition::New),
        Kind::Note => project_memory::add_note(call, &form.required::<String>("category")?, &text)?,
        Kind::Directive => project_memory::add_directive(
            call,
            &text,
            form.non_blank("context"),
            form.optional("priority")?,
        )?,
        _ => return Err(Error::invalid("`kind` is working, manual, note or directive.").into()),
    };
    Ok(Done::new(match addition {
        Addition::New => "Added.",
        Addition::Repeat => "That was there already.",
        Addition::Reprioritised => "That was there already, and has this priority now.",
    }))
}

/// Sets a section of the project memory, or removes it if the form has no text.
pub fn section(visit: &Visit) -> Result<Done, Rejection> {
    let (call, form) = (visit.call, visit.params);
    let name: String = form.required("name")?;
    let seen: String = form.required("seen")?;
    let value: Option<Value> = match form.raw("text") {
        Some(text) => Some(
            serde_json::from_str(text)
                .map_err(|cause| Error::invalid(format!("This is no JSON: {cause}.")))?,
        ),
        None => None,
    };
    let old = match project_memory::replace_section(call, &name, value.as_ref(), &seen) {
        Ok(old) => old,
        Err(error) => {
            let now = project_memory::sections(call)?.remove(&name);
            let now_seen = section_digest(now.as_ref());
            if now_seen == seen || value.is_none() {
                return Err(error.into());
            }
            let stored = now.map(|now| format!("{now:#}")).unwrap_or_default();
            return Err(conflict(&now_seen, &name, &stored, form.text("text")));
        }
    };
    let verb = if value.is_some() { "Saved" } else { "Removed" };
    let undo = Params::default()
        .with("name", &name)
        .with("seen", section_digest(value.as_ref()))
        .with_each("text", old);
    Ok(Done::new(format!("{verb} the section {name}.")).undone_by("section", undo))
}

fn conflict(seen: &str, name: &str, stored: &str, sent: &str) -> Rejection {
    Rejection::Conflict(feedback::conflict(seen, &[(name, stored, sent)]))
}
