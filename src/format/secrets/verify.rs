//! Decides whether what a pattern matched is a credential.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::candidate::{Quoting, SecretCandidate};
use super::names::{self, Role};
use super::randomness::{MIN_KEY_RUN, is_hex, is_symbol, looks_random, runs};
use super::values;

const MIN_PASSWORD_CHARS: usize = 6;
/// Under a name that says that it is secret.
const MIN_SECRET_CHARS: usize = 12;
/// Under any other name.
const MIN_KEY_CHARS: usize = 16;

pub fn always(_: &SecretCandidate) -> bool {
    true
}

/// Checks a token that is known by its shape.
pub fn token(found: &SecretCandidate) -> bool {
    !values::is_example(found.value)
}

/// Checks a token whose prefix could also start a name, as in `sk-learn-pipeline-for-2026`.
pub fn random_token(found: &SecretCandidate) -> bool {
    token(found) && is_random_key(found.value)
}

/// Checks the value of an `Authorization` header.
pub fn header(found: &SecretCandidate) -> bool {
    is_literal(found) && values::is_generated(found.value)
}

/// Checks for `user:password` in Base64.
pub fn encoded_login(found: &SecretCandidate) -> bool {
    let bytes = STANDARD.decode(found.value).unwrap_or_default();
    let login = String::from_utf8(bytes).unwrap_or_default();
    login
        .split_once(':')
        .is_some_and(|(user, password)| is_login(user, password))
}

/// Checks the password in a URL, whose name is the user.
pub fn url_password(found: &SecretCandidate) -> bool {
    is_login(found.name, found.value)
}

/// Checks a value where the syntax says that it belongs to its name, as in `name = value`.
pub fn assigned(found: &SecretCandidate) -> bool {
    match names::role(found.name) {
        Role::Password => password(found) || is_password_of_words(found),
        role => is_key(found, role),
    }
}

/// Checks a value that only follows its name, so that a plain word is taken for prose.
pub fn mentioned(found: &SecretCandidate) -> bool {
    match names::role(found.name) {
        Role::Password => mentioned_password(found),
        role => is_key(found, role) && is_random_secret(found.value),
    }
}

/// Checks a password in a sentence or after a flag. It needs a letter, as a number there is a
/// length or a port, and `6-digit-long` or `user@host` is no password either.
pub fn mentioned_password(found: &SecretCandidate) -> bool {
    let value = found.value;
    let is_phrase = value.contains('-') && value.ends_with(char::is_lowercase);
    password(found)
        && value.contains(char::is_alphabetic)
        && (values::is_generated(value) || !is_phrase)
}

/// Checks a password that could not be a word.
pub fn password(found: &SecretCandidate) -> bool {
    let value = found.value;
    if value.len() < MIN_PASSWORD_CHARS || !is_literal(found) || is_password_variable(found) {
        return false;
    }
    values::is_generated(value)
        || (found.quoting != Quoting::FirstWord && values::has_digit_or_inner_symbol(value))
}

/// Matches a password that is a literal of SQL, where even a word is one.
pub fn quoted_password(found: &SecretCandidate) -> bool {
    password(found) || is_password_of_words(found)
}

/// Matches `"correcthorse"`, which without quotes would be code or prose, except in an environment
/// file. A capitalised word is a label, as in `"password": "Wachtwoord"`.
fn is_password_of_words(found: &SecretCandidate) -> bool {
    let value = found.value;
    let is_data = match found.quoting {
        Quoting::Quoted => true,
        Quoting::Bare => {
            found.name.contains('_')
                && names::is_environment_variable(found.name)
                && !value.contains('_')
        }
        Quoting::FirstWord => false,
    };
    let is_label =
        value.starts_with(char::is_uppercase) && value.matches(char::is_uppercase).count() == 1;
    is_data
        && value.len() >= MIN_PASSWORD_CHARS
        && values::is_plain_words(value)
        && !is_label
        && is_literal(found)
}

/// Matches the name of a variable or a field, as in `password = new_password2`.
fn is_password_variable(found: &SecretCandidate) -> bool {
    let stem = found.value.strip_suffix(|c: char| c.is_ascii_digit());
    !names::is_environment_variable(found.name)
        && stem
            .is_some_and(|stem| values::is_plain_words(stem) && names::role(stem) == Role::Password)
}

fn is_key(found: &SecretCandidate, role: Role) -> bool {
    let value = found.value;
    let is_key = match role {
        Role::Password | Role::Secret => {
            value.len() >= MIN_SECRET_CHARS && (is_random_secret(value) || is_chosen_secret(found))
        }
        Role::Key => is_random_key(value) && !is_account_address(value),
        Role::Vague => {
            is_random_key(value)
                && !runs(value).any(|run| run.len() >= 8 && is_hex(run.trim_start_matches("0x")))
        }
        Role::Harmless => false,
    };
    is_key && is_literal(found)
}

fn is_random_secret(value: &str) -> bool {
    values::is_generated(value) || is_hex(value)
}

fn is_random_key(value: &str) -> bool {
    let is_unbroken = runs(value).any(|run| run.len() >= MIN_KEY_RUN) || value.contains(is_symbol);
    value.len() >= MIN_KEY_CHARS && (is_hex(value) || (is_unbroken && values::is_generated(value)))
}

/// Matches a secret that a person made up, such as `bluewhale2026`.
fn is_chosen_secret(found: &SecretCandidate) -> bool {
    let is_mixed = |run: &str| {
        run.len() >= 8
            && run.contains(char::is_alphabetic)
            && values::has_digit_or_inner_symbol(run)
    };
    // In code, `secret = sharedSecret2` names a variable.
    let may_be_variable = found.quoting == Quoting::Bare
        && !names::is_environment_variable(found.name)
        && found.value.matches(|c: char| c.is_ascii_digit()).count() < 2;
    !may_be_variable && runs(found.value).any(is_mixed)
}

/// Matches an address on Ethereum, where a token is a contract. A private key there is longer.
fn is_account_address(value: &str) -> bool {
    value
        .strip_prefix("0x")
        .is_some_and(|digits| digits.len() == 40 && is_hex(digits))
}

/// A password that repeats the user's name is a default, and tells nothing.
fn is_login(user: &str, password: &str) -> bool {
    password != user
        && !values::is_placeholder(password)
        && !values::is_stand_in(password)
        && (!values::is_constant(password) || looks_random(password))
}

/// Returns whether the value is itself data, and does not stand for it or describe it.
fn is_literal(found: &SecretCandidate) -> bool {
    let value = found.value;
    value.is_ascii()
        && !values::is_placeholder(value)
        && !values::is_stand_in(value)
        && !values::is_hashed_or_encrypted(value)
        && !values::is_location(value)
        && !values::is_quantity(value)
        && (found.quoting == Quoting::Quoted || !values::is_code(value))
}
