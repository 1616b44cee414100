//! JSON-RPC requests to an agent, one at a time. While one waits for its response, the agent's own
//! requests and notifications are handled.

use std::time::{Duration, Instant};

use agent_client_protocol::v1::schema::{
    CancelNotification, ErrorCode, RequestPermissionOutcome, RequestPermissionRequest,
    RequestPermissionResponse, SessionId, SessionNotification, SessionUpdate,
};
use agent_client_protocol::{JsonRpcMessage, JsonRpcRequest, JsonRpcResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::permissions::AgentLimits;
use super::pipes::{GRACE_PERIOD, Pipes, Received};
use super::redact::without_secrets;
use super::transcript::Transcript;
use crate::model::{Code, Error, Result, excerpt};
use crate::workspace::Call;

/// How often cancellation and the time limit are checked.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct AgentConnection<'a> {
    /// `None` until a session has been opened.
    pub session_id: Option<SessionId>,
    pub transcript: Transcript,
    call: &'a Call,
    pipes: Pipes,
    limits: AgentLimits,
    /// For the whole connection, counted from `started`.
    time_limit: Duration,
    started: Instant,
    last_request_id: u64,
    is_cancelling: bool,
}

/// A JSON-RPC error that an agent answered with.
#[derive(Deserialize)]
pub struct AcpError {
    code: ErrorCode,
    message: String,
    data: Option<Value>,
}

impl AcpError {
    fn describe(&self, method: &str) -> String {
        let details = match &self.data {
            Some(data) => format!("{} {data}", self.message),
            None => self.message.clone(),
        };
        let details = excerpt(&without_secrets(&details), 500);
        match self.code {
            ErrorCode::AuthRequired => format!(
                "The agent needs a login ({details}). Log in with its own command, then try again."
            ),
            _ => format!("The agent answered {method} with an error: {details}"),
        }
    }
}

impl<'a> AgentConnection<'a> {
    pub fn new(call: &'a Call, pipes: Pipes, limits: AgentLimits, time_limit: Duration) -> Self {
        Self {
            session_id: None,
            transcript: Transcript::default(),
            call,
            pipes,
            limits,
            time_limit,
            started: Instant::now(),
            last_request_id: 0,
            is_cancelling: false,
        }
    }

    /// Sends a request and returns its response. If the agent answers with an error, it is ended.
    pub fn request<R: JsonRpcRequest + Serialize>(&mut self, request: &R) -> Result<R::Response> {
        match self.try_request(request)? {
            Ok(response) => Ok(response),
            Err(error) => Err(self.fail(&error.describe(request.method()))),
        }
    }

    /// Sends a request that the agent may turn down and still go on.
    pub fn try_request<R: JsonRpcRequest + Serialize>(
        &mut self,
        request: &R,
    ) -> Result<Result<R::Response, AcpError>> {
        let method = request.method();
        self.last_request_id += 1;
        let id = self.last_request_id;
        self.pipes
            .send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": request}));

        let mut response = self.await_response(method)?;
        let error = response["error"].take();
        if error.is_null() {
            if let Ok(result) = R::Response::from_json(method, response["result"].take()) {
                return Ok(Ok(result));
            }
        } else if let Ok(error) = AcpError::deserialize(error) {
            return Ok(Err(error));
        }
        Err(self.fail(&format!("The agent's answer to {method} is not valid ACP.")))
    }

    /// Ends the agent, and returns an error with `cause` and the agent's last output.
    pub fn fail(&mut self, cause: &str) -> Error {
        self.pipes.close();
        let output = self.pipes.last_output();
        if output.is_empty() {
            return Error::new(Code::Upstream, cause);
        }
        Error::new(
            Code::Upstream,
            format!("{cause}\nIts last output:\n{output}"),
        )
    }

