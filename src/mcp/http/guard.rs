//! Who may be heard: the checks of Host, Origin and token that every request passes first.

use std::ffi::OsString;
use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::Refused;
use super::address::is_loopback;
use crate::model::{Error, Result, TOKEN_VARIABLE};

pub struct RequestAuth {
    /// Elsewhere the server's names are unknown, and the token does the Host check's work.
    is_on_loopback: bool,
    /// A digest, so that not even the token's length shows in how long a comparison takes.
    token: Option<[u8; 32]>,
}

impl RequestAuth {
    pub fn new(address: IpAddr, token: Option<OsString>) -> Result<Self> {
        let is_on_loopback = is_loopback(address);
        match token.as_ref().map(|token| token.as_encoded_bytes()) {
            None if is_on_loopback => Ok(Self {
                is_on_loopback,
                token: None,
            }),
            None => Err(Error::denied(format!(
                "Other machines could reach {address}. Set {TOKEN_VARIABLE} to a long random \
                 token for clients to send, or listen on 127.0.0.1."
            ))),
            Some(token) if token.is_empty() || !token.iter().all(u8::is_ascii_graphic) => {
                Err(Error::invalid(format!(
                    "{TOKEN_VARIABLE} is empty, or has a space or a character outside ASCII. \
                     Set it to a long random token, or unset it."
                )))
            }
            Some(token) => Ok(Self {
                is_on_loopback,
                token: Some(Sha256::digest(token).into()),
            }),
        }
    }

    pub fn admit(&self, headers: &HeaderMap) -> Result<(), Refused> {
        let host = only(headers, HOST).unwrap_or_default();
        if self.is_on_loopback && !names_loopback(host) {
            let message = "The Host must be localhost or a loopback address.";
            return Err(Refused::new(StatusCode::FORBIDDEN, message));
        }
        // A browser adds Origin to every POST, whatever its Content-Type. A page on another port
        // of this machine is as foreign as any.
        if headers.contains_key(ORIGIN) && !only(headers, ORIGIN).is_some_and(|it| is_own(it, host))
        {
            let message = "Requests from another Origin are not answered.";
            return Err(Refused::new(StatusCode::FORBIDDEN, message));
        }
        if self.token.is_some_and(|token| !bears(headers, &token)) {
            let message =
                format!("Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer TOKEN`.");
            return Err(Refused::new(StatusCode::UNAUTHORIZED, message));
        }
        Ok(())
    }
}

/// A header that is there exactly once.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values
        .next()
        .filter(|_| values.next().is_none())?
        .to_str()
        .ok()
}

/// Any port will do, since a tunnel changes it.
fn names_loopback(host: &str) -> bool {
    !host.contains('@')
        && host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_loopback)
        })
}

fn is_own(origin: &str, host: &str) -> bool {
    matches!(origin.split_once("://"), Some(("http" | "https", it)) if it.eq_ignore_ascii_case(host))
}

fn bears(headers: &HeaderMap, token: &[u8]) -> bool {
    let given = only(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
    given.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer")
            && Sha256::digest(given.trim())[..].ct_eq(token).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(address: &str, token: Option<&str>) -> Result<RequestAuth> {
        RequestAuth::new(address.parse().expect("an address"), token.map(Into::into))
    }

    fn status(guard: &RequestAuth, headers: &[(HeaderName, &str)]) -> u16 {
        let parsed = headers
            .iter()
            .map(|(name, it)| (name.clone(), it.parse().expect("a value")));
        guard
            .admit(&parsed.collect())
            .map_or_else(|refused| refused.status.as_u16(), |()| 200)
    }

    #[test]
    fn only_loopback_goes_without_a_token() {
        for address in ["127.0.0.1", "127.0.0.2", "::1", "::ffff:127.0.0.1"] {
            assert!(guard(address, None).is_ok(), "{address}");
            assert!(guard(address, Some("")).is_err() && guard(address, Some("a b")).is_err());
        }
        for address in ["0.0.0.0", "::", "192.0.2.1", "::ffff:192.0.2.1"] {
            assert!(guard(address, None).is_err(), "{address}");
            assert!(guard(address, Some("sesame")).is_ok(), "{address}");
        }
    }

    #[test]
    fn on_loopback_the_host_must_be_loopback() -> Result<()> {
        let guard = guard("127.0.0.1", None)?;
        for host in ["localhost", "LOCALHOST:1", "127.0.0.1:8000", "[::1]:8000"] {
            assert_eq!(status(&guard, &[(HOST, host)]), 200, "{host}");
        }
        for host in [
            "",
            "localhost.example",
            "127.0.0.1.example",
            "a@localhost",
            "0.0.0.0:1",
        ] {
            assert_eq!(status(&guard, &[(HOST, host)]), 403, "{host}");
        }
        assert_eq!(status(&guard, &[]), 403);
        assert_eq!(
            status(&guard, &[(HOST, "localhost"), (HOST, "a.example")]),
            403
        );
        Ok(())
    }

    #[test]
    fn elsewhere_any_host_will_do_with_the_token_and_no_foreign_origin() -> Result<()> {
        let guard = guard("0.0.0.0", Some("sesame"))?;
        let ask = |authorization, origin| {
            status(
                &guard,
                &[
                    (HOST, "a.example"),
                    (AUTHORIZATION, authorization),
                    (ORIGIN, origin),
                ],
            )
        };
        assert_eq!(ask("bearer sesame", "https://a.example"), 200);
        assert_eq!(ask("Bearer sesame", "https://b.example"), 403);
        for wrong in [
            "Bearer sesam",
            "Bearer sesame2",
            "Bearer ",
            "Basic sesame",
            "sesame",
        ] {
            assert_eq!(ask(wrong, "https://a.example"), 401, "{wrong}");
        }
        assert_eq!(status(&guard, &[(HOST, "localhost")]), 401);
        Ok(())
    }
}
