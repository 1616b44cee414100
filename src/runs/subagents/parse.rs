//! From a file's text to a definition. Where the text leaves a doubt, the subagent gets less.

use super::definition::{AUTO, Definition, INHERIT_MODEL};
use super::header;
use super::header_field::{HeaderField, HeaderKey};
use super::{hook_list, list_field, tool_list};
use crate::format::refuse_conflict_markers;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Diagnostic, excerpt};
use crate::runs::permission_mode::PermissionMode;

const KNOWN_MODELS: [&str; 4] = ["haiku", "sonnet", "opus", INHERIT_MODEL];
const MAX_NAME_CHARS: usize = 64;
const MAX_LIST_ITEMS: usize = 200;
const LIST_FIX: &str = "Write names with commas between them";

pub struct ParsedDefinition {
    /// A broken file has one too, and still hides the definition that it was to replace.
    pub name: String,
    pub definition: Result<Definition, Diagnostic>,
    pub notices: Vec<Diagnostic>,
}

/// Returns a name as it is listed and compared: `SEO Expert` is `seo-expert`.
pub fn slug(name: &str) -> String {
    let words: Vec<&str> = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let slug = words.join("-").to_lowercase();
    slug.chars().take(MAX_NAME_CHARS).collect()
}

/// Returns the name of a definition that has no `name` key.
pub fn name_of_file(path: &str) -> String {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let stem = file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem);
    slug(stem)
}

pub fn parse(path: &str, text: &str) -> ParsedDefinition {
    let mut notices = Vec::new();
    let definition = read_definition(path, text, &mut notices);
    let name = match &definition {
        Ok(definition) => definition.name.clone(),
        Err(_) => header::intended_name(text)
            .map(slug)
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| name_of_file(path)),
    };
    ParsedDefinition {
        name,
        definition,
        notices,
    }
}

fn read_definition(
    path: &str,
    text: &str,
    notices: &mut Vec<Diagnostic>,
) -> Result<Definition, Diagnostic> {
    refuse_conflict_markers(text)?;
    let header = header::read(text)?;
    let mut definition = Definition {
        name: name_of_file(path),
        description: String::new(),
        prompt: header.body,
        model: INHERIT_MODEL.into(),
        permission_mode: PermissionMode::Default,
        tools: None,
        disallowed_tools: Vec::new(),
        hooks: Vec::new(),
        skills: Vec::new(),
        color: None,
    };
    let mut modes = Vec::new();
    for field in &header.fields {
        let Some(key) = field.key else {
            continue;
        };
        let text = field.text();
        match key {
            HeaderKey::Name => {
                if let Some(name) = read_name(field, notices) {
                    definition.name = name;
                }
            }
            HeaderKey::Description => definition.description = text,
            HeaderKey::Prompt => {
                definition.prompt = format!("{text}\n\n{}", definition.prompt).trim().into();
            }
            HeaderKey::Model => definition.model = read_model(field, notices),
            HeaderKey::Color => {
                definition.color = Some(excerpt(&text, 40)).filter(|color| !color.is_empty());
            }
            HeaderKey::Skills => definition.skills.extend(read_skills(field, notices)),
            HeaderKey::Tools => {
                let tools = read_allowed_tools(field, notices);
                definition.tools = match &definition.tools {
                    Some(earlier) => Some(tool_list::intersection(earlier, &tools)),
                    None => Some(tools),
                };
            }
            HeaderKey::DisallowedTools => match read_tool_names(field) {
                Some(tools) => definition.disallowed_tools.extend(tools),
                None => return Err(field.problem("cannot be read", LIST_FIX)),
            },
            HeaderKey::PermissionMode if text.is_empty() => {}
            HeaderKey::PermissionMode => modes.push(read_mode(field, notices)),
            HeaderKey::Hooks => definition.hooks.extend(hook_list::read(field, notices)?),
        }
    }
    if let Some(strictest) = modes.into_iter().min() {
        definition.permission_mode = strictest;
    }
    if definition.tools.is_none()
        && let Some(field) = header
            .fields
            .iter()
            .find(|field| is_unknown_tool_key(field))
    {
        let fix = "List them under `tools`";
        notices.push(field.problem("is not read, so no tool is allowed", fix));
        definition.tools = Some(Vec::new());
    }
    fill_in_prompt_and_description(&mut definition);
    validate(&definition)?;
    Ok(definition)
}

