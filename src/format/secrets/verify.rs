//! Tells credentials from the placeholders, names and prose that a pattern also matches.

/// A token that holds one of these is an example.
const EXAMPLE_WORDS: [&str; 5] = ["example", "xxxxxx", "your", "redacted", "placeholder"];

/// Whole values that stand in for a credential.
const PLACEHOLDER_VALUES: [&str; 18] = [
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

/// Words by which a note says how a password is hashed or where it is kept.
const DESCRIPTIVE_TERMS: [&str; 8] = [
    "argon2",
    "pbkdf2",
    "bcrypt",
    "scrypt",
    "sha256",
    "sha-256",
    "1password",
    "todo",
];

pub fn always_real(_: &str) -> bool {
    true
}

pub fn is_real_token(token: &str) -> bool {
    let lowercase = token.to_lowercase();
    !EXAMPLE_WORDS.iter().any(|word| lowercase.contains(word))
}

/// Checks an `sk-` key. A name such as `sk-learn-pipeline-for-2026` has no long part.
pub fn is_real_sk_key(key: &str) -> bool {
    is_real_token(key) && key.split('-').any(|part| part.len() >= 16)
}

pub fn is_real_url_password(password: &str) -> bool {
    !is_placeholder(password) && !is_variable(password)
}

/// Checks a value that is assigned to a password. It may be in quotes.
pub fn is_real_password(value: &str) -> bool {
    let is_quoted = value.starts_with(['"', '\'']);
    let value = unquoted(value).trim_end_matches(['.', ')', '`']);
    // After "password:", a plain word is the start of a sentence.
    let is_word = value
        .chars()
        .all(|c| c.is_alphabetic() || "-_ :".contains(c));
    let is_prose = !value.is_ascii() || value.contains(' ') || (is_word && !is_quoted);
    !is_prose && !is_description(value) && !is_placeholder(value) && !is_reference(value)
}

/// Checks a password in a command or a sentence. With no `=` to go by, it has to look like one.
pub fn is_real_bare_password(value: &str) -> bool {
    is_real_password(value) && looks_random(value)
}

/// Checks the value of a short flag. It needs a letter, as `-p` also publishes a container's ports.
pub fn is_real_password_flag(value: &str) -> bool {
    is_real_bare_password(value) && value.contains(char::is_alphabetic)
}

/// Checks a value that is assigned to a key or a token.
pub fn is_real_assignment(value: &str) -> bool {
    let value = value.trim_end_matches('.');
    let is_wording = !value.contains(char::is_uppercase)
        && value.ends_with(char::is_alphabetic)
        && !looks_random(value);
    value
        .split(['-', '_', '.'])
        .any(is_long_mix_of_letters_and_digits)
        && !is_wording
        && !is_placeholder(value)
        && !is_reference(value)
}

pub fn is_real_token_in_sentence(value: &str) -> bool {
    is_real_assignment(value) && value.contains(char::is_uppercase)
}

pub fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'', '`'])
}

fn is_long_mix_of_letters_and_digits(part: &str) -> bool {
    part.len() >= 8
        && part.contains(|c: char| c.is_ascii_digit())
        && part.contains(char::is_alphabetic)
}

/// Returns whether a part of `value` changes between digits and other characters more than twice.
/// A key does, but a word has a number in it at most once, as `base64encoded` has.
fn looks_random(value: &str) -> bool {
    value
        .split(['-', '_', '.', '/'])
        .any(|part| count_digit_boundaries(part) > 2)
}

fn count_digit_boundaries(text: &str) -> usize {
    text.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
}

fn is_placeholder(value: &str) -> bool {
    let lowercase = value.to_lowercase();
    let repeats_one_character = lowercase.chars().all(|c| lowercase.starts_with(c));
    value.strip_prefix('$').is_some_and(is_expansion_or_hash)
        || value.starts_with(['<', '{', '[', '%', '*', '(', '…'])
        || lowercase.contains("...")
        || repeats_one_character
        || PLACEHOLDER_VALUES.contains(&lowercase.as_str())
        || !is_real_token(value)
}

/// Returns whether a `$` starts a shell's variable or command, or a hash such as `$2b$12$…`.
fn is_expansion_or_hash(after_dollar: &str) -> bool {
    let is_hash = after_dollar
        .split_once('$')
        .is_some_and(|(scheme, _)| scheme.len() <= 2);
    is_hash || !after_dollar.starts_with(|first: char| first.is_ascii_digit())
}

/// Returns whether `value` says something about a password: how it is hashed, where it is kept, a
/// date or a count.
fn is_description(value: &str) -> bool {
    let is_date_or_count = value.contains(['-', '/', '.', '%'])
        && value
            .chars()
            .all(|c| c.is_ascii_digit() || "-/.%".contains(c));
    let lowercase = value.to_lowercase();
    let has_term = DESCRIPTIVE_TERMS
        .iter()
        .any(|term| lowercase.contains(term));
    is_date_or_count || (has_term && !looks_random(value))
}

/// Returns whether `value` names where the credential is: a variable, a call or a path.
fn is_reference(value: &str) -> bool {
    is_variable(value)
        || is_member_access(value)
        || is_call(value)
        || is_path_or_url(value)
        || is_compound_name(value)
}

/// Matches `DB_PASSWORD`.
fn is_variable(value: &str) -> bool {
    value.contains('_')
        && value
            .chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// Matches `process.env.JWT_SECRET`.
fn is_member_access(value: &str) -> bool {
    value.contains('.')
        && value
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "._".contains(c))
}

/// Matches `generate_token2fa(`, `os.environ[…` and `Option<String>`.
fn is_call(value: &str) -> bool {
    let Some((name, _)) = value.split_once(['(', '[', '<']) else {
        return false;
    };
    let allows_digits = value.ends_with('(');
    name.chars().all(|c| {
        c.is_ascii_alphabetic() || "._:&".contains(c) || (allows_digits && c.is_ascii_digit())
    })
}

fn is_path_or_url(value: &str) -> bool {
    let is_path = ["/", "./", "~/"]
        .iter()
        .any(|prefix| value.starts_with(prefix));
    is_path || value.contains("://")
}

/// Matches a relative path, a file or a member, such as `src/oauth2.ts` or `user.password_hash2`.
fn is_compound_name(value: &str) -> bool {
    let has_only_name_characters = value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let is_path_or_member = !value.contains(char::is_uppercase)
        && (value.contains('/') || (value.contains('.') && value.contains('_')));
    has_only_name_characters
        && (has_file_extension(value) || is_path_or_member)
        && !looks_random(value)
}

fn has_file_extension(value: &str) -> bool {
    let Some((_, extension)) = value.rsplit_once('.') else {
        return false;
    };
    (2..=4).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase())
}
