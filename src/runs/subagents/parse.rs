//! From a file's text to a definition. Where it leaves a doubt, the subagent gets less.

use super::definition::{Definition, PermissionMode};
use super::header::{self, Field, Header, Key};
use super::{AUTO, hook_list, tool_list};
use crate::format::refuse_conflict_markers;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Diagnostic, excerpt};

const INHERIT: &str = "inherit";
const MODELS: [&str; 4] = ["haiku", "sonnet", "opus", INHERIT];
const NAME_CHARS: usize = 64;
const MAX_ITEMS: usize = 200;
const LIST: &str = "Write names with commas between them";

pub struct Parsed {
    /// Also of a broken file, which still hides the definitions that it was to replace.
    pub name: String,
    pub definition: Result<Definition, Diagnostic>,
    pub notices: Vec<Diagnostic>,
}

/// A name as it is listed and compared: `SEO Expert` is `seo-expert`.
pub fn slug(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty());
    words
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
        .chars()
        .take(NAME_CHARS)
        .collect()
}

pub fn name_of_file(path: &str) -> String {
    let file = path.rsplit('/').next().unwrap_or(path);
    slug(file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

pub fn parse(path: &str, text: &str) -> Parsed {
    let mut notices = Vec::new();
    let definition = refuse_conflict_markers(text)
        .and_then(|()| header::read(text))
        .and_then(|header| define(name_of_file(path), header, &mut notices));
    let name = match &definition {
        Ok(definition) => Some(definition.name.clone()),
        Err(_) => header::intended_name(text)
            .map(slug)
            .filter(|name| !name.is_empty()),
    };
    Parsed {
        name: name.unwrap_or_else(|| name_of_file(path)),
        definition,
        notices,
    }
}

fn define(
    name: String,
    Header { fields, body }: Header,
    notices: &mut Vec<Diagnostic>,
) -> Result<Definition, Diagnostic> {
    let mut it = Definition {
        name,
        description: String::new(),
        prompt: body,
        model: INHERIT.into(),
        permission_mode: PermissionMode::Default,
        tools: None,
        disallowed_tools: Vec::new(),
        hooks: Vec::new(),
        skills: Vec::new(),
        color: None,
    };
    let mut modes = Vec::new();
    for field in &fields {
        let (Some(key), text) = (field.key, field.text()) else {
            continue;
        };
        let mut doubt = |what: &str, fix| notices.push(field.problem(what, fix));
        let names = || tool_list::names(field).filter(|names| names.len() <= MAX_ITEMS);
        match key {
            Key::Name if text.starts_with(['[', '{', '<']) || slug(&text).is_empty() => {
                doubt(
                    "is no name, so the file's is used",
                    "Write a name such as `api-tester`",
                );
            }
            Key::Name => it.name = slug(&text),
            Key::Description => it.description = text,
            Key::Prompt => it.prompt = format!("{text}\n\n{}", it.prompt).trim().into(),
            Key::Model => it.model = model(field, notices),
            Key::Color => it.color = Some(excerpt(&text, 40)).filter(|color| !color.is_empty()),
            Key::Skills => match tool_list::items(field) {
                Some(skills) => it.skills.extend(skills.into_iter().take(MAX_ITEMS)),
                None => doubt("is no list of words, and is ignored", LIST),
            },
            Key::Tools => {
                let names = names().unwrap_or_default();
                if names.is_empty() && text != "[]" {
                    let fix = "Write names with commas between them, `all`, or `[]` for none";
                    doubt("is empty or cannot be read, so no tool is allowed", fix);
                }
                it.tools = Some(match &it.tools {
                    Some(earlier) => tool_list::intersection(earlier, &names),
                    None => names,
                });
            }
            Key::DisallowedTools => {
                it.disallowed_tools
                    .extend(names().ok_or(field.problem("cannot be read", LIST))?);
            }
            Key::PermissionMode if text.is_empty() => {}
            Key::PermissionMode => {
                modes.push(
                    text.replace(['-', '_', ' '], "")
                        .parse()
                        .unwrap_or_else(|_| {
                            let fix =
                                "Use plan, default, acceptEdits, dontAsk or bypassPermissions";
                            doubt("is no mode, so `plan` is used", fix);
                            PermissionMode::Plan
                        }),
                );
            }
            Key::Hooks => it.hooks.extend(hook_list::read(field, notices)?),
        }
    }
    it.permission_mode = modes.into_iter().min().unwrap_or(PermissionMode::Default);
    let on_tools = |it: &&Field| it.key.is_none() && it.written.to_lowercase().contains("tool");
    if let Some(field) = fields.iter().find(on_tools).filter(|_| it.tools.is_none()) {
        notices.push(field.problem(
            "is not read, so no tool is allowed",
            "List them under `tools`",
        ));
        it.tools = Some(Vec::new());
    }
    completed(it)
}

fn completed(mut it: Definition) -> Result<Definition, Diagnostic> {
    if it.prompt.is_empty() {
        it.prompt.clone_from(&it.description);
    }
    if it.description.is_empty() {
        let mut lines = it
            .prompt
            .lines()
            .map(|line| line.trim_start_matches('#').trim());
        it.description = excerpt(lines.find(|line| !line.is_empty()).unwrap_or_default(), 200);
    }
    let (message, fix) = if it.prompt.is_empty() {
        (
            "it has no prompt".into(),
            "Write what the subagent is to do",
        )
    } else if it.prompt.chars().count() > ENTRY_CHARS {
        (
            format!("its prompt has over {ENTRY_CHARS} characters"),
            "Move some to a file that it names",
        )
    } else if it.name.is_empty() || it.name == AUTO {
        (
            format!("`{}` cannot be a subagent's name", it.name),
            "Give it another `name`",
        )
    } else {
        return Ok(it);
    };
    Err(Diagnostic::new(1, message, fix))
}

fn model(field: &Field, notices: &mut Vec<Diagnostic>) -> String {
    let (text, lower) = (field.text(), field.text().to_lowercase());
    if MODELS.contains(&&*lower) {
        return lower;
    }
    let is_id = text.len() <= 200
        && text.starts_with(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.:/@[]".contains(c));
    if is_id
        && MODELS
            .iter()
            .all(|known| strsim::damerau_levenshtein(known, &lower) > 1)
    {
        return text;
    }
    if !text.is_empty() {
        let fix = "Write haiku, sonnet, opus, inherit or a model's id";
        notices.push(field.problem("is no model, so `inherit` is used", fix));
    }
    INHERIT.into()
}
