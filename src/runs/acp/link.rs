//! Requests to an agent, one at a time. While one waits, the agent's own messages are dealt with.

use std::time::{Duration, Instant};

use agent_client_protocol::v1::schema::{
    CancelNotification, ErrorCode, RequestPermissionOutcome, RequestPermissionRequest,
    RequestPermissionResponse, SessionId, SessionNotification,
};
use agent_client_protocol::{JsonRpcMessage, JsonRpcRequest, JsonRpcResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::permissions::Policy;
use super::pipes::{GRACE, Heard, Pipes};
use super::transcript::Transcript;
use super::{failure, without_secrets};
use crate::model::{Error, Result, excerpt};
use crate::workspace::Call;

const TICK: Duration = Duration::from_millis(100);

pub struct Link<'a> {
    pub call: &'a Call,
    pub session: Option<SessionId>,
    pub transcript: Transcript,
    pipes: Pipes,
    policy: Policy,
    time_limit: Duration,
    started: Instant,
    last_id: u64,
    is_stopping: bool,
}

/// An error that an agent answered with.
#[derive(Deserialize)]
pub struct Objection {
    code: ErrorCode,
    message: String,
    data: Option<Value>,
}

impl Objection {
    pub fn describe(&self) -> String {
        let data = self
            .data
            .as_ref()
            .map(|data| format!(" {data}"))
            .unwrap_or_default();
        excerpt(&without_secrets(&format!("{}{data}", self.message)), 500)
    }
}

impl<'a> Link<'a> {
    pub fn new(call: &'a Call, pipes: Pipes, policy: Policy, time_limit: Duration) -> Self {
        let (session, transcript, last_id, is_stopping) = Default::default();
        let started = Instant::now();
        Self {
            call,
            session,
            transcript,
            pipes,
            policy,
            time_limit,
            started,
            last_id,
            is_stopping,
        }
    }

    pub fn request<R: JsonRpcRequest + Serialize>(&mut self, request: &R) -> Result<R::Response> {
        self.attempt(request)?.map_err(|objection| {
            let said = objection.describe();
            self.fail(&match objection.code {
                ErrorCode::AuthRequired => format!(
                    "The agent needs a login ({said}). Log in with its own command, then try again."
                ),
                _ => format!(
                    "The agent answered {} with an error: {said}",
                    request.method()
                ),
            })
        })
    }

    /// For a request that the agent may turn down and still go on.
    pub fn attempt<R: JsonRpcRequest + Serialize>(
        &mut self,
        request: &R,
    ) -> Result<Result<R::Response, Objection>> {
        let method = request.method();
        self.last_id += 1;
        self.pipes.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": request}),
        );
        let mut response = self.response(method)?;
        let read = match response["error"].take() {
            Value::Null => R::Response::from_json(method, response["result"].take())
                .ok()
                .map(Ok),
            error => Objection::deserialize(error).ok().map(Err),
        };
        read.ok_or_else(|| self.fail(&format!("The agent's answer to {method} is not valid ACP.")))
    }

    fn response(&mut self, method: &str) -> Result<Value> {
        let mut checked: Option<Instant> = None;
        loop {
            if checked.is_none_or(|it| it.elapsed() >= TICK) {
                checked = Some(Instant::now());
                if let Some(cause) = self.cause_to_stop(method) {
                    self.cancel();
                    return Err(self.fail(&cause));
                }
            }
            match self.hear() {
                Heard::Message(response) => return Ok(response),
                Heard::Nothing => {}
                Heard::End => {
                    let how = self
                        .pipes
                        .close()
                        .map_or("closed its stdout".into(), |status| {
                            format!("ended ({status})")
                        });
                    return Err(self.fail(&format!("The agent {how} before it answered {method}.")));
                }
            }
        }
    }

    fn cause_to_stop(&self, method: &str) -> Option<String> {
        if self.call.control.is_cancelled() {
            return Some("The run was cancelled by its caller.".into());
        }
        (self.started.elapsed() >= self.time_limit).then(|| {
            format!(
                "The agent had not answered {method} at the time limit of {:?} (worker.timeoutSeconds).",
                self.time_limit
            )
        })
    }

    /// Asks the agent to stop, and gives it a moment to.
    fn cancel(&mut self) {
        let Some(session) = self.session.clone() else {
            return;
        };
        let (notice, asked) = (CancelNotification::new(session), Instant::now());
        self.is_stopping = true;
        self.pipes
            .send(json!({"jsonrpc": "2.0", "method": notice.method(), "params": notice}));
        while asked.elapsed() < GRACE && matches!(self.hear(), Heard::Nothing) {}
    }

    /// Deals with one message, and hands on only the response that is awaited.
    fn hear(&mut self) -> Heard {
        let message = match self.pipes.listen(TICK) {
            Heard::Message(message) => message,
            other => return other,
        };
        match (message["method"].as_str(), message.get("id")) {
            (None, Some(id)) if *id == self.last_id => return Heard::Message(message),
            (None, _) => {}
            (Some(method), Some(id)) => {
                self.pipes
                    .send(match self.answer(method, &message["params"]) {
                        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
                        Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
                    });
            }
            (Some(method), None) => {
                let notice = SessionNotification::parse_message(method, &message["params"]).ok();
                let own = notice.filter(|it| Some(&it.session_id) == self.session.as_ref());
                if let Some(title) = own.and_then(|it| self.transcript.note(it.update)) {
                    self.call
                        .control
                        .report_progress(&excerpt(&without_secrets(&title), 120));
                }
            }
        }
        Heard::Nothing
    }

    /// No files and no terminal were offered, so permission is all that an agent may ask for.
    fn answer(
        &self,
        method: &str,
        params: &Value,
    ) -> agent_client_protocol::Result<RequestPermissionResponse> {
        let request = RequestPermissionRequest::parse_message(method, params)?;
        Ok(RequestPermissionResponse::new(match self.is_stopping {
            true => RequestPermissionOutcome::Cancelled,
            false => {
                let tool_call = self.transcript.in_full(request.tool_call);
                self.policy.decide(self.call, &tool_call, &request.options)
            }
        }))
    }

    /// Ends the agent, and adds its last words to `cause`.
    pub fn fail(&mut self, cause: &str) -> Error {
        self.pipes.close();
        match self.pipes.last_words() {
            words if words.is_empty() => failure(cause),
            words => failure(format!("{cause}\nIts last output:\n{words}")),
        }
    }
}
