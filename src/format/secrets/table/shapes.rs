//! Credentials that are known by their shape.

use crate::format::secrets::pattern::SecretPattern;
use crate::format::secrets::verify;

pub const PRIVATE_KEY: &str = "a private key";

pub const PATTERNS: &[SecretPattern] = &[
    SecretPattern {
        kind: PRIVATE_KEY,
        keywords: &[&["private key"]],
        regex: &[
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
            r"(?:\s|\\n|[A-Za-z-]+: .*)*(?<value>[A-Za-z0-9+/=]{12,})",
        ],
        is_real: verify::always,
        refuses: &[
            "-----BEGIN RSA PRIVATE KEY-----\n{base64:64}",
            r#""-----BEGIN PRIVATE KEY-----\n{base64:64}\n""#,
            "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n{base64:64}",
        ],
        passes: &[
            "PEM files start with -----BEGIN PRIVATE KEY----- on the first line",
            "-----BEGIN PUBLIC KEY-----\n{base64:64}",
        ],
    },
    SecretPattern {
        kind: PRIVATE_KEY,
        keywords: &[&["age-secret-key-1"]],
        regex: &[r"(?<value>AGE-SECRET-KEY-1[A-Z0-9]{58})"],
        is_real: verify::token,
        refuses: &["AGE-SECRET-KEY-1{upper:58}"],
        passes: &["It starts with AGE-SECRET-KEY-1"],
    },
    SecretPattern {
        kind: "an AWS access key",
        keywords: &[&["akia", "asia"]],
        regex: &[r"\b(?<value>(?:AKIA|ASIA)[A-Z0-9]{16})\b"],
        is_real: verify::token,
        refuses: &["AKIA{upper:16}", "id ASIA{upper:16}."],
        passes: &["AKIA{upper:9}EXAMPLE", "ASIAPACIFIC"],
    },
    SecretPattern {
        kind: "a GitHub token",
        keywords: &[&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"]],
        regex: &[r"(?<value>gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})"],
        is_real: verify::token,
        refuses: &["use ghp_{alnum:36}", "github_pat_{alnum:22}_{alnum:59}"],
        passes: &["ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"],
    },
    SecretPattern {
        kind: "a GitLab token",
        keywords: &[&["glpat-", "glrt-", "gldt-"]],
        regex: &[r"(?<value>gl(?:pat|rt|dt)-[\w-]{20,})"],
        is_real: verify::token,
        refuses: &["glpat-{alnum:20}", "glrt-{alnum:40}"],
        passes: &["glpat-your-token-goes-right-here"],
    },
    SecretPattern {
        kind: "a Slack token",
        keywords: &[&["xox", "xapp-"]],
        regex: &[r"(?<value>(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{10,})"],
        is_real: verify::token,
        refuses: &["xoxb-{digits:10}-{alnum:24}"],
        passes: &["Bot tokens start with xoxb-"],
    },
    SecretPattern {
        kind: "a Slack webhook",
        keywords: &[&["hooks.slack.com"]],
        regex: &[r"hooks\.slack\.com/services/(?<value>[A-Za-z0-9/]{30,})"],
        is_real: verify::token,
        refuses: &["https://hooks.slack.com/services/T{upper:8}/B{upper:8}/{alnum:24}"],
        passes: &["https://hooks.slack.com/services/$SLACK_PATH"],
    },
    SecretPattern {
        kind: "a Stripe key",
        keywords: &[&["k_live_", "k_test_", "whsec_"]],
        regex: &[r"(?<value>(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"],
        is_real: verify::token,
        refuses: &["sk_live_{alnum:24}", "whsec_{alnum:32}"],
        passes: &["STRIPE_PUBLISHABLE_KEY=pk_live_{alnum:24}"],
    },
    SecretPattern {
        kind: "an AI provider's API key",
        keywords: &[&["sk-"]],
        regex: &[r"(?:^|[^\w-])(?<value>sk-[\w-]{20,})"],
        is_real: verify::random_token,
        refuses: &["sk-ant-api03-{alnum:40}", "use sk-{hex:32}"],
        passes: &[
            "the task-runner-for-integration-tests",
            "sk-learn-pipeline-for-2026",
        ],
    },
    SecretPattern {
        kind: "an AI provider's API key",
        keywords: &[&["gsk_", "xai-", "pplx-"]],
        regex: &[r"\b(?<value>(?:gsk_|xai-|pplx-)[A-Za-z0-9]{40,})"],
        is_real: verify::token,
        refuses: &["gsk_{alnum:52}", "xai-{alnum:80}"],
        passes: &["the xai-sdk package"],
    },
    SecretPattern {
        kind: "a Google API key",
        keywords: &[&["aiza", "gocspx-"]],
        regex: &[r"(?<value>AIza[\w-]{35}|GOCSPX-[\w-]{24,})"],
        is_real: verify::token,
        refuses: &["AIza{alnum:35}", "GOCSPX-{alnum:28}"],
        passes: &["Keys start with AIza"],
    },
    SecretPattern {
        kind: "a package registry token",
        keywords: &[&["npm_", "pypi-", "hf_", "dckr_pat_"]],
        regex: &[
            r"\b(?<value>npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}",
            r"|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,})",
        ],
        is_real: verify::token,
        refuses: &[
            "npm_{alnum:36}",
            "pypi-AgE{alnum:60}",
            "hf_{letters:34}",
            "dckr_pat_{alnum:27}",
        ],
        passes: &["npm_config_registry and hf_hub_download"],
    },
    SecretPattern {
        kind: "a service's access token",
        keywords: &[&[
            "shpat_", "shpss_", "dop_v1_", "sbp_", "lin_api_", "ntn_", "hvs.", "ya29.",
        ]],
        regex: &[
            r"\b(?<value>(?:shpat|shpss|dop_v1|sbp|lin_api|ntn)_[A-Za-z0-9]{32,}",
            r"|(?:hvs|ya29)\.[\w-]{24,})",
        ],
        is_real: verify::token,
        refuses: &["shpat_{hex:32}", "hvs.{alnum:40}"],
        passes: &["Vault tokens start with hvs."],
    },
    SecretPattern {
        kind: "a Telegram bot token",
        keywords: &[&[":aa"]],
        regex: &[r"(?<value>[0-9]{8,10}:AA[\w-]{33})"],
        is_real: verify::token,
        refuses: &["{digits:9}:AA{alnum:33}"],
        passes: &["The MAC is 00:11:22:AA:BB:CC"],
    },
    SecretPattern {
        kind: "a Discord webhook",
        keywords: &[&["/api/webhooks/"]],
        regex: &[r"discord(?:app)?\.com/api/webhooks/[0-9]+/(?<value>[\w-]{40,})"],
        is_real: verify::token,
        refuses: &["discord.com/api/webhooks/{digits:18}/{alnum:68}"],
        passes: &["discord.com/api/webhooks/<id>/<token>"],
    },
    SecretPattern {
        kind: "a SendGrid key",
        keywords: &[&["sg."]],
        regex: &[r"(?<value>SG\.[\w-]{20,}\.[\w-]{40,})"],
        is_real: verify::token,
        refuses: &["SG.{alnum:22}.{alnum:43}"],
        passes: &["MSG.header.length"],
    },
    SecretPattern {
        kind: "a JSON Web Token",
        keywords: &[&["eyj"]],
        regex: &[r"(?<value>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})"],
        is_real: verify::token,
        refuses: &["eyJ{alnum:20}.eyJ{alnum:40}.{alnum:43}"],
        passes: &["Its header is eyJ{alnum:20}"],
    },
];
