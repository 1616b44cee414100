//! A loopback server that answers as AgentAPI's OpenAPI description says, and keeps each request.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub const TIME: &str = "2026-01-02T03:04:05.678+01:00";

#[derive(Clone)]
pub struct Request {
    /// Such as `GET /status`.
    pub route: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

pub struct StandIn {
    /// The host and port.
    pub place: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub struct Wire(TcpStream);

impl StandIn {
    /// The connection is closed when `answer` returns.
    pub fn start(
        answer: impl Fn(&Request, &mut Wire) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let place = listener.local_addr().unwrap().to_string();
        let answer = Arc::new(answer);
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let kept = requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = answer.clone();
                let kept = kept.clone();
                thread::spawn(move || {
                    stream.set_nodelay(true)?;
                    let request = Request::read(&stream)?;
                    kept.lock().unwrap().push(request.clone());
                    answer(&request, &mut Wire(stream))
                });
            }
        });
        Self { place, requests }
    }

    /// An idle agent that has had this conversation.
    pub fn idle(messages: Value) -> Self {
        Self::start(move |request, wire| {
            let (method, path) = request.route.split_once(' ').unwrap();
            let mut body = match (method, path.rsplit('/').next().unwrap()) {
                ("GET", "status") => {
                    json!({"status": "stable", "agent_type": "goose", "transport": "pty"})
                }
                ("GET", "messages") => json!({"messages": messages}),
                ("POST", "message") if request.is_message() => json!({"ok": true}),
                ("POST", "upload") => {
                    json!({"ok": true, "filePath": format!("/uploads/{}", request.file().0)})
                }
                _ => return wire.problem(422, json!({"message": "not a request of this API"})),
            };
            body["$schema"] = "https://example.com/reply.json".into();
            wire.send(200, "application/json", &body.to_string())
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.place)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut head = (&mut reader)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty());
        let route = head
            .next()
            .ok_or(io::ErrorKind::UnexpectedEof)?
            .replace(" HTTP/1.1", "");
        let headers: HashMap<String, String> = head
            .filter_map(|line| {
                line.split_once(": ")
                    .map(|(key, value)| (key.to_lowercase(), value.into()))
            })
            .collect();
        let mut body = vec![
            0;
            headers
                .get("content-length")
                .map_or(0, |length| length.parse().unwrap())
        ];
        reader.read_exact(&mut body)?;
        Ok(Self {
            route,
            headers,
            body,
        })
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// Both fields are required, and no other is allowed.
    fn is_message(&self) -> bool {
        let body = self.json();
        self.headers["content-type"] == "application/json"
            && body.as_object().unwrap().len() == 2
            && body["content"].is_string()
            && (body["type"] == "user" || body["type"] == "raw")
    }

    /// The name and content of a form's one part, which must be `file`.
    pub fn file(&self) -> (String, &[u8]) {
        let kind = &self.headers["content-type"];
        let boundary = kind.strip_prefix("multipart/form-data; boundary=").unwrap();
        let part = self
            .body
            .strip_prefix(format!("--{boundary}\r\n").as_bytes())
            .unwrap();
        let part = part
            .strip_suffix(format!("\r\n--{boundary}--\r\n").as_bytes())
            .unwrap();
        let (head, rest) = part.split_at(
            part.windows(4)
                .position(|bytes| bytes == b"\r\n\r\n")
                .unwrap(),
        );
        let name = str::from_utf8(head)
            .unwrap()
            .strip_prefix("Content-Disposition: form-data; name=\"file\"; filename=\"")
            .and_then(|rest| rest.strip_suffix("\"\r\nContent-Type: application/octet-stream"));
        (name.unwrap().into(), &rest[4..])
    }
}

impl Wire {
    /// `kind` is the content type, which further header lines may follow.
    pub fn send(&mut self, status: u16, kind: &str, body: &str) -> io::Result<()> {
        let head = format!("Content-Type: {kind}\r\nContent-Length: {}", body.len());
        self.0
            .write_all(format!("HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}").as_bytes())
    }

    pub fn problem(&mut self, status: u16, fault: Value) -> io::Result<()> {
        let body =
            json!({"title": "Failed", "status": status, "detail": "generic", "errors": [fault]});
        self.send(status, "application/problem+json", &body.to_string())
    }

    pub fn begin_events(&mut self) -> io::Result<()> {
        let head = "Content-Type: text/event-stream\r\nTransfer-Encoding: chunked";
        self.0
            .write_all(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n").as_bytes())
    }

    pub fn chunk(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        let bytes = bytes.as_ref();
        self.0
            .write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat())
    }

    /// Says nothing until the client hangs up.
    pub fn hold(&mut self) -> io::Result<()> {
        self.0.read(&mut [0]).map(drop)
    }
}
