//! Runs whose worker is a spawned agent.

#![cfg(unix)]

mod agent;
mod failures;
mod limits;
mod workflows;

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::atlas::answers;
use crate::support::{Scratch, eventually, text, write_file};

/// A project whose user has the scripted agent as worker.
fn with_agent() -> Scratch {
    let scratch = Scratch::new();
    set_worker(&scratch, json!({}));
    scratch
}

fn set_worker(scratch: &Scratch, more: Value) {
    let mut worker = json!({"type": "acp", "command": agent::command("full")});
    worker
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    write_file(
        &scratch.home.join(".agi-mcp/config.json"),
        json!({"worker": worker}).to_string(),
    );
}

fn subagent(name: &str, script: Value) -> Value {
    json!({"subagent": name, "task": script.to_string()})
}

/// Scripts an answer to each ATLAS step, behind the actions that `before` has for it.
fn script_steps(scratch: &Scratch, before: Value) {
    let mut steps = answers();
    for (step, answer) in steps.as_object_mut().unwrap() {
        let mut script = before[step].as_array().cloned().unwrap_or_default();
        script.push(json!([
            "say",
            format!("Here it is:\n```json\n{answer:#}\n```")
        ]));
        *answer = script.into();
    }
    write_file(&scratch.home.join("steps.json"), steps.to_string());
}

fn task() -> Value {
    json!({"task_id": "perf", "description": "Speed up the database"})
}

/// The parameters of each such message that an agent got.
fn heard(scratch: &Scratch, method: &str) -> Vec<Value> {
    let log = fs::read_to_string(scratch.home.join("heard.jsonl")).unwrap_or_default();
    let messages = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages
        .filter(|message| message["method"] == method)
        .map(|message| message["params"].clone())
        .collect()
}

fn prompts(scratch: &Scratch) -> Vec<String> {
    heard(scratch, "session/prompt")
        .iter()
        .map(|params| text(&params["prompt"][0]["text"]).into())
        .collect()
}

/// What a script's `report` said.
#[track_caller]
fn reported(reply: &Value) -> Value {
    assert_eq!(reply["status"], "completed", "{reply}");
    serde_json::from_str(text(&reply["result"]["content"])).unwrap()
}

#[track_caller]
fn assert_failed(reply: &Value, cause: &str) {
    assert!(
        reply["status"] == "failed" && text(&reply["cause"]).contains(cause),
        "{reply}"
    );
}

fn await_cue(scratch: &Scratch, name: &str) {
    eventually(name, || scratch.home.join(name).exists());
}

fn give_cue(scratch: &Scratch, name: &str) {
    write_file(&scratch.home.join(name), "");
}

fn has_agents(scratch: &Scratch) -> bool {
    File::open(scratch.home.join("alive"))
        .unwrap()
        .try_lock()
        .is_err()
}

#[track_caller]
fn assert_no_agent_is_left(scratch: &Scratch) {
    eventually("the agent and its child end", || !has_agents(scratch));
}
