//! Why a request failed, and what to do about it.

use std::io::ErrorKind;

use serde::{Deserialize, Serialize};
use serde_json::json;
use ureq::Timeout;
use ureq::http::StatusCode;

use super::address::{AgentApiAddress, URL_VARIABLE};
use super::route::{DoubtAdvice, Route};
use super::timeout::TIMEOUT_VARIABLE;
use crate::model::{Code, Error, Time, excerpt};

const MAX_CAUSE_CHARS: usize = 600;
/// AgentAPI answers a message to a busy agent with a plain 500. Only these words tell it apart.
const BUSY_PHRASE: &str = "waiting for user input";

const ACP_TURN_ADVICE: &str = "The agent may just be at work: with --experimental-acp, AgentAPI \
    answers a message only once the agent is done, and until then get_status, agent_get_messages \
    and further messages wait too. Leave it running, and follow it with subscribe_events, which \
    does not wait.";

pub enum RequestFailure {
    Transport(ureq::Error),
    Status {
        status: StatusCode,
        body: Vec<u8>,
    },
    /// A success, but not one that AgentAPI gives.
    Unexpected(String),
    Cancelled,
    /// This server is ending, and gave up waiting.
    ShutDown,
}

impl From<ureq::Error> for RequestFailure {
    fn from(cause: ureq::Error) -> Self {
        Self::Transport(cause)
    }
}

impl RequestFailure {
    /// Returns the error for the caller: what failed, why, and what to do next.
    pub fn into_error(self, address: &AgentApiAddress, route: &Route) -> Error {
        let diagnosis = self.diagnose();
        let redact = |text: &str| excerpt(&address.without_credentials(text), MAX_CAUSE_CHARS);
        let details = FailureDetails {
            request: format!("{} {}{}", route.method(), address.base, route.path),
            status: self.http_status(),
            cause: redact(&diagnosis.cause),
            location: diagnosis.location.as_deref().map(redact),
            time: Time::now().to_string(),
            may_have_arrived: route
                .payload
                .is_some()
                .then_some(diagnosis.may_have_arrived),
        };

        let may_be_in_acp_turn = self.is_unanswered() && route.waits_for_acp_turn();
        let mut sentences = vec![details.summary()];
        if let Some(payload) = &route.payload
            && diagnosis.may_have_arrived
        {
            sentences.push(match payload.if_in_doubt {
                DoubtAdvice::Look(start) if may_be_in_acp_turn => {
                    format!("{start} subscribe_events.")
                }
                DoubtAdvice::Look(start) => format!("{start} agent_get_messages."),
                DoubtAdvice::Fixed(sentence) => sentence.into(),
            });
        }
        if may_be_in_acp_turn {
            sentences.push(ACP_TURN_ADVICE.into());
        }
        sentences.push(diagnosis.advice);
        Error::new(Code::Upstream, sentences.join(" ").trim_end()).with_details(json!(details))
    }

    /// Returns whether time ran out after the connection was made, here or at a proxy.
    fn is_unanswered(&self) -> bool {
        match self {
            Self::Transport(ureq::Error::Timeout(stage)) => {
                !matches!(stage, Timeout::Resolve | Timeout::Connect)
            }
            Self::Status { status, .. } => *status == StatusCode::GATEWAY_TIMEOUT,
            _ => false,
        }
    }

    fn http_status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(status.as_u16()),
            _ => None,
        }
    }

    fn diagnose(&self) -> Diagnosis {
        match self {
            Self::Transport(cause) => diagnose_transport(cause),
            Self::Status { status, body } => diagnose_status(*status, body),
            Self::Unexpected(cause) => Diagnosis::in_doubt(
                format!("the answer is not AgentAPI's ({cause})"),
                check_address_advice(),
            ),
            Self::Cancelled => Diagnosis::in_doubt("the call was cancelled", ""),
            Self::ShutDown => Diagnosis::in_doubt("agi-mcp ended before the answer came", ""),
        }
    }
}

/// The `details` of the error.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FailureDetails {
    request: String,
    status: Option<u16>,
    cause: String,
    location: Option<String>,
    time: String,
    /// Set only for a POST.
    #[serde(skip_serializing_if = "Option::is_none")]
    may_have_arrived: Option<bool>,
}

impl FailureDetails {
    /// Returns the first sentence of the error's message.
    fn summary(&self) -> String {
        let with_status = match self.status {
            Some(status) => format!(" with HTTP {status}"),
            None => String::new(),
        };
        let at_location = match &self.location {
            Some(location) => format!(" (at {location})"),
            None => String::new(),
        };
        let cause = self.cause.trim_end_matches('.');
        format!(
            "{} failed{with_status}: {cause}{at_location}.",
            self.request
        )
    }
}

