//! A small MCP client on a child's stdin and stdout. The tests, examples and benchmarks share it.

#![allow(
    dead_code,
    clippy::unwrap_used,
    reason = "each user needs a part, and a failure should stop it"
)]

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a hang takes this long, however busy the machine is.
const REPLY_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    /// Begins with `initialize`.
    Legacy,
    /// Each request names its protocol version.
    Modern,
}

pub struct Client {
    pub child: Child,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// Messages that came while another was awaited.
    backlog: VecDeque<Value>,
    era: Era,
    last_id: u64,
}

impl Client {
    pub fn start(command: &mut Command, era: Era) -> Self {
        Self::start_with_version(command, era, "2025-11-25")
    }

    /// `legacy_version` is the revision that `initialize` asks for.
    pub fn start_with_version(command: &mut Command, era: Era, legacy_version: &str) -> Self {
        Self::start_as(command, era, "test", legacy_version)
    }

    /// `name` is the one that a legacy client gives itself.
    pub fn start_as(command: &mut Command, era: Era, name: &str, legacy_version: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, output)) = (
            BufReader::new(child.stdout.take().unwrap()).lines(),
            channel(),
        );
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                let _ = sender
                    .send(serde_json::from_str(&line).unwrap_or(json!({"notProtocol": line})));
            }
        });
        let input = child.stdin.take();
        let backlog = VecDeque::new();
        let mut client = Self {
            child,
            greeting: Value::Null,
            input,
            output,
            backlog,
            era,
            last_id: 0,
        };
        let identity = json!({"name": name, "version": "1"});
        let hello =
            json!({"protocolVersion": legacy_version, "capabilities": {}, "clientInfo": identity});
        client.greeting = match era {
            Era::Legacy => client.request("initialize", hello)["result"].take(),
            Era::Modern => client.request("server/discover", json!({}))["result"].take(),
        };
        if era == Era::Legacy {
            client.notify("notifications/initialized", json!({}));
        }
        client
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        self.send_bytes(format!("{message}\n").as_bytes());
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.era == Era::Modern {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.last_id += 1;
        let message =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send_bytes(format!("{message}\n").as_bytes());
        self.last_id
    }

    pub fn send_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// The first message that is `wanted`, or `None` if the server's output ends before it.
    pub fn next_where(&mut self, wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        if let Some(place) = self.backlog.iter().position(&wanted) {
            return self.backlog.remove(place);
        }
        loop {
            let message = match self.output.recv_timeout(REPLY_TIMEOUT) {
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {
                    panic!("no answer; got {:?}", self.backlog)
                }
                message => message.ok()?,
            };
            if wanted(&message) {
                return Some(message);
            }
            self.backlog.push_back(message);
        }
    }

    /// The whole JSON-RPC response.
    pub fn response(&mut self, id: u64) -> Value {
        self.next_where(|message| message["id"] == id)
            .expect("the server ended without answering")
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    /// The reply to a call that was sent earlier.
    pub fn reply(&mut self, id: u64) -> Value {
        let mut response = self.response(id);
        assert!(response["result"].is_object(), "{response}");
        response["result"]["structuredContent"].take()
    }

    /// A tool's reply, whether it succeeded or not.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.send_call(tool, arguments);
        self.reply(id)
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments);
        assert_eq!(reply["success"], true, "{tool}: {reply}");
        reply
    }

    /// The `error` of a call that must fail with `code`.
    #[track_caller]
    pub fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> Value {
        let mut reply = self.call(tool, arguments);
        assert_eq!(reply["error"]["code"], code, "{tool}: {reply}");
        reply["error"].take()
    }

    /// Waits for a notification, and gives its parameters.
    pub fn notification(&mut self, method: &str) -> Value {
        self.next_where(|message| message["method"] == method)
            .expect("the server ended")["params"]
            .take()
    }

    /// Messages that have come and that nobody asked for yet.
    pub fn take_backlog(&mut self) -> Vec<Value> {
        self.backlog
            .drain(..)
            .chain(self.output.try_iter())
            .collect()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn finish(mut self) -> ExitStatus {
        self.close_input();
        self.child.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
