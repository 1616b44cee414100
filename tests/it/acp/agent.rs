//! A scripted ACP agent: this test program, started again with only `run_as_agent` selected.
//!
//! A subagent's task is its script, a JSON list of actions. For an ATLAS step the script is in
//! `~/steps.json`, under the step's key. All that the agent hears goes to `~/heard.jsonl`.

use std::fs::{self, File};
use std::io::{Write, stdin};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio, exit};

use serde_json::{Value, json};

use crate::support::{BINARY, Client, Era, eventually, text};

const STEPS: [(&str, &str); 6] = [
    ("judge", "stances"),
    ("analyze", "complexity"),
    ("breakdown", "subtasks"),
    ("learn", "requiredKnowledge"),
    ("act", "outcomes"),
    ("synthesize", "insights"),
];

/// `manner` is `full`, `plain` (no system prompt, models or modes) or `logged-out`.
pub fn command(manner: &str) -> Value {
    let test = "acp::agent::run_as_agent";
    let program = std::env::current_exe().unwrap();
    json!([
        program,
        "--exact",
        "--ignored",
        "--nocapture",
        test,
        format!("manner={manner}")
    ])
}

#[test]
#[ignore = "no test: the ACP tests start it as their agent"]
fn run_as_agent() {
    let manner =
        std::env::args().find_map(|argument| argument.strip_prefix("manner=").map(String::from));
    let Some(manner) = manner else { return };
    let home = PathBuf::from(std::env::var_os("HOME").unwrap());
    // The lock is free again only when every agent and each one's child has gone.
    let alive = File::create(home.join("alive")).unwrap();
    alive.lock_shared().unwrap();
    #[expect(clippy::zombie_processes, reason = "it is left for the server to end")]
    let _stray = Command::new("sleep")
        .arg("120")
        .stdin(alive)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut agent = Agent {
        home,
        server: None,
        script: Vec::new(),
        results: Vec::new(),
    };
    println!();
    loop {
        let request = agent.hear();
        let result = match (text(&request["method"]), &*manner) {
            ("initialize", "plain") => json!({"protocolVersion": 1}),
            ("initialize", _) => {
                json!({"protocolVersion": 1, "agentCapabilities": {"sessionCapabilities": {"systemPrompt": {}}}})
            }
            ("session/new", "logged-out") => {
                send(
                    json!({"id": request["id"], "error": {"code": -32000, "message": "Authentication required"}}),
                );
                continue;
            }
            ("session/new", _) => agent.open(&request["params"]["mcpServers"][0], manner == "full"),
            ("session/prompt", _) => agent.follow(text(&request["params"]["prompt"][0]["text"])),
            ("session/set_config_option", _) => json!({"configOptions": []}),
            _ => json!({}),
        };
        send(json!({"id": request["id"], "result": result}));
    }
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    println!("{message}");
}

fn update(update: Value) {
    send(json!({"method": "session/update", "params": {"sessionId": "s", "update": update}}));
}

fn say(text: &str) {
    for part in text.split_inclusive(' ') {
        update(
            json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": part}}),
        );
    }
}

struct Agent {
    home: PathBuf,
    server: Option<Client>,
    script: Vec<Value>,
    /// Of its tool calls and requests for permission.
    results: Vec<Value>,
}