fn is_unknown_tool_key(field: &HeaderField) -> bool {
    field.key.is_none() && field.written_key.to_lowercase().contains("tool")
}

fn read_name(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> Option<String> {
    let text = field.text();
    let name = slug(&text);
    if text.starts_with(['[', '{', '<']) || name.is_empty() {
        let fix = "Write a name such as `api-tester`";
        notices.push(field.problem("is no name, so the file's is used", fix));
        return None;
    }
    Some(name)
}

fn read_model(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> String {
    let text = field.text();
    let lowercase = text.to_lowercase();
    if KNOWN_MODELS.contains(&lowercase.as_str()) {
        return lowercase;
    }
    let is_typo = |known: &&str| strsim::damerau_levenshtein(known, &lowercase) <= 1;
    if looks_like_model_id(&text) && !KNOWN_MODELS.iter().any(is_typo) {
        return text;
    }
    if !text.is_empty() {
        let fix = "Write haiku, sonnet, opus, inherit or a model's id";
        notices.push(field.problem("is no model, so `inherit` is used", fix));
    }
    INHERIT_MODEL.into()
}

fn looks_like_model_id(text: &str) -> bool {
    let is_id_char = |c: char| c.is_alphanumeric() || "-_.:/@[]".contains(c);
    text.len() <= 200 && text.starts_with(char::is_alphanumeric) && text.chars().all(is_id_char)
}

fn read_skills(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> Vec<String> {
    let Some(mut skills) = list_field::items(field) else {
        notices.push(field.problem("is no list of words, and is ignored", LIST_FIX));
        return Vec::new();
    };
    skills.truncate(MAX_LIST_ITEMS);
    skills
}

fn read_allowed_tools(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> Vec<String> {
    let tools = read_tool_names(field).unwrap_or_default();
    if tools.is_empty() && field.text() != "[]" {
        let fix = "Write names with commas between them, `all`, or `[]` for none";
        notices.push(field.problem("is empty or cannot be read, so no tool is allowed", fix));
    }
    tools
}

/// Returns `None` if the list cannot be read or is too long.
fn read_tool_names(field: &HeaderField) -> Option<Vec<String>> {
    list_field::tool_names(field).filter(|names| names.len() <= MAX_LIST_ITEMS)
}

fn read_mode(field: &HeaderField, notices: &mut Vec<Diagnostic>) -> PermissionMode {
    if let Ok(mode) = field.text().replace(['-', '_', ' '], "").parse() {
        return mode;
    }
    let fix = "Use plan, default, acceptEdits, dontAsk or bypassPermissions";
    notices.push(field.problem("is no mode, so `plan` is used", fix));
    PermissionMode::Plan
}

/// Makes a missing prompt from the description, or a missing description from the prompt.
fn fill_in_prompt_and_description(definition: &mut Definition) {
    if definition.prompt.is_empty() {
        definition.prompt.clone_from(&definition.description);
    }
    if definition.description.is_empty() {
        let first_line = definition
            .prompt
            .lines()
            .map(|line| line.trim_start_matches('#').trim())
            .find(|line| !line.is_empty());
        definition.description = excerpt(first_line.unwrap_or_default(), 200);
    }
}

fn validate(definition: &Definition) -> Result<(), Diagnostic> {
    if definition.prompt.is_empty() {
        let fix = "Write what the subagent is to do";
        return Err(Diagnostic::new(1, "it has no prompt", fix));
    }
    if definition.prompt.chars().count() > ENTRY_CHARS {
        let message = format!("its prompt has over {ENTRY_CHARS} characters");
        return Err(Diagnostic::new(
            1,
            message,
            "Move some to a file that it names",
        ));
    }
    if definition.name.is_empty() || definition.name == AUTO {
        let message = format!("`{}` cannot be a subagent's name", definition.name);
        return Err(Diagnostic::new(1, message, "Give it another `name`"));
    }
    Ok(())
}
