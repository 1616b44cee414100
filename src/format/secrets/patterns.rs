//! The shapes of the credentials that the filter knows.

use super::verify::{
    always_real, is_real_assignment, is_real_bare_password, is_real_password,
    is_real_password_flag, is_real_sk_key, is_real_token, is_real_token_in_sentence,
    is_real_url_password,
};

pub struct SecretPattern {
    /// What a message calls the credential.
    pub kind: &'static str,
    /// Every match holds one of these, in lower case. They spare most writes from compiling a
    /// regex.
    keywords: &'static [&'static str],
    /// Whether every match also holds a `:` or an `=`.
    is_assignment: bool,
    /// Its first group is the credential.
    pub regex: &'static str,
    /// Tells a credential from a placeholder, a name or prose of the same shape.
    pub is_real: fn(&str) -> bool,
}

impl SecretPattern {
    /// Returns a pattern for a token, which is real unless it reads as an example.
    const fn new(
        kind: &'static str,
        keywords: &'static [&'static str],
        regex: &'static str,
    ) -> Self {
        Self {
            kind,
            keywords,
            is_assignment: false,
            regex,
            is_real: is_real_token,
        }
    }

    const fn verified_by(self, is_real: fn(&str) -> bool) -> Self {
        Self { is_real, ..self }
    }

    const fn in_assignment(self) -> Self {
        Self {
            is_assignment: true,
            ..self
        }
    }

    /// Returns false if the regex cannot match a text, which is given in lower case.
    pub fn may_match(&self, lowercase_text: &str) -> bool {
        let has_keyword = self
            .keywords
            .iter()
            .any(|keyword| lowercase_text.contains(keyword));
        has_keyword && (!self.is_assignment || lowercase_text.contains([':', '=']))
    }
}

pub const PRIVATE_KEY: &str = "a private key";

pub const PATTERNS: &[SecretPattern] = &[
    SecretPattern::new(PRIVATE_KEY, &["private key"], r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[A-Za-z-]+: .*)*([A-Za-z0-9+/=]{12,})").verified_by(always_real),
    SecretPattern::new(
        "an AWS access key",
        &["akia", "asia"],
        r"(?-u:\b)((?:AKIA|ASIA)[A-Z0-9]{16})(?-u:\b)",
    ),
    SecretPattern::new(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9_]{30,})",
    ),
    SecretPattern::new(
        "a GitLab token",
        &["glpat-", "glrt-", "gldt-"],
        r"(gl(?:pat|rt|dt)-[A-Za-z0-9_-]{20,})",
    ),
    SecretPattern::new(
        "a Slack token",
        &["xox", "xapp-"],
        r"((?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{10,})",
    ),
    SecretPattern::new(
        "a Slack webhook",
        &["hooks.slack.com"],
        r"hooks\.slack\.com/services/([A-Za-z0-9/]{30,})",
    ),
    SecretPattern::new(
        "a Stripe key",
        &["k_live_", "k_test_", "whsec_"],
        r"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})",
    ),
    SecretPattern::new("an AI provider's API key", &["sk-"], r"(?:^|[^A-Za-z0-9_-])(sk-[A-Za-z0-9_-]{20,})").verified_by(is_real_sk_key),
    SecretPattern::new(
        "a Google API key",
        &["aiza", "gocspx-"],
        r"(AIza[A-Za-z0-9_-]{35}|GOCSPX-[A-Za-z0-9_-]{24,})",
    ),
    SecretPattern::new(
        "a package registry token",
        &["npm_", "pypi-", "hf_", "dckr_pat_"],
        r"(?-u:\b)(npm_[A-Za-z0-9]{36}|pypi-AgE[A-Za-z0-9_-]{40,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[A-Za-z0-9_-]{20,})",
    ),
    SecretPattern::new(
        "an AI provider's API key",
        &["gsk_", "xai-", "pplx-"],
        r"(?-u:\b)((?:gsk_|xai-|pplx-)[A-Za-z0-9]{40,})",
    ),
    SecretPattern::new(
        "a service's access token",
        &[
            "shpat_", "shpss_", "dop_v1_", "sbp_", "lin_api_", "ntn_", "hvs.", "ya29.",
        ],
        r"(?-u:\b)((?:shpat|shpss|dop_v1|sbp|lin_api|ntn)_[A-Za-z0-9]{32,}|(?:hvs|ya29)\.[A-Za-z0-9_-]{24,})",
    ),
    SecretPattern::new(
        PRIVATE_KEY,
        &["age-secret-key-1"],
        r"(AGE-SECRET-KEY-1[A-Z0-9]{58})",
    ),
    SecretPattern::new(
        "a Telegram bot token",
        &[":aa"],
        r"([0-9]{8,10}:AA[A-Za-z0-9_-]{33})",
    ),
    SecretPattern::new(
        "a Discord webhook",
        &["/api/webhooks/"],
        r"discord(?:app)?\.com/api/webhooks/[0-9]+/([A-Za-z0-9_-]{40,})",
    ),
    SecretPattern::new(
        "a SendGrid key",
        &["sg."],
        r"(SG\.[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{40,})",
    ),
    SecretPattern::new(
        "a JSON Web Token",
        &["eyj"],
        r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{16,})",
    ),
    SecretPattern::new("an authorization header", &["bearer ", "authorization:"], r"(?i-u:bearer|authorization: *(?:basic|token)) +([A-Za-z0-9._~+/=-]{20,})").verified_by(is_real_assignment),
    SecretPattern::new("a password in a URL", &["://"], r"[A-Za-z]://[^\s/:@]*:([^\s/@]{3,})@[A-Za-z0-9\[]").verified_by(is_real_url_password),
    SecretPattern::new("a password in an assignment", &["passw", "pwd", "passphrase", "_pass"], r#"(?i-u:password|passwd|passphrase|[_;]pwd|_pass)["'`*]{0,2}[ \t]*(?:=>|:=|[:=])(?:\*\* )?[ \t]*(["'][^"'\n]{6,}["']|[^\s"',;]{6,})"#).verified_by(is_real_password).in_assignment(),
    SecretPattern::new("a password in a command or sentence", &["--password ", "password is ", "curl "], r#"(?:--password +|(?i-u:password is) +|curl [^\n]*?(?:-u|--user) +["']?[^\s:]+:)["'`]?([^\s"'`,;]{6,})"#).verified_by(is_real_bare_password),
    SecretPattern::new("a password in a command or sentence", &["mysql", "mariadb", "sshpass ", "redis-cli ", " login "], r#"(?:(?:mysql|mariadb)[a-z-]* (?:[^\n|;&]*? )?-p|(?:sshpass|(?:docker|podman) login)(?: [^\n|;&]*?)?? -p *|redis-cli(?: [^\n|;&]*?)?? -a +)["']?([^\s"'`,;]{6,})"#).verified_by(is_real_password_flag),
    SecretPattern::new("a key or token in an assignment", &["secret", "token", "key"], r#"(?i-u:secret|token|(?:api|access|secret|private|account|auth|encryption|signing|master)[_ -]?key(?:_base)?)["'`*]{0,2}[ \t]*(?:=>|:=|[:=])(?:\*\* )?[ \t]*["'`]?([A-Za-z0-9_+/=.~-]{12,}\(?)"#).verified_by(is_real_assignment).in_assignment(),
    SecretPattern::new("a key or token in a sentence", &["key is ", "token is ", "secret is "], r#"(?i-u:secret|token|(?:api|access|secret)[_ -]?key) is ["'`]?([A-Za-z0-9_+/=-]{20,})"#).verified_by(is_real_token_in_sentence),
];
