//! An entry's fields as the texts of a form, and back.

use super::params::Params;
use crate::format::secrets;
use crate::memory::TriggerFields;
use crate::memory::memories::NewMemory;
use crate::memory::revise::{Priority, Revision};
use crate::model::field::{ADDS, COMMANDS, ERRORS, EXAMPLES, FILES, GUARD, TAGS, TOPIC, URGENCY};
use crate::model::{Code, Entry, Error, Examples, GuardMode, Kind, Result, Scope, Urgency};
use crate::workspace::Call;

/// A form has each field twice: as it is typed, and under this prefix as it was shown. Only what
/// differs is written, so a save leaves all else as its author spelled it.
pub const SHOWN_PREFIX: &str = "shown.";

/// Returns the fields of the entry's form, with their texts.
pub fn texts_of(entry: &Entry) -> Params {
    let has = |key| entry.kind.field_spec(key).is_some();
    let lines = |items: Option<Vec<String>>| items.unwrap_or_default().join("\n");
    let mut texts = Params::default().with("text", &entry.text);
    if has(TOPIC.key) {
        texts = texts.with("topic", entry.get(TOPIC).unwrap_or_default());
    }
    if has(TAGS.key) {
        texts = texts.with("tags", entry.get(TAGS).unwrap_or_default().join(", "));
    }
    if entry.kind == Kind::Directive {
        texts = texts.with("priority", entry.get(URGENCY).unwrap_or(Urgency::Normal));
    }
    if has(FILES.key) && entry.scope() != Scope::User {
        texts = texts.with("files", lines(entry.get(FILES)));
    }
    if has(GUARD.key) {
        let examples = entry.get(EXAMPLES).unwrap_or_default();
        texts = texts
            .with("commands", lines(entry.get(COMMANDS)))
            .with("errors", lines(entry.get(ERRORS)))
            .with("guard", entry.guard_mode().unwrap_or(GuardMode::Off))
            .with("adds", lines(entry.get(ADDS)))
            .with("stops", examples.stops.join("\n"))
            .with("allows", examples.allows.join("\n"));
    }
    texts
}

/// Returns a field's text if it was sent, and is not what the form showed.
pub fn changed<'a>(form: &'a Params, name: &str) -> Option<&'a str> {
    let typed = form.raw(name)?;
    let shown = form.raw(&format!("{SHOWN_PREFIX}{name}"));
    shown
        .is_none_or(|shown| !shown.lines().eq(typed.lines()))
        .then_some(typed)
}

pub fn revision(form: &Params) -> Result<Revision> {
    let urgency = match changed(form, "priority") {
        Some(_) => form.optional("priority")?,
        None => None,
    };
    // A stale entry's form says how it is to be tied to the code as it is now.
    let files = changed(form, "files").or(form.raw("checked-files"));
    Ok(Revision {
        text: changed(form, "text").map(String::from),
        topic: changed(form, "topic").map(|topic| topic.trim().into()),
        tags: changed(form, "tags").map(|tags| vec![tags.into()]),
        priority: urgency.map(Priority::Urgency),
        files: files.map(items),
        is_verified: form.raw("verified").is_some(),
        triggers: triggers(form)?,
        base_version: Some(form.required("seen")?),
        ..Revision::default()
    })
}

/// What is left blank is taken over from the memories that it replaces.
pub fn new_memory(form: &Params) -> Result<NewMemory> {
    let mut triggers = triggers(form)?;
    triggers.guard = triggers.guard.filter(|mode| *mode != GuardMode::Off);
    let scope = form.optional("scope")?.unwrap_or_default();
    if scope == Scope::Instance {
        return Err(Error::invalid("`scope` is project, private or user."));
    }
    Ok(NewMemory {
        text: form.text("text").into(),
        topic: form.non_blank("topic"),
        replaces: form.all("replaces")?,
        tags: form.non_blank("tags").map(|tags| vec![tags]),
        files: changed(form, "files").map(items),
        triggers,
        scope,
    })
}

fn triggers(form: &Params) -> Result<TriggerFields> {
    let guard = match changed(form, "guard") {
        Some(_) => form.optional("guard")?,
        None => None,
    };
    let has_new_examples = changed(form, "stops").or(changed(form, "allows")).is_some();
    Ok(TriggerFields {
        commands: changed(form, "commands").map(items),
        errors: changed(form, "errors").map(items),
        guard,
        // Blank space counts in a pattern.
        adds: changed(form, "adds").map(|text| text.lines().map(String::from).collect()),
        examples: has_new_examples.then(|| Examples {
            stops: items(form.text("stops")),
            allows: items(form.text("allows")),
        }),
    })
}

fn items(text: &str) -> Vec<String> {
    let lines = text.lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

/// Returns the field that an error is about, so that it can be shown there.
pub fn field_at_fault<'a>(call: &Call, form: &'a Params, error: &Error) -> Option<&'a str> {
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    let is_named = |name: &str| {
        let spellings = [
            format!("`{name}`"),
            format!(" in {name} "),
            format!("takes no {name}"),
        ];
        spellings
            .iter()
            .any(|spelling| error.message.contains(spelling))
    };
    let mut fields = form
        .iter()
        .filter(|(name, _)| changed(form, name).is_some());
    let found = match error.code {
        Code::SecretDetected => {
            fields.find(|(_, text)| secrets::find(text, allowed).next().is_some())
        }
        _ if is_named("examples") => return Some("stops"),
        _ => fields.find(|(name, _)| is_named(name)),
    };
    found
        .map(|(name, _)| name)
        .or(form.raw("text").and(Some("text")))
}
