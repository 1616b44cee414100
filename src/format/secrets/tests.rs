use regex::Regex;

use super::find;
use super::patterns::PATTERNS;

fn first_kind(text: &str) -> Option<&'static str> {
    find(text, &[]).next().map(|secret| secret.kind)
}

#[test]
fn every_pattern_compiles() {
    for pattern in PATTERNS {
        assert!(Regex::new(pattern.regex).is_ok(), "{}", pattern.kind);
    }
}

/// Examples are built from parts, so that scanners do not take this file for a leak.
const NOISE: &str = "q7Rw2ZpL9vXk4Tn8Bc1Md6Hs3Jf5Gy0AeUiOq7Rw";

#[test]
fn tokens_are_found_and_named() {
    let noise = NOISE;
    for (text, expected) in [
        (format!("use ghp_{}", &noise[..36]), "a GitHub token"),
        (
            format!("AKIA{}", noise[..16].to_uppercase()),
            "an AWS access key",
        ),
        (format!("sk-ant-api03-{noise}"), "an AI provider's API key"),
        (format!("xoxb-1234567890-{noise}"), "a Slack token"),
        (format!("sk_live_{noise}"), "a Stripe key"),
        (format!("AIza{}", &noise[..35]), "a Google API key"),
    ] {
        assert_eq!(first_kind(&text), Some(expected), "{text}");
    }
}

#[test]
fn other_credentials_are_found_and_named() {
    let noise = NOISE;
    for (text, expected) in [
        (format!("eyJ{noise}.eyJ{noise}.{noise}"), "a JSON Web Token"),
        (
            format!("-----BEGIN RSA {}-----\n{noise}", "PRIVATE KEY"),
            "a private key",
        ),
        (
            format!("Authorization: Bearer {noise}"),
            "an authorization header",
        ),
        (
            "postgres://app:hunter2x@db.internal/app".into(),
            "a password in a URL",
        ),
        (format!("gsk_{noise}"), "an AI provider's API key"),
        (format!("glrt-{noise}"), "a GitLab token"),
        (format!("hvs.{noise}"), "a service's access token"),
        (format!("shpat_{noise}"), "a service's access token"),
        (format!("123456789:AA{noise}"), "a Telegram bot token"),
        (
            format!("discord.com/api/webhooks/12/{noise}"),
            "a Discord webhook",
        ),
        (
            format!("Authorization: token {noise}"),
            "an authorization header",
        ),
        (
            format!("**API key**: {noise}"),
            "a key or token in an assignment",
        ),
        (
            format!("SECRET_KEY_BASE={}", noise.to_lowercase()),
            "a key or token in an assignment",
        ),
        (
            format!("the API key is {noise}"),
            "a key or token in a sentence",
        ),
        (
            "**Password:** Xk4Tn8Bc1".into(),
            "a password in an assignment",
        ),
        (
            "Server=db;Uid=sa;Pwd=Summer2026;".into(),
            "a password in an assignment",
        ),
        (
            "the password is Xk4Tn8Bc1!".into(),
            "a password in a command or sentence",
        ),
        (
            "curl -u admin:Xk4Tn8Bc1 host".into(),
            "a password in a command or sentence",
        ),
        (
            "mysql -u root -pXk4Tn8Bc1 app".into(),
            "a password in a command or sentence",
        ),
        (
            "sshpass -p Xk4Tn8Bc1 ssh host".into(),
            "a password in a command or sentence",
        ),
        (
            "docker login -u me -p Xk4Tn8Bc1".into(),
            "a password in a command or sentence",
        ),
        (
            "redis-cli -h db -a 'Xk4Tn8Bc1'".into(),
            "a password in a command or sentence",
        ),
        (
            "DB_PASSWORD=my_dog_rex1".into(),
            "a password in an assignment",
        ),
        (
            "JWT_SECRET=bluewhale2026".into(),
            "a key or token in an assignment",
        ),
        ("password=$2xK9mQ7!".into(), "a password in an assignment"),
        (
            "DB_PASSWORD=tr0ub4dor&3".into(),
            "a password in an assignment",
        ),
        (
            r#"{"password": "correcthorse"}"#.into(),
            "a password in an assignment",
        ),
        (
            format!("aws_secret_access_key = {noise}"),
            "a key or token in an assignment",
        ),
    ] {
        assert_eq!(first_kind(&text), Some(expected), "{text}");
    }
}

#[test]
fn hashes_placeholders_and_prose_pass() {
    for text in [
        "fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "request 123e4567-e89b-12d3-a456-426614174000",
        "postgres://user:password@localhost/db and redis://:${REDIS_PASSWORD}@cache",
        "API_KEY=<your key here>, token: $GITHUB_TOKEN, password: ********",
        "password = os.environ[\"DB_PASSWORD\"]; token = generate_token2fa(user)",
        "password: argon2id, password: PBKDF2-SHA256, password: see-1Password",
        r#"{"password": "string"} and password: required/optional"#,
        "token: src/auth/oauth2token.ts, token: ERC20Token.sol, password: user.password_hash2",
        "first_pass: 2026-01-01, tests_pass: 120/120",
        "secret: base64encoded, Bearer authentication-with-oauth2client",
        "postgres://app:DB_PASSWORD@host",
        "mysql -u root -p app2db3x, mysql -p$DB_PASSWORD, docker run mysql -p127.0.0.1:3306:3306",
        "password=$2b$12$R9hcIPz0giURNNX3kh2O, password=$(pass db), password=$db_pass2",
        "the password is base64-encoded, and the token is refreshed-by-the-oauth2client",
        "Reset password: requires the user's email",
        "password: Option<String>, secret: process.env.JWT_SECRET",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "the task-runner-for-integration-tests and sk-learn-pipeline-for-2026",
        "max_token: 100000000000000, see https://host:8080/a@b",
        "PEM files start with -----BEGIN PRIVATE KEY----- on the first line",
    ] {
        assert_eq!(first_kind(text), None, "{text}");
    }
}

#[test]
fn the_allow_list_takes_exact_values() {
    let text = "mysql://dev:devpass1@localhost";
    assert_eq!(find(text, &["devpass1".into()]).count(), 0);
    assert_eq!(find(text, &["dev".into()]).count(), 1);
}