    fn await_response(&mut self, method: &str) -> Result<Value> {
        let mut next_check = Instant::now();
        loop {
            if Instant::now() >= next_check {
                next_check = Instant::now() + POLL_INTERVAL;
                if let Some(cause) = self.cause_to_stop(method) {
                    self.cancel();
                    return Err(self.fail(&cause));
                }
            }
            match self.poll_for_response() {
                Received::Message(response) => return Ok(response),
                Received::Nothing => {}
                Received::Closed => {
                    let how = match self.pipes.close() {
                        Some(status) => format!("ended ({status})"),
                        None => "closed its stdout".into(),
                    };
                    return Err(self.fail(&format!("The agent {how} before it answered {method}.")));
                }
            }
        }
    }

    fn cause_to_stop(&self, method: &str) -> Option<String> {
        if self.call.control.is_cancelled() {
            return Some("The run was cancelled by its caller.".into());
        }
        if self.call.control.is_shutting_down() {
            return Some("The server ended before the agent had answered.".into());
        }
        if self.started.elapsed() >= self.time_limit {
            return Some(format!(
                "The agent had not answered {method} at the time limit of {:?} \
                 (worker.timeoutSeconds).",
                self.time_limit
            ));
        }
        None
    }

    /// Asks the agent to stop, and gives it a moment to do so.
    fn cancel(&mut self) {
        let Some(session_id) = self.session_id.clone() else {
            return;
        };
        let asked = Instant::now();
        self.is_cancelling = true;
        let notification = CancelNotification::new(session_id);
        let method = notification.method();
        self.pipes
            .send(json!({"jsonrpc": "2.0", "method": method, "params": notification}));
        while asked.elapsed() < GRACE_PERIOD {
            match self.poll_for_response() {
                Received::Nothing => {}
                Received::Message(_) | Received::Closed => break,
            }
        }
    }

    /// Receives one message. The awaited response is returned; any other message is handled here.
    fn poll_for_response(&mut self) -> Received {
        let message = match self.pipes.receive(POLL_INTERVAL) {
            Received::Message(message) => message,
            no_message => return no_message,
        };
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => self.handle_request(id, method, &message["params"]),
            (Some(method), None) => self.handle_notification(method, &message["params"]),
            (None, Some(id)) if *id == self.last_request_id => return Received::Message(message),
            (None, _) => {}
        }
        Received::Nothing
    }

    /// No files and no terminal were offered, so permission is all that an agent may ask for.
    fn handle_request(&self, id: &Value, method: &str, params: &Value) {
        let outcome = RequestPermissionRequest::parse_message(method, params)
            .and_then(|request| self.decide_permission(request));
        let response = match outcome {
            Ok(outcome) => {
                let result = RequestPermissionResponse::new(outcome);
                json!({"jsonrpc": "2.0", "id": id, "result": result})
            }
            Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        };
        self.pipes.send(response);
    }

    fn decide_permission(
        &self,
        request: RequestPermissionRequest,
    ) -> agent_client_protocol::Result<RequestPermissionOutcome> {
        if self.is_cancelling {
            return Ok(RequestPermissionOutcome::Cancelled);
        }
        let tool_call = self.transcript.with_known_fields(request.tool_call);
        // The outcome `cancelled` would tell the agent that its whole turn is over.
        self.limits
            .decide(self.call, &tool_call, &request.options)
            .ok_or_else(|| {
                agent_client_protocol::Error::invalid_params()
                    .data("Permission is refused, and no option says so.")
            })
    }

    /// Records an update of this session, and reports each new tool call as progress.
    fn handle_notification(&mut self, method: &str, params: &Value) {
        let Ok(notification) = SessionNotification::parse_message(method, params) else {
            return;
        };
        if self.session_id.as_ref() != Some(&notification.session_id) {
            return;
        }
        if let SessionUpdate::ToolCall(tool_call) = &notification.update {
            let title = excerpt(&without_secrets(&tool_call.title), 120);
            self.call.control.report_progress(&title);
        }
        self.transcript.record(notification.update);
    }
}
