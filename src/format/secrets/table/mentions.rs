//! Credentials in a command, a file of logins or a sentence.

use super::parts::{ANY_NAME, IS, KEY_NAME, NOUNS, VALUE, VERBS};
use crate::format::secrets::pattern::SecretPattern;
use crate::format::secrets::verify;

pub const PATTERNS: &[SecretPattern] = &[
    SecretPattern {
        kind: "a password or key in a command",
        keywords: &[NOUNS, &["--", "set", "env "]],
        regex: &[
            r"(?:--|\b(?:set|setx|setenv|ENV) +(?:-\w+ +)?[^\s=]*?)",
            ANY_NAME,
            r" +",
            VALUE,
        ],
        is_real: verify::mentioned,
        refuses: &[
            "deploy --token {alnum:32}",
            "login --password {word:1}2024",
            "az login --client-secret '{symbols:32}'",
            "aws configure set aws_secret_access_key {base64:40}",
            "npm config set //host/:_authToken {uuid:1}",
            "ENV MAILER_KEY {alnum:24}",
        ],
        passes: &[
            "deploy --token $CI_TOKEN --key server2.pem",
            "docker login --password-stdin registry2",
            "--password PASSWORD  the password to use",
            "gpg --recv-keys {hex:40}",
            "set password expiry to 90 days",
        ],
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        keywords: &[&["curl "], &["-u"]],
        regex: &[r#"curl [^\n]*?(?:-u|--user) +["']?[^\s:]+:"#, VALUE],
        is_real: verify::mentioned_password,
        refuses: &["curl -u admin:{word:1}2024 host"],
        passes: &["curl -u admin:$PASSWORD host", "curl -u user:password host"],
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        keywords: &[
            &["mysql", "mariadb", "sshpass ", "redis-cli ", " login "],
            &[" -p", " -a"],
        ],
        regex: &[
            r"(?:(?:mysql|mariadb)[a-z-]* (?:[^\n|;&]*? )?-p",
            r"|(?:sshpass|(?:docker|podman) login)(?: [^\n|;&]*?)?? -p *",
            r"|redis-cli(?: [^\n|;&]*?)?? -a +)",
            VALUE,
        ],
        is_real: verify::mentioned_password,
        refuses: &[
            "mysql -u root -p{alnum:9}1 app",
            "sshpass -p {word:1}2024 ssh host",
            "docker login -u me -p {alnum:16}",
            "redis-cli -h db -a '{alnum:16}' ping",
        ],
        passes: &[
            "mysql -u root -p app2db3x",
            "mysql -p$DB_PASSWORD",
            "docker run mysql -p127.0.0.1:3306:3306",
        ],
    },
    SecretPattern {
        kind: "a password in SQL",
        keywords: &[&["password '", "identified "]],
        regex: &[
            r"(?i:password|identified(?: with \w+)? by) ",
            r"(?<quote>')(?<value>[^\s']+)",
        ],
        is_real: verify::quoted_password,
        refuses: &[
            "CREATE ROLE app WITH PASSWORD '{word:2}';",
            "CREATE USER app IDENTIFIED BY '{symbols:16}';",
        ],
        passes: &[
            "ALTER ROLE app WITH PASSWORD '<password>';",
            "CREATE USER app IDENTIFIED BY 'password';",
        ],
    },
    SecretPattern {
        kind: "a password in a .netrc line",
        keywords: &[&["machine"], &["password"]],
        regex: &[r"\bmachine\s+\S+\s+(?:login\s+\S+\s+)?password\s+", VALUE],
        is_real: verify::password,
        refuses: &[
            "machine host login me password {word:1}2024",
            "machine host\n  login me\n  password {alnum:20}",
        ],
        passes: &[
            "machine host login me password $TOKEN",
            "the machine needs password rotation",
        ],
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        keywords: &[&["password", "passphrase"], VERBS],
        regex: &[r"(?i:password|passphrase)", IS, VALUE],
        is_real: verify::mentioned_password,
        refuses: &[
            "the password is {word:1}2024!",
            "The password for the admin account is {alnum:12}7.",
            r#"The staging password was changed to "{word:1}#9""#,
        ],
        passes: &[
            "the password is base64-encoded",
            "The password for the admin account is stored in vault2",
            "the password is 12-characters-long, and the password is SHA-256",
            "the password is $DB_PASSWORD",
        ],
    },
    SecretPattern {
        kind: "a password in a command or sentence",
        keywords: &[&["password (", "password for "], &[":"]],
        regex: &[
            r"(?i:password) (?:\([^()\n]{1,30}\)|for(?: [\w.@'-]+){1,5}):(?:\*\*)? +",
            VALUE,
        ],
        is_real: verify::mentioned_password,
        refuses: &[
            "Password for the staging database: {word:1}2025!",
            "**Password (prod):** {alnum:14}",
        ],
        passes: &[
            "Password for staging: see-1Password",
            "password (string): required",
        ],
    },
    SecretPattern {
        kind: "a key or token in a sentence",
        keywords: &[&["key", "token", "secret"], VERBS],
        regex: &[KEY_NAME, IS, VALUE],
        is_real: verify::mentioned,
        refuses: &[
            "the API key is {alnum:40}",
            "The deploy token for staging is {hex:40}.",
        ],
        passes: &[
            "the token is refreshed-by-the-oauth2client",
            "the cache key is {hex:40}",
            "The public key is {base64:44}",
        ],
    },
];
