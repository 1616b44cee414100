//! Where AgentAPI listens. Credentials in the URL are split off at once, so that none is shown.

use std::env;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use ureq::http::Uri;
use ureq::http::uri::Authority;

use crate::model::{Error, Result};

pub const URL_VARIABLE: &str = "AGENTAPI_BASE_URL";
const DEFAULT_URL: &str = "http://localhost:3284";

/// Returns whether the environment names an AgentAPI server.
pub fn is_configured() -> bool {
    configured_url().is_some()
}

fn configured_url() -> Option<String> {
    let value = env::var_os(URL_VARIABLE)?;
    let url = value.to_string_lossy().trim().to_owned();
    (!url.is_empty()).then_some(url)
}

pub struct AgentApiAddress {
    /// Without credentials or a trailing slash.
    pub base: String,
    pub is_loopback: bool,
    credentials: Option<Credentials>,
}

struct Credentials {
    /// The password, or the user where that stands alone, as a token does.
    secret: String,
    /// `user:password` in Base64, as basic authentication sends it.
    encoded: String,
}

impl AgentApiAddress {
    pub fn from_environment() -> Result<Self> {
        Self::parse(configured_url().as_deref().unwrap_or(DEFAULT_URL)).map_err(|why| {
            Error::invalid(format!(
                "{URL_VARIABLE} {why}. Set it to a URL such as {DEFAULT_URL}, and restart agi-mcp."
            ))
        })
    }

    /// Fails with words that follow the variable's name, and never quote the URL.
    fn parse(url: &str) -> Result<Self, &'static str> {
        if url.contains(['?', '#']) {
            return Err("may have no `?` or `#` (in a password, percent-encode them)");
        }
        let uri: Uri = url.parse().map_err(|_| "is not a URL")?;
        let Some(scheme @ ("http" | "https")) = uri.scheme_str() else {
            return Err("must begin with http:// or https://");
        };
        let host = uri.host().unwrap_or_default();
        if host.is_empty() {
            return Err("names no host");
        }
        let authority = uri.authority().map_or("", Authority::as_str);
        let (user_info, host_and_port) = authority.rsplit_once('@').unwrap_or(("", authority));
        if host_and_port != host && uri.port_u16().is_none() {
            return Err("has a port that is not a number up to 65535");
        }
        // `/@name` is a usual path. Any other `@` ends a password that holds a slash.
        if uri.path().replace("/@", "").contains('@') {
            return Err("has an `@` in its path (in a password, write `/` as %2F)");
        }
        let path = uri.path().trim_end_matches('/');
        Ok(Self {
            base: format!("{scheme}://{host_and_port}{path}"),
            is_loopback: is_loopback(host),
            credentials: Credentials::parse(user_info),
        })
    }

    /// Returns the value for the `Authorization` header, if the URL had credentials.
    pub fn authorization(&self) -> Option<String> {
        let credentials = self.credentials.as_ref()?;
        Some(format!("Basic {}", credentials.encoded))
    }

    /// Masks the credentials in text from the server: a gateway's error page may quote the request.
    pub fn without_credentials(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        if let Some(credentials) = &self.credentials {
            for secret in [&credentials.encoded, &credentials.secret] {
                if !secret.is_empty() {
                    masked = masked.replace(secret, "***");
                }
            }
        }
        masked
    }
}

impl Credentials {
    /// Reads the percent-encoded `user:password` or `user` of a URL.
    fn parse(user_info: &str) -> Option<Self> {
        if user_info.is_empty() {
            return None;
        }
        let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
        let pair: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
        let secret = if password.is_empty() { user } else { password };
        Some(Self {
            secret: percent_decode_str(secret).decode_utf8_lossy().into(),
            encoded: BASE64_STANDARD.encode(pair),
        })
    }
}

fn is_loopback(host: &str) -> bool {
    if let Ok(ip) = host.trim_matches(['[', ']']).parse::<IpAddr>() {
        return ip.to_canonical().is_loopback() || ip.is_unspecified();
    }
    let last_label = host.trim_end_matches('.').rsplit('.').next();
    last_label.is_some_and(|label| label.eq_ignore_ascii_case("localhost"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_has_no_credentials_and_no_trailing_slash() {
        for (url, base, is_loopback) in [
            (DEFAULT_URL, DEFAULT_URL, true),
            ("HTTP://[::1]:9/", "http://[::1]:9", true),
            ("http://me:p@ss@127.0.0.2/a//", "http://127.0.0.2/a", true),
            (
                "https://localhost.example/@me/app/",
                "https://localhost.example/@me/app",
                false,
            ),
        ] {
            let address = AgentApiAddress::parse(url).unwrap();
            assert_eq!((&*address.base, address.is_loopback), (base, is_loopback));
        }
    }

    #[test]
    fn a_url_that_could_be_misread_is_refused() {
        for url in [
            "h:1",
            "http://",
            "http://h:x",
            "http://h:70000",
            "http://me:1/2@h",
            "a b",
        ] {
            assert!(AgentApiAddress::parse(url).is_err(), "{url}");
        }
    }
}
