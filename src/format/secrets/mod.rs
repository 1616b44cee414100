//! Finds credentials in text. Memory gets committed, so a credential in it is a published one.
//!
//! Rules go by a token's known shape or by what it is assigned to, never by randomness alone:
//! commit hashes and UUIDs are everyday content here.

use std::sync::OnceLock;

use regex::Regex;

struct SecretPattern {
    kind: &'static str,
    /// Lower-case text of which every match holds one. It spares most writes from compiling a regex.
    clues: &'static [&'static str],
    /// Its first group is the credential.
    pattern: &'static str,
    is_real: fn(&str) -> bool,
}

const fn token(
    kind: &'static str,
    clues: &'static [&'static str],
    pattern: &'static str,
) -> SecretPattern {
    SecretPattern {
        kind,
        clues,
        pattern,
        is_real: is_real_token,
    }
}

const RULES: &[SecretPattern] = &[
    SecretPattern {
        kind: "a private key",
        clues: &["private key"],
        pattern: r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[A-Za-z-]+: .*)*([A-Za-z0-9+/=]{12,})",
        is_real: |_| true,
    },
    token(
        "an AWS access key",
        &["akia", "asia"],
        r"(?-u:\b)((?:AKIA|ASIA)[A-Z0-9]{16})(?-u:\b)",
    ),
    token(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9_]{30,})",
    ),
    token(
        "a GitLab token",
        &["glpat-", "glrt-", "gldt-"],
        r"(gl(?:pat|rt|dt)-[A-Za-z0-9_-]{20,})",
    ),
    token(
        "a Slack token",
        &["xox", "xapp-"],
        r"((?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{10,})",
    ),
    token(
        "a Slack webhook",
        &["hooks.slack.com"],
        r"hooks\.slack\.com/services/([A-Za-z0-9/]{30,})",
    ),
    token(
        "a Stripe key",
        &["k_live_", "k_test_", "whsec_"],
        r"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})",
    ),
    SecretPattern {
        kind: "an AI provider's API key",
        clues: &["sk-"],
        pattern: r"(?:^|[^A-Za-z0-9_-])(sk-[A-Za-z0-9_-]{20,})",
        // A hyphenated name such as `sk-learn-pipeline-for-2026` has no long part.
        is_real: |key| is_real_token(key) && key.split('-').any(|part| part.len() >= 16),
    },
    token(
        "a Google API key",
        &["aiza", "gocspx-"],
        r"(AIza[A-Za-z0-9_-]{35}|GOCSPX-[A-Za-z0-9_-]{24,})",
    ),
    token(
        "a package registry token",
        &["npm_", "pypi-", "hf_", "dckr_pat_"],
        r"(?-u:\b)(npm_[A-Za-z0-9]{36}|pypi-AgE[A-Za-z0-9_-]{40,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[A-Za-z0-9_-]{20,})",
    ),
    token(
        "an AI provider's API key",
        &["gsk_", "xai-", "pplx-"],
        r"(?-u:\b)((?:gsk_|xai-|pplx-)[A-Za-z0-9]{40,})",
    ),
    token(
        "a service's access token",
        &[
            "shpat_", "shpss_", "dop_v1_", "sbp_", "lin_api_", "ntn_", "hvs.", "ya29.",
        ],
        r"(?-u:\b)((?:shpat|shpss|dop_v1|sbp|lin_api|ntn)_[A-Za-z0-9]{32,}|(?:hvs|ya29)\.[A-Za-z0-9_-]{24,})",
    ),
    token(
        "a private key",
        &["age-secret-key-1"],
        r"(AGE-SECRET-KEY-1[A-Z0-9]{58})",
    ),
    token(
        "a Telegram bot token",
        &[":aa"],
        r"([0-9]{8,10}:AA[A-Za-z0-9_-]{33})",
    ),
    token(
        "a Discord webhook",
        &["/api/webhooks/"],
        r"discord(?:app)?\.com/api/webhooks/[0-9]+/([A-Za-z0-9_-]{40,})",
    ),
    token(
        "a SendGrid key",
        &["sg."],
        r"(SG\.[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{40,})",
    ),
    token(
        "a JSON Web Token",
        &["eyj"],
        r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{16,})",
    ),
    SecretPattern {
        kind: "an authorization header",
        clues: &["bearer ", "authorization:"],
        pattern: r"(?i-u:bearer|authorization: *(?:basic|token)) +([A-Za-z0-9._~+/=-]{20,})",
        is_real: is_real_assignment,
    },
    SecretPattern {
        kind: "a password in a URL",
        clues: &["://"],
        pattern: r"[A-Za-z]://[^\s/:@]*:([^\s/@]{3,})@[A-Za-z0-9\[]",
        is_real: |password| !is_placeholder(password) && !is_variable(password),
    },
    SecretPattern {
        kind: "a password in an assignment",
        clues: &["passw", "pwd", "passphrase", "_pass"],
        pattern: r#"(?i-u:password|passwd|passphrase|[_;]pwd|_pass)["'`*]{0,2}[ \t]*(?:=>|:=|[:=])(?:\*\* )?[ \t]*(["'][^"'\n]{6,}["']|[^\s"',;]{6,})"#,
        is_real: is_real_password,
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        clues: &["--password ", "password is ", "curl "],
        pattern: r#"(?:--password +|(?i-u:password is) +|curl [^\n]*?(?:-u|--user) +["']?[^\s:]+:)["'`]?([^\s"'`,;]{6,})"#,
        // With no `=` to go by, it has to look like one as well.
        is_real: |value| is_real_password(value) && looks_random(value),
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        clues: &["mysql", "mariadb", "sshpass ", "redis-cli ", " login "],
        pattern: r#"(?:(?:mysql|mariadb)[a-z-]* (?:[^\n|;&]*? )?-p|(?:sshpass|(?:docker|podman) login)(?: [^\n|;&]*?)?? -p *|redis-cli(?: [^\n|;&]*?)?? -a +)["']?([^\s"'`,;]{6,})"#,
        // `-p` also publishes a container's ports.
        is_real: |value| {
            is_real_password(value) && looks_random(value) && value.contains(char::is_alphabetic)
        },
    },
    SecretPattern {
        kind: "a key or token in an assignment",
        clues: &["secret", "token", "key"],
        pattern: r#"(?i-u:secret|token|(?:api|access|secret|private|account|auth|encryption|signing|master)[_ -]?key(?:_base)?)["'`*]{0,2}[ \t]*(?:=>|:=|[:=])(?:\*\* )?[ \t]*["'`]?([A-Za-z0-9_+/=.~-]{12,}\(?)"#,
        is_real: is_real_assignment,
    },
    SecretPattern {
        kind: "a key or token in a sentence",
        clues: &["key is ", "token is ", "secret is "],
        pattern: r#"(?i-u:secret|token|(?:api|access|secret)[_ -]?key) is ["'`]?([A-Za-z0-9_+/=-]{20,})"#,
        is_real: |value| is_real_assignment(value) && value.contains(char::is_uppercase),
    },
];

