//! Tests of the registry as a whole, one of which generates docs/tools.md from it.

use std::fmt::Write;

use serde_json::{Value, json};

use super::info::Effect;
use super::registry::{RegisteredTool, TOOLS};
use super::toolset::Toolset;

const PAGE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
/// What follows this line of the page is generated.
const MARKER: &str =
    "<!-- Generated from the tool table: UPDATE_DOCS=1 cargo test --lib reference -->\n";
/// These are left out of each tool's table.
const SHARED_ARGUMENTS: [&str; 2] = ["workingDirectory", "instance_id"];

fn tool_section(tool: &RegisteredTool) -> String {
    let effect = match tool.info.effect {
        Effect::Reads => "Reads only.",
        Effect::Adds => "Adds.",
        Effect::AddsOnce => "Adds; a repeat adds nothing.",
        Effect::Replaces => "Replaces or removes.",
        Effect::Delegates => "Hands work to another program.",
    };
    let mut text = format!(
        "\n### `{}`\n\n{} *{effect}*\n",
        tool.info.name, tool.info.description
    );
    let rows = argument_rows("", &json!(tool.schema()));
    if !rows.is_empty() {
        write!(text, "\n| Argument | Type | |\n|---|---|---|\n{rows}").unwrap();
    }
    text
}

/// Returns a table row for each property of `schema`, nested ones included.
fn argument_rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    let Some(properties) = schema["properties"].as_object() else {
        return rows;
    };
    let required = schema["required"].as_array();
    for (name, property) in properties {
        if SHARED_ARGUMENTS.contains(&name.as_str()) {
            continue;
        }
        let is_required = required.is_some_and(|names| names.contains(&json!(name)));
        let mark = if is_required { "" } else { "?" };
        let kind = describe_type(property);
        let description = property["description"].as_str().unwrap_or_default();
        writeln!(rows, "| `{prefix}{name}`{mark} | {kind} | {description} |").unwrap();
        rows += &argument_rows(&format!("{prefix}{name}."), property);
        rows += &argument_rows(&format!("{prefix}{name}[]."), &property["items"]);
    }
    rows
}

fn describe_type(schema: &Value) -> String {
    if let Some(words) = schema["enum"].as_array() {
        let quoted: Vec<String> = words
            .iter()
            .map(|word| format!("`{}`", word.as_str().unwrap()))
            .collect();
        return quoted.join(", ");
    }
    let kind = schema["type"].as_str().unwrap_or("any");
    match (schema.get("minimum"), schema.get("maximum")) {
        (Some(min), Some(max)) => format!("{kind}, {min} to {max}"),
        (Some(min), None) => format!("{kind}, from {min}"),
        _ if kind == "array" => format!("array of {}", describe_type(&schema["items"])),
        _ => kind.into(),
    }
}

/// Names and arguments are a promise, so a change to them has to show in this page's diff.
#[test]
fn the_tool_reference_is_current() {
    let page = std::fs::read_to_string(PAGE_PATH).unwrap();
    let page = page.replace("\r\n", "\n");
    let introduction = page.split(MARKER).next().unwrap();
    let mut expected = format!("{introduction}{MARKER}");
    for toolset in Toolset::ALL {
        write!(expected, "\n## Toolset `{toolset}`\n").unwrap();
        for tool in &TOOLS {
            if tool.info.toolsets[0] == *toolset {
                expected += &tool_section(tool);
            }
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE_PATH, expected).unwrap();
        return;
    }
    assert!(page == expected, "docs/tools.md is out of date. {MARKER}");
}

fn assert_portable(tool: &str, node: &Value) {
    assert!(node["type"].is_string(), "{tool}: {node} needs one type");
    for keyword in ["$ref", "anyOf", "oneOf", "allOf", "format", "default"] {
        assert!(node.get(keyword).is_none(), "{tool}: {node} has {keyword}");
    }
    if let Some(properties) = node["properties"].as_object() {
        for property in properties.values() {
            assert_portable(tool, property);
        }
    }
    if let Some(items) = node.get("items") {
        assert_portable(tool, items);
    }
}

#[test]
fn names_and_schemas_suit_every_client() {
    for tool in &TOOLS {
        let name = tool.info.name;
        assert!(crate::config::is_plain_name(name, 40));
        let first_with_name = RegisteredTool::named(name).unwrap();
        assert!(std::ptr::eq(first_with_name, tool), "a name stands twice");
        assert_portable(name, &json!(tool.schema()));
    }
}
