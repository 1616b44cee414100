//! A server on a free loopback port, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Era, Scratch, text};

pub const MCP_HEADERS: &str =
    "Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n";

pub struct Server {
    pub child: Child,
    pub address: String,
    log: Option<JoinHandle<String>>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    /// The body, or the last event of a stream.
    #[track_caller]
    pub fn json(&self) -> Value {
        let event = self
            .body
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("data: "));
        serde_json::from_str(event.unwrap_or(&self.body)).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

pub fn message(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).to_string()
}

impl Server {
    pub fn start(scratch: &Scratch) -> Self {
        Self::of(&mut scratch.command(&["serve"]))
    }

    pub fn of(command: &mut Command) -> Self {
        let command = command
            .args(["--http", "0"])
            .stdin(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let address = lines.find_map(|line| {
            Some(
                line.split_once(" at http://")?
                    .1
                    .strip_suffix("/mcp")?
                    .into(),
            )
        });
        let log = Some(std::thread::spawn(move || lines.collect()));
        Self {
            child,
            address: address.expect("the server did not start"),
            log,
        }
    }

    /// Ends the server, and gives what it wrote to stderr once it was up.
    pub fn log(mut self) -> String {
        let log = self.log.take().unwrap();
        drop(self);
        log.join().unwrap()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(90)))
            .unwrap();
        stream
    }

    /// Sends `request` as it is, and reads until the server closes the connection.
    pub fn exchange(&self, request: &str) -> Response {
        let mut stream = self.connect();
        let mut response = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    /// In HTTP/1.0, whose replies are never chunked. Each of `headers` ends with a line end.
    pub fn request(&self, path: &str, headers: &str, body: &str) -> String {
        let own = format!("Host: {}\r\n", self.address);
        let host = if headers.contains("Host:") { "" } else { &own };
        let length = body.len();
        format!("POST {path} HTTP/1.0\r\n{host}{headers}Content-Length: {length}\r\n\r\n{body}")
    }

    pub fn post(&self, headers: &str, body: &str) -> Response {
        self.exchange(&self.request("/mcp", headers, body))
    }

    /// A plain JSON-RPC request, with no header of its own.
    pub fn plain(&self, method: &str, params: Value) -> Value {
        self.post("", &message(method, params)).json()
    }

    pub fn mcp(&self, era: Era, headers: &str) -> Session<'_> {
        let mut headers = format!("{MCP_HEADERS}{headers}");
        if era == Era::Legacy {
            let hello = json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {},
                "clientInfo": {"name": "test", "version": "1"},
            });
            let greeting = self.post(&headers, &message("initialize", hello));
            headers += &format!(
                "Mcp-Session-Id: {}\r\n",
                greeting.header("mcp-session-id").unwrap()
            );
            let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
            assert_eq!(self.post(&headers, &ready.to_string()).status, 202);
        }
        Session {
            server: self,
            headers,
            era,
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Session<'a> {
    server: &'a Server,
    pub headers: String,
    era: Era,
}

impl Session<'_> {
    pub fn request(&self, method: &str, params: Value) -> Response {
        let (headers, body) = self.headers_and_body(method, params);
        self.server.post(&headers, &body)
    }

    pub fn headers_and_body(&self, method: &str, mut params: Value) -> (String, String) {
        let mut headers = self.headers.clone();
        if self.era == Era::Modern {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            headers += &format!("MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {method}\r\n");
            if let Some(name) = params.get("name").or(params.get("uri")) {
                headers += &format!("Mcp-Name: {}\r\n", text(name));
            }
        }
        (headers, message(method, params))
    }

    #[track_caller]
    pub fn result(&self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params).json();
        assert!(response["result"].is_object(), "{response}");
        response["result"].take()
    }

    /// A tool's reply, whether it succeeded or not.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.result("tools/call", json!({"name": tool, "arguments": arguments}))["structuredContent"]
            .take()
    }
}