/// A credential's kind and place. Its text is left out, so that no message can echo it.
#[derive(Debug, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    pub line: usize,
}

/// The credentials in `text`, but for those that `allowed` lists exactly.
pub fn find<'a>(text: &'a str, allowed: &'a [String]) -> impl Iterator<Item = Secret> + 'a {
    static COMPILED: [OnceLock<Option<Regex>>; RULES.len()] =
        [const { OnceLock::new() }; RULES.len()];
    let lower = text.to_ascii_lowercase();
    let may_match = move |rule: &SecretPattern| {
        rule.clues.iter().any(|clue| lower.contains(clue))
            && (!rule.kind.ends_with("assignment") || lower.contains([':', '=']))
    };
    RULES
        .iter()
        .zip(&COMPILED)
        .filter(move |(rule, _)| may_match(rule))
        .flat_map(move |(rule, regex)| {
            let regex = regex.get_or_init(|| Regex::new(rule.pattern).ok());
            let values = regex
                .iter()
                .flat_map(|it| it.captures_iter(text))
                .filter_map(|it| it.get(1));
            values
                .filter(|value| (rule.is_real)(value.as_str()))
                .filter(|value| !allowed.iter().any(|it| it == unquoted(value.as_str())))
                .map(|value| Secret {
                    kind: rule.kind,
                    line: super::source::line_at(text, value.start()),
                })
        })
}

/// The first credential in a JSON string, which with its key may be an assignment too.
pub fn under_key(key: &str, text: &str, allowed: &[String]) -> Option<Secret> {
    find(text, allowed).next().or_else(|| {
        let is_word = !text.contains(char::is_whitespace);
        find(
            &is_word.then(|| format!("{key}: {}", serde_json::Value::from(text)))?,
            allowed,
        )
        .next()
    })
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'', '`'])
}

fn is_real_token(token: &str) -> bool {
    let lower = token.to_lowercase();
    !["example", "xxxxxx", "your", "redacted", "placeholder"]
        .iter()
        .any(|word| lower.contains(word))
}

