//! Who gets an answer: the browser that was given this launch's token, on the page's own behalf.
//!
//! A browser sends a cookie to every port of a host, so any other server on this machine could
//! collect it. The page therefore lives in a folder with a random name, and the cookie's path is
//! that folder.

use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::header::{COOKIE, HOST, ORIGIN};
use axum::http::{HeaderMap, Method};
use subtle::ConstantTimeEq;

use crate::model::{Error, Result};
use crate::serving::{is_loopback_host, is_same_origin, single_header};

const COOKIE_NAME: &str = "agi-mcp-ui";
const SECRET_BYTES: usize = 16;
const FOLDER_BYTES: usize = 8;

pub struct Gate {
    /// With a slash on each side.
    pub folder: String,
    pub token: String,
    /// For the browser that is opened, whose command line other users can read.
    pub one_time_token: String,
    is_one_time_token_spent: AtomicBool,
    cookie_value: String,
}

impl Gate {
    pub fn new() -> Result<Self> {
        Ok(Self {
            folder: format!("/{}/", random_hex(FOLDER_BYTES)?),
            token: random_hex(SECRET_BYTES)?,
            one_time_token: random_hex(SECRET_BYTES)?,
            is_one_time_token_spent: AtomicBool::new(false),
            cookie_value: random_hex(SECRET_BYTES)?,
        })
    }

    pub fn accepts_token(&self, token: &str) -> bool {
        is_equal(token, &self.token)
            || (is_equal(token, &self.one_time_token)
                && !self.is_one_time_token_spent.swap(true, Ordering::Relaxed))
    }

    /// Returns the value of the Set-Cookie header that a token is exchanged for.
    pub fn cookie(&self) -> String {
        let (value, folder) = (&self.cookie_value, &self.folder);
        format!("{COOKIE_NAME}={value}; Path={folder}; HttpOnly; SameSite=Strict")
    }

    pub fn finds_cookie_in(&self, headers: &HeaderMap) -> bool {
        let lines = headers.get_all(COOKIE).iter();
        // Other servers' cookies come along, and need not be ASCII.
        lines
            .map(|line| String::from_utf8_lossy(line.as_bytes()))
            .any(|line| {
                line.split(';')
                    .filter_map(|cookie| cookie.trim().split_once('='))
                    .any(|(name, value)| name == COOKIE_NAME && is_equal(value, &self.cookie_value))
            })
    }
}

/// Fails if the request was meant for another host, or comes from another page. One on another
/// port of this machine is as foreign as any.
pub fn check_source(method: &Method, headers: &HeaderMap) -> Result<(), &'static str> {
    let host = single_header(headers, HOST).unwrap_or_default();
    if !is_loopback_host(host) {
        return Err("The Host must be localhost or a loopback address.");
    }
    let needs_origin = method == Method::POST || headers.contains_key(ORIGIN);
    if needs_origin && !is_same_origin(headers, host) {
        return Err("The Origin must be this page's own.");
    }
    Ok(())
}

fn is_equal(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

fn random_hex(length: usize) -> Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(hex::encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_printed_token_works_twice() -> Result<()> {
        let gate = Gate::new()?;
        assert!(gate.accepts_token(&gate.token) && gate.accepts_token(&gate.token));
        assert!(gate.accepts_token(&gate.one_time_token));
        assert!(!gate.accepts_token(&gate.one_time_token));
        assert!(!gate.accepts_token("") && !gate.accepts_token(&gate.cookie_value));
        Ok(())
    }
}