struct Diagnosis {
    cause: String,
    /// The part of the request that the server objects to.
    location: Option<String>,
    advice: String,
    may_have_arrived: bool,
}

impl Diagnosis {
    /// For a request that certainly had no effect.
    fn refused(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            location: None,
            advice: advice.into(),
            may_have_arrived: false,
        }
    }

    /// For a request that may have had its effect.
    fn in_doubt(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            may_have_arrived: true,
            ..Self::refused(cause, advice)
        }
    }
}

/// An `application/problem+json` body.
#[derive(Default, Deserialize)]
struct ProblemBody {
    title: Option<String>,
    detail: Option<String>,
    errors: Option<Vec<ProblemItem>>,
}

#[derive(Deserialize)]
struct ProblemItem {
    message: Option<String>,
    location: Option<String>,
}

impl ProblemBody {
    /// Returns the most specific text that is not blank. `detail` is generic beside `errors`.
    fn cause(&self) -> Option<String> {
        let messages = self.join_errors(|error| error.message.as_deref());
        [messages, self.detail.clone(), self.title.clone()]
            .into_iter()
            .flatten()
            .find(|text| !text.trim().is_empty())
    }

    fn location(&self) -> Option<String> {
        self.join_errors(|error| error.location.as_deref())
    }

    fn join_errors(&self, text_of: fn(&ProblemItem) -> Option<&str>) -> Option<String> {
        let texts: Vec<_> = self.errors.as_ref()?.iter().filter_map(text_of).collect();
        let joined = texts.join("; ");
        (!joined.is_empty()).then_some(joined)
    }
}

fn check_address_advice() -> String {
    format!("Check that {URL_VARIABLE} is AgentAPI's own address, without /chat.")
}

fn diagnose_transport(cause: &ureq::Error) -> Diagnosis {
    use ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
    use ureq::Error::{BodyExceedsLimit, HostNotFound, Io, Timeout as TimedOut};

    let start_advice =
        format!("Start AgentAPI (`agentapi server -- AGENT`), or correct {URL_VARIABLE}.");
    match cause {
        Io(cause) if cause.kind() == ConnectionRefused => {
            Diagnosis::refused("the connection was refused", start_advice)
        }
        Io(cause) if [HostUnreachable, NetworkUnreachable].contains(&cause.kind()) => {
            Diagnosis::refused(cause.to_string(), start_advice)
        }
        HostNotFound => Diagnosis::refused("the host was not found", start_advice),
        TimedOut(Timeout::Resolve | Timeout::Connect) => {
            Diagnosis::refused("connecting timed out", start_advice)
        }
        TimedOut(_) => Diagnosis::in_doubt(
            "it timed out",
            format!("To wait longer, raise {TIMEOUT_VARIABLE}."),
        ),
        BodyExceedsLimit(bytes) => Diagnosis::in_doubt(
            format!("the answer is over {} KiB", bytes >> 10),
            check_address_advice(),
        ),
        _ => Diagnosis::in_doubt(
            cause.to_string(),
            format!("Check that AgentAPI is still running, and that {URL_VARIABLE} is right."),
        ),
    }
}

fn diagnose_status(status: StatusCode, body: &[u8]) -> Diagnosis {
    let problem: ProblemBody = serde_json::from_slice(body).unwrap_or_default();
    let cause = problem.cause().unwrap_or_else(|| plain_cause(status, body));
    let diagnosis = match status.as_u16() {
        _ if cause.contains(BUSY_PHRASE) => Diagnosis::refused(
            cause,
            "The agent is busy, and the message was not queued. Wait until get_status says \
             `stable`, then send it again.",
        ),
        300..400 => Diagnosis::refused(
            cause,
            format!("Redirects are not followed: set {URL_VARIABLE} to the final address."),
        ),
        400 if cause.to_lowercase().contains("host") => Diagnosis::refused(
            cause,
            "Use a host name that AgentAPI allows, or add this one to its AGENTAPI_ALLOWED_HOSTS.",
        ),
        401 | 403 => Diagnosis::refused(cause, format!("Check the credentials in {URL_VARIABLE}.")),
        404 | 405 => Diagnosis::refused(cause, check_address_advice()),
        400..500 => Diagnosis::refused(cause, "Correct the request, then try again."),
        _ => Diagnosis::in_doubt(cause, "AgentAPI's log may say more."),
    };
    Diagnosis {
        location: problem.location(),
        ..diagnosis
    }
}

/// Returns the body as text, or the status's standard phrase if the body is blank.
fn plain_cause(status: StatusCode, body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    if text.trim().is_empty() {
        status.canonical_reason().unwrap_or("no reason").into()
    } else {
        text.into_owned()
    }
}
