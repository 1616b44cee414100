//! Credentials in a header or a URL.

use super::parts::MARKS;
use crate::format::secrets::pattern::SecretPattern;
use crate::format::secrets::verify;

pub const PATTERNS: &[SecretPattern] = &[
    SecretPattern {
        kind: "an authorization header",
        keywords: &[&["bearer ", "authorization"]],
        regex: &[
            r#"(?i:bearer|authorization["']?[:=,] *["']?(?:basic|token|apikey|bot)) +"#,
            r"(?<value>[\w.~+/=-]{20,})",
        ],
        is_real: verify::header,
        refuses: &[
            "Authorization: Bearer {alnum:40}",
            "Authorization: token {hex:40}",
            r#"{"Authorization": "Basic {base64:32}"}"#,
        ],
        passes: &[
            "Bearer authentication-with-oauth2client",
            "Authorization: Bearer $ACCESS_TOKEN",
            "Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
        ],
    },
    SecretPattern {
        kind: "a password in Base64",
        keywords: &[&["auth"], MARKS],
        regex: &[
            r#"(?i:auth|authorization)["']? *[:=] *["']?(?i:basic )?"#,
            r"(?<value>[A-Za-z0-9+/]{8,}={0,2})",
        ],
        is_real: verify::encoded_login,
        refuses: &[
            r#"{"auths": {"ghcr.io": {"auth": "{login:4}"}}}"#,
            "Authorization: Basic {login:7}",
        ],
        passes: &["auth: required", r#""auth": "dXNlcjpwYXNz""#],
    },
    SecretPattern {
        kind: "a password in a URL",
        keywords: &[&["://"], &["@"]],
        regex: &[r"[A-Za-z]://(?<name>[^\s/:@]*):(?<value>[^\s/@]{3,})@[A-Za-z0-9\[]"],
        is_real: verify::url_password,
        refuses: &[
            "postgres://app:{word:1}2x@db.internal/app",
            "redis://:{alnum:16}@cache",
            "amqp://app:{word:2}@queue",
        ],
        passes: &[
            "postgres://user:password@localhost/db",
            "postgres://app:app@localhost",
            "redis://:${REDIS_PASSWORD}@cache",
            "postgres://app:DB_PASSWORD@host",
            "https://host:8080/a@b",
        ],
    },
    SecretPattern {
        kind: "a token in a URL",
        keywords: &[&["://"], &["@"]],
        regex: &[r"[A-Za-z]://(?<value>[\w-]{20,}):?@[A-Za-z0-9]"],
        is_real: verify::random_token,
        refuses: &["git clone https://{hex:40}@git.host/team/app"],
        passes: &[
            "ssh://continuous-integration@host",
            "https://$GITHUB_TOKEN@github.com",
        ],
    },
    SecretPattern {
        kind: "a signed URL",
        keywords: &[&["sig=", "signature="]],
        regex: &[r"[?&;](?i:sig|(?:x-amz-|x-goog-)?signature)=(?<value>[\w%+/=-]{20,})"],
        is_real: verify::random_token,
        refuses: &[
            "https://a.blob.core.windows.net/b?sv=2024-11-04&sig={alnum:43}%3D",
            "https://b.s3.amazonaws.com/a?X-Amz-Signature={hex:64}",
        ],
        passes: &[
            "https://host/a?sig=<signature>",
            "/verify?signature=invalid_signature_value",
        ],
    },
];