impl Agent {
    fn hear(&self) -> Value {
        let Some(Ok(line)) = stdin().lines().next() else {
            exit(0)
        };
        let log = File::options()
            .append(true)
            .create(true)
            .open(self.home.join("heard.jsonl"));
        log.unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn open(&mut self, server: &Value, offers_choices: bool) -> Value {
        let mut command = Command::new(text(&server["command"]));
        command
            .args(server["args"].as_array().unwrap().iter().map(text))
            .env_clear();
        let env = server["env"].as_array().unwrap().iter();
        command
            .envs(env.map(|variable| (text(&variable["name"]), text(&variable["value"]))))
            .current_dir("/");
        self.server = Some(Client::start(command.env("HOME", &self.home), Era::Legacy));
        let models =
            ["big-1", "claude-haiku-9"].map(|model| json!({"value": model, "name": model}));
        let modes =
            ["default", "plan", "acceptEdits"].map(|mode| json!({"id": mode, "name": mode}));
        if !offers_choices {
            return json!({"sessionId": "s"});
        }
        json!({
                "sessionId": "s",
                "modes": {"currentModeId": "acceptEdits", "availableModes": modes},
                "configOptions": [{"id": "m", "name": "Model", "category": "model", "type": "select", "currentValue": "big-1", "options": models}],
        })
    }

    /// Runs the script up to its next `end`, or all of it. A refused answer gets the rest.
    fn follow(&mut self, prompt: &str) -> Value {
        if let Some((_, task)) = prompt.split_once("## Your task\n") {
            self.script = serde_json::from_str(task).unwrap();
        } else if prompt.contains("## Your answer") {
            let schema: Value = serde_json::from_str(prompt.lines().last().unwrap()).unwrap();
            let (step, _) = STEPS
                .iter()
                .find(|(_, key)| schema["properties"][key].is_object())
                .unwrap();
            let steps: Value =
                serde_json::from_slice(&fs::read(self.home.join("steps.json")).unwrap()).unwrap();
            self.script = steps[step].as_array().unwrap().clone();
        }
        while !self.script.is_empty() {
            let action = self.script.remove(0);
            if let Some(reason) = self.act(text(&action[0]), &action[1], &action[2]) {
                return json!({"stopReason": reason});
            }
        }
        json!({"stopReason": "end_turn"})
    }

    /// Gives a reason to stop, if the action is one.
    fn act(&mut self, verb: &str, first: &Value, second: &Value) -> Option<Value> {
        let file = |home: &Path| home.join(text(first));
        match verb {
            "say" => say(text(first)),
            "say-file" => say(&fs::read_to_string(file(&self.home)).unwrap()),
            "report" => say(&json!(self.results).to_string()),
            "end" => return Some(first.clone()),
            "call" => {
                say("Let me see.");
                update(json!({"sessionUpdate": "tool_call", "toolCallId": "c", "title": first}));
                self.results.push(
                    self.server
                        .as_mut()
                        .unwrap()
                        .call(text(first), second.clone()),
                );
            }
            "call-own" => {
                let args = ["call", text(first), &second.to_string()];
                let output = Command::new(BINARY).args(args).output().unwrap();
                self.results
                    .push(serde_json::from_slice(&output.stdout).unwrap());
            }
            "ask" => self.ask(first.clone(), second),
            "touch" => fs::write(file(&self.home), "").unwrap(),
            "await" => eventually("the agent's cue", || file(&self.home).exists()),
            "crash" => {
                eprintln!("{}", fs::read_to_string(file(&self.home)).unwrap());
                exit(3);
            }
            "await-cancel" => {
                assert_eq!(self.hear()["method"], "session/cancel");
                return Some("cancelled".into());
            }
            "hang" => loop {
                std::thread::park();
            },
            _ => panic!("no such action: {verb}"),
        }
        None
    }

    /// Records the option that was chosen, or else the whole answer. `offered` is the kinds of
    /// option, or null for all.
    fn ask(&mut self, mut call: Value, offered: &Value) {
        (call["sessionUpdate"], call["toolCallId"]) =
            ("tool_call".into(), self.results.len().to_string().into());
        let all = json!(["allow_always", "allow_once", "reject_always", "reject_once"]);
        let kinds = offered.as_array().or(all.as_array()).unwrap().iter();
        let options: Value = kinds
            .map(|kind| json!({"optionId": kind, "name": kind, "kind": kind}))
            .collect();
        let params = json!({"sessionId": "s", "toolCall": {"toolCallId": call["toolCallId"]}, "options": options});
        update(call);
        send(json!({"id": "p", "method": "session/request_permission", "params": params}));
        let answer = self.hear();
        let chosen = answer.pointer("/result/outcome/optionId");
        self.results.push(chosen.unwrap_or(&answer).clone());
    }
}
