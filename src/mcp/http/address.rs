//! Where to listen.

use std::net::{Ipv4Addr, SocketAddr};

/// What `--http` alone means.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8000";

/// Parses a port, which means loopback, or an IP address and a port. No name is looked up, so
/// what is checked is what is bound.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let lowercase = text.to_ascii_lowercase();
    let port = lowercase
        .strip_prefix("localhost:")
        .or(lowercase.strip_prefix(':'))
        .unwrap_or(&lowercase);
    if let Ok(port) = port.parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    text.parse().map_err(|_| {
        "give a port (8000), localhost:8000, or an IP address and a port \
         (127.0.0.1:8000, [::1]:8000)"
            .into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_without_a_host_is_loopback() {
        for text in [
            "8000",
            ":8000",
            "localhost:8000",
            "LocalHost:8000",
            DEFAULT_ADDRESS,
        ] {
            assert_eq!(
                parse_address(text),
                Ok(([127, 0, 0, 1], 8000).into()),
                "{text}"
            );
        }
        for text in ["[::1]:0", "0.0.0.0:80"] {
            assert_eq!(
                parse_address(text)
                    .map(|address| address.to_string())
                    .as_deref(),
                Ok(text)
            );
        }
        for text in [
            "",
            "65536",
            "localhost",
            "example.com:80",
            "127.0.0.1",
            "::1",
        ] {
            assert!(parse_address(text).is_err(), "{text}");
        }
    }
}
