//! Tests of the table as a whole, one of which generates docs/tools.md from it.

use std::fmt::Write;

use serde_json::{Value, json};

use super::table::{Effect, RegisteredTool, TOOLS, Toolset};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
const MARK: &str =
    "<!-- Generated from the tool table: UPDATE_DOCS=1 cargo test --lib reference -->\n";

fn section(spec: &RegisteredTool) -> String {
    let effect = match spec.info.effect {
        Effect::Reads => "Reads only.",
        Effect::Adds => "Adds.",
        Effect::AddsOnce => "Adds; a repeat adds nothing.",
        Effect::Replaces => "Replaces or removes.",
        Effect::Delegates => "Hands work to another program.",
    };
    let mut text = format!(
        "\n### `{}`\n\n{} *{effect}*\n",
        spec.info.name, spec.info.description
    );
    let rows = argument_rows("", &json!(spec.schema()));
    if !rows.is_empty() {
        write!(text, "\n| Argument | Type | |\n|---|---|---|\n{rows}").unwrap();
    }
    text
}

fn argument_rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    let properties = schema["properties"].as_object().into_iter().flatten();
    for (name, node) in
        properties.filter(|(name, _)| !["workingDirectory", "instance_id"].contains(&name.as_str()))
    {
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|it| it.contains(&name[..].into()));
        let (mark, kind) = (if is_required { "" } else { "?" }, type_of(node));
        let description = node["description"].as_str().unwrap_or_default();
        writeln!(rows, "| `{prefix}{name}`{mark} | {kind} | {description} |").unwrap();
        rows += &argument_rows(&format!("{prefix}{name}."), node);
        rows += &argument_rows(&format!("{prefix}{name}[]."), &node["items"]);
    }
    rows
}

fn type_of(node: &Value) -> String {
    let kind = node["type"].as_str().unwrap_or("any");
    match (
        node["enum"].as_array(),
        node.get("minimum"),
        node.get("maximum"),
    ) {
        (Some(words), ..) => {
            Vec::from_iter(words.iter().map(|it| format!("`{}`", it.as_str().unwrap()))).join(", ")
        }
        (_, Some(min), Some(max)) => format!("{kind}, {min} to {max}"),
        (_, Some(min), None) => format!("{kind}, from {min}"),
        _ if kind == "array" => format!("array of {}", type_of(&node["items"])),
        _ => kind.into(),
    }
}

/// Names and arguments are a promise, so a change to them has to show in this page's diff.
#[test]
fn the_tool_reference_is_current() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut expected = format!("{}{MARK}", page.split(MARK).next().unwrap());
    for toolset in Toolset::ALL {
        write!(expected, "\n## Toolset `{toolset}`\n").unwrap();
        expected.extend(
            TOOLS
                .iter()
                .filter(|it| it.info.toolsets[0] == *toolset)
                .map(section),
        );
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, expected).unwrap();
    }
    assert!(page == expected, "docs/tools.md is out of date. {MARK}");
}

fn assert_portable(tool: &str, node: &Value) {
    assert!(node["type"].is_string(), "{tool}: {node} needs one type");
    for keyword in ["$ref", "anyOf", "oneOf", "allOf", "format", "default"] {
        assert!(node.get(keyword).is_none(), "{tool}: {node} has {keyword}");
    }
    let properties = node["properties"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values());
    properties
        .chain(node.get("items"))
        .for_each(|child| assert_portable(tool, child));
}

#[test]
fn names_and_schemas_suit_every_client() {
    for spec in &TOOLS {
        assert!(crate::config::is_plain_name(spec.info.name, 40));
        assert!(
            std::ptr::eq(RegisteredTool::named(spec.info.name).unwrap(), spec),
            "a name stands twice"
        );
        assert_portable(spec.info.name, &json!(spec.schema()));
    }
}
