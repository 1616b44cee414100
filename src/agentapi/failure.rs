//! Why a request failed, and what to do about it.

use std::io::ErrorKind;

use serde::{Deserialize, Serialize};
use serde_json::json;
use ureq::Timeout;
use ureq::http::StatusCode;

use super::address::{Address, URL_VARIABLE};
use super::client::{Route, TIMEOUT_VARIABLE};
use crate::model::{Code, Error, Time, excerpt};

const CAUSE_CHARS: usize = 600;
/// AgentAPI answers a message to a busy agent with a plain 500. Only these words tell it apart.
const BUSY: &str = "waiting for user input";

pub enum Failure {
    Transport(ureq::Error),
    Status(StatusCode, Vec<u8>),
    /// A success, but not one that AgentAPI gives.
    Unexpected(String),
    Cancelled,
}

impl From<ureq::Error> for Failure {
    fn from(cause: ureq::Error) -> Self {
        Self::Transport(cause)
    }
}

/// An `application/problem+json` body.
#[derive(Default, Deserialize)]
struct Problem {
    title: Option<String>,
    detail: Option<String>,
    errors: Option<Vec<Fault>>,
}

#[derive(Deserialize)]
struct Fault {
    message: Option<String>,
    location: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    request: String,
    status: Option<u16>,
    cause: String,
    location: Option<String>,
    time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    may_have_arrived: Option<bool>,
}

struct Diagnosis {
    cause: String,
    location: Option<String>,
    advice: String,
    may_have_arrived: bool,
}

impl Diagnosis {
    fn refused(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            location: None,
            advice: advice.into(),
            may_have_arrived: false,
        }
    }

    fn in_doubt(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            may_have_arrived: true,
            ..Self::refused(cause, advice)
        }
    }
}

impl Failure {
    pub fn explained(self, address: &Address, route: &Route) -> Error {
        let status = if let Self::Status(status, _) = &self {
            Some(status.as_u16())
        } else {
            None
        };
        let Diagnosis {
            cause,
            location,
            advice,
            may_have_arrived,
        } = match self {
            Self::Transport(cause) => of_transport(&cause),
            Self::Status(status, body) => of_status(status, &body),
            Self::Unexpected(cause) => Diagnosis::in_doubt(
                format!("the answer is not AgentAPI's ({cause})"),
                check_address(),
            ),
            Self::Cancelled => Diagnosis::in_doubt("the call was cancelled", ""),
        };
        let shown = |text: &str| excerpt(&address.without_credentials(text), CAUSE_CHARS);
        let details = Details {
            request: format!("{} {}{}", route.method(), address.base, route.path),
            status,
            cause: shown(&cause),
            location: location.as_deref().map(shown),
            time: Time::now().to_string(),
            may_have_arrived: route.payload.as_ref().map(|_| may_have_arrived),
        };
        let status = status
            .map(|it| format!(" with HTTP {it}"))
            .unwrap_or_default();
        let place = details
            .location
            .as_ref()
            .map(|it| format!(" (at {it})"))
            .unwrap_or_default();
        let cause = details.cause.trim_end_matches('.');
        let mut sentences = vec![format!(
            "{} failed{status}: {cause}{place}.",
            details.request
        )];
        let doubted = route.payload.as_ref().filter(|_| may_have_arrived);
        sentences.extend(doubted.map(|payload| payload.if_in_doubt.into()));
        sentences.push(advice);
        Error::new(Code::Upstream, sentences.join(" ").trim_end()).with_details(json!(details))
    }
}

fn check_address() -> String {
    format!("Check that {URL_VARIABLE} is AgentAPI's own address, without /chat.")
}

fn of_transport(cause: &ureq::Error) -> Diagnosis {
    use ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
    use ureq::Error::{BodyExceedsLimit, HostNotFound, Io, Timeout as TimedOut};

    let start = format!("Start AgentAPI (`agentapi server -- AGENT`), or correct {URL_VARIABLE}.");
    match cause {
        Io(cause) if cause.kind() == ConnectionRefused => {
            Diagnosis::refused("the connection was refused", start)
        }
        Io(cause) if [HostUnreachable, NetworkUnreachable].contains(&cause.kind()) => {
            Diagnosis::refused(cause.to_string(), start)
        }
        HostNotFound => Diagnosis::refused("the host was not found", start),
        TimedOut(Timeout::Resolve | Timeout::Connect) => {
            Diagnosis::refused("connecting timed out", start)
        }
        TimedOut(_) => Diagnosis::in_doubt(
            "it timed out",
            format!("If AgentAPI hangs, restart it. If it is only slow, raise {TIMEOUT_VARIABLE}."),
        ),
        BodyExceedsLimit(bytes) => Diagnosis::in_doubt(
            format!("the answer is over {} KiB", bytes >> 10),
            check_address(),
        ),
        _ => Diagnosis::in_doubt(
            cause.to_string(),
            format!("Check that AgentAPI is still running, and that {URL_VARIABLE} is right."),
        ),
    }
}

fn of_status(status: StatusCode, body: &[u8]) -> Diagnosis {
    let Problem {
        title,
        detail,
        errors,
    } = serde_json::from_slice(body).unwrap_or_default();
    let faults = errors.unwrap_or_default();
    let joined = |part: fn(&Fault) -> Option<&str>| {
        Some(Vec::from_iter(faults.iter().filter_map(part)).join("; ")).filter(|it| !it.is_empty())
    };
    // `detail` is generic wherever there are `errors`.
    let plain = Some(String::from_utf8_lossy(body).into_owned());
    let mut causes = [joined(|it| it.message.as_deref()), detail, title, plain].into_iter();
    let cause = causes.find_map(|it| it.filter(|text| !text.trim().is_empty()));
    let cause = cause.unwrap_or_else(|| status.canonical_reason().unwrap_or("no reason").into());
    let diagnosis = match status.as_u16() {
        _ if cause.contains(BUSY) => Diagnosis::refused(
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
        404 | 405 => Diagnosis::refused(cause, check_address()),
        400..500 => Diagnosis::refused(cause, "Correct the request, then try again."),
        _ => Diagnosis::in_doubt(cause, "AgentAPI's log may say more."),
    };
    Diagnosis {
        location: joined(|it| it.location.as_deref()),
        ..diagnosis
    }
}
