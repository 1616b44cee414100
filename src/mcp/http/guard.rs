//! The checks of Host, Origin and token that every request passes first.

use std::ffi::OsString;
use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::response::HttpRejection;
use crate::model::{Error, Result, TOKEN_VARIABLE};
use crate::serving::{is_loopback, is_loopback_host, is_same_origin, single_header};

pub struct RequestAuth {
    /// Elsewhere the server's names are unknown, and the token does the Host check's work.
    is_on_loopback: bool,
    /// A digest, so that not even the token's length shows in how long a comparison takes.
    token_digest: Option<[u8; 32]>,
}

impl RequestAuth {
    /// Fails if the token is malformed, or if there is none and `address` is not loopback.
    pub fn new(address: IpAddr, token: Option<OsString>) -> Result<Self> {
        let is_on_loopback = is_loopback(address);
        let token_digest = match token {
            Some(token) => Some(digest_of_valid(token.as_encoded_bytes())?),
            None if is_on_loopback => None,
            None => {
                return Err(Error::denied(format!(
                    "Other machines could reach {address}. Set {TOKEN_VARIABLE} to a long random \
                     token for clients to send, or listen on 127.0.0.1."
                )));
            }
        };
        Ok(Self {
            is_on_loopback,
            token_digest,
        })
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), HttpRejection> {
        let host = single_header(headers, HOST).unwrap_or_default();
        if self.is_on_loopback && !is_loopback_host(host) {
            let message = "The Host must be localhost or a loopback address.";
            return Err(HttpRejection::new(StatusCode::FORBIDDEN, message));
        }
        // A browser adds Origin to every POST, whatever its Content-Type. A page on another port
        // of this machine is as foreign as any.
        if headers.contains_key(ORIGIN) && !is_same_origin(headers, host) {
            let message = "Requests from another Origin are not answered.";
            return Err(HttpRejection::new(StatusCode::FORBIDDEN, message));
        }
        if let Some(digest) = &self.token_digest
            && !has_bearer_token(headers, digest)
        {
            let message =
                format!("Send the server's {TOKEN_VARIABLE} as `Authorization: Bearer TOKEN`.");
            return Err(HttpRejection::new(StatusCode::UNAUTHORIZED, message));
        }
        Ok(())
    }
}

/// Returns the token's digest. Fails on a token that a client could not send in a header.
fn digest_of_valid(token: &[u8]) -> Result<[u8; 32]> {
    if token.is_empty() || !token.iter().all(u8::is_ascii_graphic) {
        return Err(Error::invalid(format!(
            "{TOKEN_VARIABLE} is empty, or has a space or a character outside ASCII. \
             Set it to a long random token, or unset it."
        )));
    }
    Ok(Sha256::digest(token).into())
}

/// Returns whether the request bears the token with this digest. Compares in constant time.
fn has_bearer_token(headers: &HeaderMap, digest: &[u8]) -> bool {
    let authorization = single_header(headers, AUTHORIZATION).unwrap_or_default();
    let Some((scheme, token)) = authorization.split_once(' ') else {
        return false;
    };
    scheme.eq_ignore_ascii_case("bearer") && Sha256::digest(token.trim())[..].ct_eq(digest).into()
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderName;

    use super::*;

    fn guard(address: &str, token: Option<&str>) -> Result<RequestAuth> {
        RequestAuth::new(address.parse().expect("an address"), token.map(Into::into))
    }

    fn status(guard: &RequestAuth, headers: &[(HeaderName, &str)]) -> u16 {
        let parsed = headers
            .iter()
            .map(|(name, value)| (name.clone(), value.parse().expect("a value")));
        match guard.check(&parsed.collect()) {
            Ok(()) => 200,
            Err(rejection) => rejection.status.as_u16(),
        }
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
