//! Whether a request was meant for this machine, and came from the server's own page.

use std::net::IpAddr;

use axum::http::header::ORIGIN;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};

pub fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

/// Returns the header's value, if the header is there exactly once.
pub fn single_header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    let first = values.next()?;
    if values.next().is_some() {
        return None;
    }
    first.to_str().ok()
}

/// Returns whether a Host header names this machine. Any port will do, since a tunnel changes it.
pub fn is_loopback_host(host: &str) -> bool {
    if host.contains('@') {
        return false;
    }
    let Ok(authority) = host.parse::<Authority>() else {
        return false;
    };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_loopback)
}

pub fn is_same_origin(headers: &HeaderMap, host: &str) -> bool {
    let origin = single_header(headers, ORIGIN).unwrap_or_default();
    let Some((scheme, origin_host)) = origin.split_once("://") else {
        return false;
    };
    matches!(scheme, "http" | "https") && origin_host.eq_ignore_ascii_case(host)
}