fn is_placeholder(value: &str) -> bool {
    const STAND_INS: [&str; 18] = [
        "string",
        "required",
        "optional",
        "hashed",
        "password",
        "pass",
        "passwd",
        "pwd",
        "secret",
        "token",
        "changeme",
        "change-me",
        "change_me",
        "postgres",
        "root",
        "guest",
        "test",
        "mypassword",
    ];
    let lower = value.to_lowercase();
    value.strip_prefix('$').is_some_and(is_expanded_or_hashed)
        || value.starts_with(['<', '{', '[', '%', '*', '(', '…'])
        || lower.contains("...")
        || lower.chars().all(|c| lower.starts_with(c))
        || STAND_INS.contains(&lower.as_str())
        || !is_real_token(value)
}

/// Whether what follows a `$` is a shell's variable or command, or a hash such as `$2b$12$…`.
fn is_expanded_or_hashed(rest: &str) -> bool {
    let is_hash = rest
        .split_once('$')
        .is_some_and(|(scheme, _)| scheme.len() <= 2);
    is_hash || !rest.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a value names where the credential is: a variable, a call or a path.
fn is_reference(value: &str) -> bool {
    let is_member = value.contains('.')
        && value
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "._".contains(c));
    let is_call = value.split_once(['(', '[', '<']).is_some_and(|(name, _)| {
        let is_name = |c: char| c.is_ascii_alphabetic() || "._:&".contains(c);
        name.chars()
            .all(|c| is_name(c) || (c.is_ascii_digit() && value.ends_with('(')))
    });
    let is_path = ["/", "./", "~/"]
        .iter()
        .any(|start| value.starts_with(start))
        || value.contains("://");
    is_variable(value) || is_member || is_call || is_path || is_compound_name(value)
}

fn is_variable(value: &str) -> bool {
    value.contains('_')
        && value
            .chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// A relative path, a file or a member, such as `src/auth/oauth2.ts` or `user.password_hash2`.
fn is_compound_name(value: &str) -> bool {
    let is_extension =
        |it: &str| (2..=4).contains(&it.len()) && it.chars().all(|c| c.is_ascii_lowercase());
    let is_file = value
        .rsplit_once('.')
        .is_some_and(|(_, end)| is_extension(end));
    let is_lower = !value.contains(char::is_uppercase);
    value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c))
        && (is_file
            || (is_lower && (value.contains('/') || (value.contains('.') && value.contains('_')))))
        && !looks_random(value)
}

/// Words have a number in them at most once, as `base64encoded` does. Keys keep changing over.
fn looks_random(value: &str) -> bool {
    value.split(['-', '_', '.', '/']).any(|part| {
        let changes = |pair: &&[u8]| pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        part.as_bytes().windows(2).filter(changes).count() > 2
    })
}

/// What notes say about a password: how it is hashed, where it is kept, a date or a count.
fn is_description(value: &str) -> bool {
    const TERMS: [&str; 8] = [
        "argon2",
        "pbkdf2",
        "bcrypt",
        "scrypt",
        "sha256",
        "sha-256",
        "1password",
        "todo",
    ];
    let lower = value.to_lowercase();
    let is_figure = value.contains(['-', '/', '.', '%'])
        && value
            .chars()
            .all(|c| c.is_ascii_digit() || "-/.%".contains(c));
    is_figure || (TERMS.iter().any(|term| lower.contains(term)) && !looks_random(value))
}

fn is_real_password(value: &str) -> bool {
    let is_quoted = value.starts_with(['"', '\'']);
    let value = unquoted(value).trim_end_matches(['.', ')', '`']);
    // After "password:", a plain word is the start of a sentence.
    let is_word = value
        .chars()
        .all(|c| c.is_alphabetic() || "-_ :".contains(c));
    let is_prose = !value.is_ascii() || value.contains(' ') || (is_word && !is_quoted);
    !is_prose && !is_description(value) && !is_placeholder(value) && !is_reference(value)
}

fn is_real_assignment(value: &str) -> bool {
    let value = value.trim_end_matches('.');
    let is_mixed = |part: &str| {
        part.len() >= 8
            && part.contains(|c: char| c.is_ascii_digit())
            && part.contains(char::is_alphabetic)
    };
    let is_wording = !value.contains(char::is_uppercase)
        && value.ends_with(char::is_alphabetic)
        && !looks_random(value);
    value.split(['-', '_', '.']).any(is_mixed)
        && !is_wording
        && !is_placeholder(value)
        && !is_reference(value)
}

#[cfg(test)]
mod tests;
