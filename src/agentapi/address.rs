//! Where AgentAPI listens. Credentials in the URL are split off at once, so that none is shown.

use std::env;
use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use ureq::http::Uri;

use crate::model::{Error, Result};

pub const URL_VARIABLE: &str = "AGENTAPI_BASE_URL";
const DEFAULT: &str = "http://localhost:3284";

fn configured() -> Option<String> {
    let url = env::var_os(URL_VARIABLE)?
        .to_string_lossy()
        .trim()
        .to_owned();
    Some(url).filter(|url| !url.is_empty())
}

pub fn is_configured() -> bool {
    configured().is_some()
}

pub struct Address {
    /// Without credentials or a trailing slash.
    pub base: String,
    pub is_loopback: bool,
    credentials: Option<Credentials>,
}

struct Credentials {
    /// The password, or the user where that stands alone, as a token does.
    secret: String,
    encoded: String,
}

impl Address {
    pub fn from_environment() -> Result<Self> {
        Self::parse(configured().as_deref().unwrap_or(DEFAULT)).map_err(|fault| {
            Error::invalid(format!(
                "{URL_VARIABLE} {fault}. Set it to a URL such as {DEFAULT}, and restart agi-mcp."
            ))
        })
    }

    fn parse(url: &str) -> Result<Self, &'static str> {
        if url.contains(['?', '#']) {
            return Err("may have no `?` or `#` (in a password, percent-encode them)");
        }
        let uri: Uri = url.parse().map_err(|_| "is not a URL")?;
        let scheme = uri.scheme_str().filter(|it| ["http", "https"].contains(it));
        let scheme = scheme.ok_or("must begin with http:// or https://")?;
        let host = uri
            .host()
            .filter(|host| !host.is_empty())
            .ok_or("names no host")?;
        let authority = uri.authority().map_or("", |it| it.as_str());
        let (user_info, place) = authority.rsplit_once('@').unwrap_or(("", authority));
        if place != host && uri.port_u16().is_none() {
            return Err("has a port that is not a number up to 65535");
        }
        // `/@name` is a usual path. Any other `@` ends a password that holds a slash.
        if uri.path().replace("/@", "").contains('@') {
            return Err("has an `@` in its path (in a password, write `/` as %2F)");
        }
        Ok(Self {
            base: format!("{scheme}://{place}{}", uri.path().trim_end_matches('/')),
            is_loopback: is_loopback(host),
            credentials: (!user_info.is_empty()).then(|| Credentials::new(user_info)),
        })
    }

    pub fn authorization(&self) -> Option<String> {
        self.credentials
            .as_ref()
            .map(|it| format!("Basic {}", it.encoded))
    }

    /// For text from the other side: a gateway's error page may quote the request.
    pub fn without_credentials(&self, text: &str) -> String {
        let secrets = self
            .credentials
            .iter()
            .flat_map(|it| [&it.encoded, &it.secret]);
        secrets
            .filter(|it| !it.is_empty())
            .fold(text.into(), |text, it| text.replace(it, "***"))
    }
}

impl Credentials {
    fn new(user_info: &str) -> Self {
        let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
        let pair = Vec::from_iter(percent_decode_str(&format!("{user}:{password}")));
        let secret = percent_decode_str(if password.is_empty() { user } else { password });
        Self {
            secret: secret.decode_utf8_lossy().into(),
            encoded: BASE64_STANDARD.encode(pair),
        }
    }
}

fn is_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        Err(_) => {
            let last_label = host.trim_end_matches('.').rsplit('.').next();
            last_label.is_some_and(|it| it.eq_ignore_ascii_case("localhost"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_has_no_credentials_and_no_trailing_slash() {
        for (url, base, is_loopback) in [
            (DEFAULT, DEFAULT, true),
            ("HTTP://[::1]:9/", "http://[::1]:9", true),
            ("http://me:p@ss@127.0.0.2/a//", "http://127.0.0.2/a", true),
            (
                "https://localhost.example/@me/app/",
                "https://localhost.example/@me/app",
                false,
            ),
        ] {
            let address = Address::parse(url).unwrap();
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
            assert!(Address::parse(url).is_err(), "{url}");
        }
    }
}
