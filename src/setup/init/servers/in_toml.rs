//! The server's entry in Codex's config.

use toml_edit::Item;

use super::arguments::with_toolsets;
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::{Client, Diagnostic};
use crate::setup::init::client_config::{
    EXPECTED_SERVERS, PROGRAM, is_our_program, is_our_server, not_our_program, wrong_type_at,
};
use crate::setup::init::project_file::parse_toml;
use crate::setup::init::toml_insert::{item_at, list, with_table};

/// Returns the name of our server's entry, if the config has one.
pub fn name_in(config: &Source) -> Result<Option<String>, Diagnostic> {
    let key = Client::Codex.servers_key();
    let document = parse_toml(&config.text)?;
    let Some(servers) = document.get(key) else {
        return Ok(None);
    };
    let Some(table) = servers.as_table_like() else {
        let offset = servers.span().map(|span| span.start);
        return Err(wrong_type_at(config, offset, key, EXPECTED_SERVERS));
    };
    let ours = table
        .iter()
        .find(|(name, entry)| is_our_server(name, program_of(entry)));
    Ok(ours.map(|(name, _)| name.into()))
}

pub fn with_server(config: &Source, toolsets: Option<&str>) -> Result<Option<Source>, Diagnostic> {
    let key = Client::Codex.servers_key();
    let Some(name) = name_in(config)? else {
        let arguments = with_toolsets(vec!["serve".into()], toolsets);
        let members = [
            ("command".into(), format!("\"{PROGRAM}\"")),
            ("args".into(), list(&arguments)),
        ];
        return with_table(config, &[key, PROGRAM], &members).map(Some);
    };
    if toolsets.is_none() {
        return Ok(None);
    }
    let document = parse_toml(&config.text)?;
    let splices = item_at(document.as_item(), &[key, &name])
        .and_then(|entry| toolset_splices(entry, toolsets))
        .ok_or_else(|| not_our_program(config, &name))?;
    Ok((!splices.is_empty()).then(|| config.spliced(splices)))
}

fn program_of(entry: &Item) -> Option<&str> {
    entry.get("command")?.as_str()
}

/// Returns `None` for an entry that does not run our program with a list of words.
fn toolset_splices(entry: &Item, toolsets: Option<&str>) -> Option<Vec<Splice>> {
    if !is_our_program(program_of(entry)?) {
        return None;
    }
    let args = entry.get("args")?.as_array()?;
    let given: Vec<String> = args
        .iter()
        .map(|word| word.as_str().map(String::from))
        .collect::<Option<_>>()?;
    let wanted = with_toolsets(given.clone(), toolsets);
    let quoted = |word: &String| toml_edit::Value::from(word).to_string();
    let mut splices = Vec::new();
    let mut end = args.span()?.start + 1;
    for ((node, old), new) in args.iter().zip(&given).zip(&wanted) {
        end = node.span()?.end;
        if old != new {
            splices.push(Splice::new(node.span()?, quoted(new)));
        }
    }
    let added: Vec<String> = wanted[given.len()..].iter().map(quoted).collect();
    if !added.is_empty() {
        let separator = if given.is_empty() { "" } else { ", " };
        splices.push(Splice::insert(
            end,
            format!("{separator}{}", added.join(", ")),
        ));
    }
    Some(splices)
}
