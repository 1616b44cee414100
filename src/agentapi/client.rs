//! One request at a time, each on a connection of its own, and never repeated.

use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use ureq::http::{Request, Response, header};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, Proxy};

use super::address::AgentApiAddress;
use super::failure::RequestFailure;
use super::route::Route;
use super::timeout::configured_timeout;
use crate::model::{CallControl, Result};

const USER_AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CANCELLATION_POLL: Duration = Duration::from_millis(50);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);
const MAX_ERROR_BODY_BYTES: u64 = 2 << 20;
/// For every successful body but the conversation's.
pub(super) const SHORT_BODY_BYTES: u64 = 16 << 10;

pub struct AgentApiClient<'a> {
    address: AgentApiAddress,
    timeout: Duration,
    control: &'a dyn CallControl,
}

impl<'a> AgentApiClient<'a> {
    pub fn from_environment(control: &'a dyn CallControl) -> Result<Self> {
        Ok(Self {
            address: AgentApiAddress::from_environment()?,
            timeout: configured_timeout()?,
            control,
        })
    }

    /// Makes a request whose answer is JSON of at most `max_bytes`.
    pub(super) fn request_json<T: DeserializeOwned>(
        &self,
        route: &Route,
        max_bytes: u64,
    ) -> Result<T> {
        self.request(route, self.timeout, |response| {
            let body = response.into_body().into_with_config().limit(max_bytes);
            let mut bytes = Vec::new();
            body.reader()
                .read_to_end(&mut bytes)
                .map_err(ureq::Error::from)?;
            serde_json::from_slice(&bytes)
                .map_err(|cause| RequestFailure::Unexpected(cause.to_string()))
        })
    }

    /// Makes a request, and hands a successful response to `read`. `timeout` covers `read` too.
    pub(super) fn request<T>(
        &self,
        route: &Route,
        timeout: Duration,
        read: impl FnOnce(Response<Body>) -> Result<T, RequestFailure>,
    ) -> Result<T> {
        self.control.release_turn();
        let agent = self.http_agent(timeout);
        let outcome = self.until_stopped(&agent, route, || {
            let response = self.send(&agent, route)?;
            if response.status().is_success() {
                read(response)
            } else {
                Err(status_failure(response))
            }
        });
        outcome.map_err(|failure| failure.into_error(&self.address, route))
    }

    fn http_agent(&self, timeout: Duration) -> Agent {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds quickly"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto)
            .build();
        let proxy = if self.address.is_loopback {
            None
        } else {
            Proxy::try_from_env()
        };
        Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(USER_AGENT)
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
        let Some(payload) = &route.payload else {
            return agent.run(request.body(())?);
        };
        request = request.header(header::CONTENT_TYPE, &payload.content_type);
        agent.run(request.body(payload.bytes.as_slice())?)
    }

    /// Runs `work` while another thread reports progress, and hangs up if there is cause to.
    fn until_stopped<T>(
        &self,
        agent: &Agent,
        route: &Route,
        work: impl FnOnce() -> Result<T, RequestFailure>,
    ) -> Result<T, RequestFailure> {
        let control = self.control;
        if let Some(cause) = cause_to_stop(control, route) {
            return Err(cause);
        }
        thread::scope(|scope| {
            // Nothing is sent: dropping the sender at the end of this scope stops the thread.
            let (_sender, finished) = channel();
            scope.spawn(move || supervise(control, agent, route, &finished));
            work().map_err(|failure| cause_to_stop(control, route).unwrap_or(failure))
        })
    }
}

/// The server's end stops only a read. Whoever sent something must learn whether it arrived.
fn cause_to_stop(control: &dyn CallControl, route: &Route) -> Option<RequestFailure> {
    if control.is_cancelled() {
        Some(RequestFailure::Cancelled)
    } else if control.is_shutting_down() && route.payload.is_none() {
        Some(RequestFailure::ShutDown)
    } else {
        None
    }
}

/// Reports progress until `finished` disconnects. Closes the connection if there is cause to stop.
fn supervise(control: &dyn CallControl, agent: &Agent, route: &Route, finished: &Receiver<()>) {
    let mut last_report = Instant::now();
    while finished.recv_timeout(CANCELLATION_POLL) == Err(RecvTimeoutError::Timeout) {
        if cause_to_stop(control, route).is_some() {
            agent.clone().shutdown();
            return;
        }
        if last_report.elapsed() >= PROGRESS_INTERVAL {
            control.report_progress("Waiting on AgentAPI");
            last_report = Instant::now();
        }
    }
}

fn status_failure(response: Response<Body>) -> RequestFailure {
    let status = response.status();
    let reader = response.into_body().into_reader();
    let mut body = Vec::new();
    // Whatever part of the body comes is better than none.
    let _ = reader.take(MAX_ERROR_BODY_BYTES).read_to_end(&mut body);
    RequestFailure::Status { status, body }
}
