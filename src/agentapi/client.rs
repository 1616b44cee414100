//! One request at a time, each on a connection of its own, and never repeated.

use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde::de::DeserializeOwned;
use ureq::http::{Request, Response, header};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, Proxy};

use super::address::Address;
use super::failure::Failure;
use crate::model::{CallControl, Error, Result};

pub(super) const TIMEOUT_VARIABLE: &str = "AGENTAPI_TIMEOUT_SECONDS";
/// Longer than AgentAPI takes to type a message, and shorter than MCP clients wait.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(45);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CANCELLATION_POLL: Duration = Duration::from_millis(50);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);
/// For every body but the conversation's.
pub(super) const SHORT_BODY_BYTES: u64 = 16 << 10;

pub struct AgentApiClient<'a> {
    address: Address,
    timeout: Duration,
    control: &'a dyn CallControl,
}

pub(super) struct Route {
    pub path: &'static str,
    /// Makes it a POST.
    pub payload: Option<Payload>,
}

pub(super) struct Payload {
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// What to do when nobody can tell whether it arrived.
    pub if_in_doubt: &'static str,
}

impl Route {
    pub fn get(path: &'static str) -> Self {
        Self {
            path,
            payload: None,
        }
    }

    pub fn method(&self) -> &'static str {
        if self.payload.is_some() {
            "POST"
        } else {
            "GET"
        }
    }
}

impl<'a> AgentApiClient<'a> {
    pub fn from_environment(control: &'a dyn CallControl) -> Result<Self> {
        Ok(Self {
            address: Address::from_environment()?,
            timeout: configured_timeout()?,
            control,
        })
    }

    /// A request whose answer is JSON of at most `max_bytes`.
    pub(super) fn ask<T: DeserializeOwned>(&self, route: &Route, max_bytes: u64) -> Result<T> {
        self.exchange(route, self.timeout, |response| {
            let mut body = response
                .into_body()
                .into_with_config()
                .limit(max_bytes)
                .reader();
            let mut bytes = Vec::new();
            body.read_to_end(&mut bytes).map_err(ureq::Error::from)?;
            serde_json::from_slice(&bytes).map_err(|cause| Failure::Unexpected(cause.to_string()))
        })
    }

    /// Hands a successful response to `read`. `timeout` covers the reading too.
    pub(super) fn exchange<T>(
        &self,
        route: &Route,
        timeout: Duration,
        read: impl FnOnce(Response<Body>) -> Result<T, Failure>,
    ) -> Result<T> {
        self.control.release_turn();
        let agent = self.agent(timeout);
        let outcome = self.until_cancelled(&agent, || {
            let response = self.send(&agent, route)?;
            let status = response.status();
            if status.is_success() {
                return read(response);
            }
            // Whatever part of the body comes is better than none.
            let mut body = Vec::new();
            let _ = response
                .into_body()
                .into_reader()
                .take(2 << 20)
                .read_to_end(&mut body);
            Err(Failure::Status(status, body))
        });
        outcome.map_err(|failure| failure.explained(&self.address, route))
    }

    fn agent(&self, timeout: Duration) -> Agent {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds quickly"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(crypto)
                    .build(),
            )
            .proxy(if self.address.is_loopback {
                None
            } else {
                Proxy::try_from_env()
            })
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!(
                env!("CARGO_PKG_NAME"),
                "/",
                env!("CARGO_PKG_VERSION")
            ))
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout))
            .build()
            .into()
    }

    fn send(&self, agent: &Agent, route: &Route) -> Result<Response<Body>, ureq::Error> {
        let url = format!("{}{}", self.address.base, route.path);
        let mut request = Request::builder().method(route.method()).uri(url);
        if let Some(authorization) = self.address.authorization() {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        match &route.payload {
            None => agent.run(request.body(())?),
            Some(Payload {
                content_type,
                bytes,
                ..
            }) => agent.run(
                request
                    .header(header::CONTENT_TYPE, content_type)
                    .body(&bytes[..])?,
            ),
        }
    }

    /// Runs `work` while another thread reports progress, and hangs up if the call is cancelled.
    fn until_cancelled<T>(
        &self,
        agent: &Agent,
        work: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let control = self.control;
        if control.is_cancelled() {
            return Err(Failure::Cancelled);
        }
        thread::scope(|scope| {
            let (_working, done) = channel::<()>();
            scope.spawn(move || {
                let mut reported = Instant::now();
                while done.recv_timeout(CANCELLATION_POLL) == Err(RecvTimeoutError::Timeout) {
                    if control.is_cancelled() {
                        return agent.clone().shutdown();
                    }
                    if reported.elapsed() >= PROGRESS_INTERVAL {
                        control.report_progress("Waiting on AgentAPI");
                        reported = Instant::now();
                    }
                }
            });
            work().map_err(|failure| {
                if control.is_cancelled() {
                    Failure::Cancelled
                } else {
                    failure
                }
            })
        })
    }
}

fn configured_timeout() -> Result<Duration> {
    let Some(given) = env::var_os(TIMEOUT_VARIABLE).filter(|it| !it.is_empty()) else {
        return Ok(DEFAULT_TIMEOUT);
    };
    let seconds = given.to_string_lossy().trim().parse().ok();
    seconds
        .filter(|it| (1..=3_600).contains(it))
        .map(Duration::from_secs)
        .ok_or_else(|| {
            Error::invalid(format!(
                "{TIMEOUT_VARIABLE} must be a whole number from 1 to 3600."
            ))
        })
}
