//! The values that stand where a credential could, and are none.

use super::names::is_in;
use super::randomness::{MIN_KEY_RUN, is_symbol, looks_random, runs};

/// A token that holds one of these is an example.
const EXAMPLE_WORDS: &str = "example xxxxxx your redacted placeholder changeme";

/// Plain words that hold one of these are a label or a stand-in: `current-password`, `mysecret`.
const STAND_IN_PARTS: &str = "pass pwd secret token change replace dummy fake sample test todo \
    invalid wrong required empty here";

/// Plain words that are a type, a state or a well-known default.
const STAND_IN_VALUES: &str = "admin boolean default disabled enabled encrypted false foobar guest \
    hashed hidden masked missing mysql none null number optional postgres prompt root something \
    string true undefined unknown value varchar whatever";

/// The digits in these do not make a password of a word. A term comes before those within it.
const TERMS_WITH_DIGITS: &str = "%20 1password 2fa aes-128 aes-256 aes128 aes256 argon2 base32 base58 \
    base64 bytes32 ed25519 hs256 hs512 int16 int32 int64 int8 latin-1 latin1 md5 oauth2 pbkdf2 \
    pkcs12 pkcs8 rs256 sha-1 sha-256 sha-512 sha1 sha256 sha512 u16 u32 u64 u8 utf-16 utf-8 utf16 \
    utf8 varchar2 x25519 x509";

const UNITS: &str = "b bit bits byte bytes char character characters chars d day days digit digits \
    gb h kb m mb min ms ns px s sec us x";

pub fn is_example(value: &str) -> bool {
    let lowercase = value.to_ascii_lowercase();
    EXAMPLE_WORDS
        .split(' ')
        .any(|word| lowercase.contains(word))
}

/// Matches what is to be filled in, or was masked: `$NAME`, `{{ name }}`, `<name>`, `sk-…`.
pub fn is_placeholder(value: &str) -> bool {
    let is_masked = ["...", "***", "…"].iter().any(|mask| value.contains(mask));
    let is_one_character_repeated = value.chars().all(|c| value.starts_with(c));
    let is_template = ["${", "$(", "{{", "#{", "%(", "%{", "<%"]
        .iter()
        .any(|opening| value.contains(opening));
    let is_marked_name = value
        .strip_prefix(['$', '<', '{', '[', '%', '@', ':', '!', '*', '&', '('])
        .is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit()) && !looks_random(name));
    is_masked || is_one_character_repeated || is_template || is_marked_name || is_example(value)
}

/// Matches words that people write for a password that they leave out.
pub fn is_stand_in(value: &str) -> bool {
    // The dash is that of a shell's default, as in `${DB_PASSWORD:-postgres}`.
    let lowercase = value.trim_start_matches('-').to_ascii_lowercase();
    let has_part = STAND_IN_PARTS
        .split(' ')
        .any(|part| lowercase.contains(part));
    is_in(STAND_IN_VALUES, &lowercase) || (has_part && is_plain_words(value))
}

/// Matches a password's hash, as `$2b$12$…`, and what a tool has encrypted.
pub fn is_hashed_or_encrypted(value: &str) -> bool {
    const PREFIXES: &str = "$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2 $pbkdf2 $scrypt pbkdf2_ \
        {SSHA} {SHA} {bcrypt} {cipher} ENC[ ENC( encrypted: sha256: sha256- sha384- sha512- SHA256:";
    PREFIXES.split(' ').any(|prefix| value.starts_with(prefix))
}

/// Matches where a credential is kept: a URL, a path, a file or an environment variable.
pub fn is_location(value: &str) -> bool {
    let is_url = value.contains("://") || value.starts_with("arn:") || value.starts_with("vault:");
    let is_rooted = ["/", "./", "../", "~/"]
        .iter()
        .any(|root| value.starts_with(root));
    let is_path = is_rooted || (value.contains('/') && !value.contains(char::is_uppercase));
    is_url || is_file_name(value) || is_constant(value) || (is_path && !looks_random(value))
}

/// Matches `DB_PASSWORD_2`.
pub fn is_constant(value: &str) -> bool {
    value.contains('_') && is_identifier(value) && !value.contains(char::is_lowercase)
}

fn is_file_name(value: &str) -> bool {
    let Some((stem, extension)) = value.rsplit_once('.') else {
        return false;
    };
    !stem.contains(is_symbol)
        && (2..=4).contains(&extension.len())
        && extension.chars().all(|c| c.is_ascii_lowercase())
}

/// Matches an expression or a type: `hash(pw2)`, `form.password1`, `Vec<u8>`, `str|None`.
pub fn is_code(value: &str) -> bool {
    // In `Key::new`, the first colon was taken for an assignment.
    if value.starts_with(':') || value.contains("::") || value.contains("->") {
        return true;
    }
    let value = value.trim_start_matches(['&', '*', '!', '(', '[', '$', '@']);
    let name_end = value.find(|c| !is_identifier_character(c));
    let (name, rest) = value.split_at(name_end.unwrap_or(value.len()));
    // A random password may start as code does, but then goes on with symbols.
    if !is_identifier(name) || (looks_random(value) && value.contains(['@', '#', '^', '~'])) {
        return false;
    }
    let rest = rest.strip_prefix(['?', '!']).unwrap_or(rest);
    match rest.strip_prefix(['.', '|', '=']) {
        // Some tokens are random parts with dots between them.
        Some(member) => {
            member.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && !runs(value).any(|run| run.len() >= MIN_KEY_RUN && is_generated(run))
        }
        None => rest.starts_with(['(', '[', '<', '{']),
    }
}

/// Matches a date, a count, a version or a size: `2026-01-01`, `120/120`, `1200ms`, `128-bit`.
pub fn is_quantity(value: &str) -> bool {
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || "-/.:%+_".contains(c));
    if unit.is_empty() {
        return !value.chars().all(|c| c.is_ascii_digit());
    }
    unit.len() < value.len() && is_in(UNITS, &unit.to_ascii_lowercase())
}

/// Matches `correct-horse`: letters and separators that are not random.
pub fn is_plain_words(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
        && !looks_random(value)
}

/// Returns whether a value has what people add to a word to make a password of it: a digit that
/// is no part of a term such as `base64`, or a symbol in its middle.
pub fn has_digit_or_inner_symbol(value: &str) -> bool {
    let has_inner_symbol = value.as_bytes().windows(3).any(|three| {
        three[0].is_ascii_alphabetic()
            && b"@#$%^!".contains(&three[1])
            && three[2].is_ascii_alphabetic()
    });
    has_inner_symbol || without_terms(value).contains(|c: char| c.is_ascii_digit())
}

/// Returns whether a value reads as random, and does not only seem so for its terms, as
/// `PBKDF2-SHA256` does.
pub fn is_generated(value: &str) -> bool {
    looks_random(value) && looks_random(&without_terms(value))
}

fn without_terms(value: &str) -> String {
    let mut rest = value.to_owned();
    let lowercase = value.to_ascii_lowercase();
    for term in TERMS_WITH_DIGITS.split(' ') {
        for (start, _) in lowercase.match_indices(term) {
            rest.replace_range(start..start + term.len(), &"-".repeat(term.len()));
        }
    }
    rest
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(is_identifier_character)
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
