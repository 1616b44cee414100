//! What a name such as `DB_PASSWORD`, `apiKey` or `next_page_token` says of its value.

use super::randomness::runs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `password`: a person may have chosen the value.
    Password,
    /// `api_key` or `secret`: the value is a credential, if it is a literal.
    Secret,
    /// `MAILER_KEY` or `token`: the value is a credential if it is random.
    Key,
    /// `key` or `first_pass`: a hash is as likely as a credential.
    Vague,
    /// `public_key`, `token_url` or `keyboard`.
    Harmless,
}

const PASSWORD_NOUNS: &[&str] = &["password", "passwd", "passphrase", "passcode", "pwd"];
const KEY_NOUNS: &[&str] = &["key", "token", "credential", "auth"];

/// After one of these, `pass` and `pw` mean a password.
const ACCOUNT_WORDS: &str = "admin auth database db email ftp ldap login mail mongo mysql pg \
    postgres proxy redis root smtp sql ssh user";

/// After one of these, a key or a token is a secret.
const SECRET_WORDS: &str = "access account api app auth bearer bot client encryption license \
    master private refresh secret signing";

/// After one of these, a key or a token is public, or looks something up.
const LOOKUP_WORDS: &str = "blob cache cancel cancellation continuation dedup dedupe foreign gpg \
    host hot idempotence idempotency issue lookup map mon next object page pagination partition \
    pgp project pub public publishable recv resume routing row s3 shard site sort sync translation tur \
    unique verify verifying websocket";

/// A name that goes on with one of these is about the credential, and does not hold it.
const PROPERTY_WORDS: &str = "addr address alg algorithm alias arn at checksum class cmd command \
    contract count digest dir encoding endpoint env error expiry field file fingerprint format \
    hash hashed header hint id ids index input label len length limit method mint mode name path \
    pattern placeholder policy prefix prompt provider pub public ref regex rule salt sha sha1 \
    sha256 size suffix thumbprint time timeout ttl type uri url usage uuid var version";

/// Returns the role of a name, which may have the word that stood before it: `public key`.
pub fn role(name: &str) -> Role {
    let words = words(name);
    for (index, word) in words.iter().enumerate().rev() {
        if is_in(PROPERTY_WORDS, word) {
            return Role::Harmless;
        }
        let previous = words[..index].last().map_or("", String::as_str);
        if let Some(role) = role_of_noun(word, previous, name) {
            // `password_reset` and `key_exchange` are about something else. `API_KEY_PROD` is not.
            let is_modified = index + 1 < words.len() && !is_environment_variable(name);
            return match role {
                Role::Password | Role::Secret if is_modified => Role::Key,
                Role::Key if is_modified => Role::Vague,
                role => role,
            };
        }
    }
    Role::Harmless
}

/// Matches `DB_PASSWORD`, also after another word.
pub fn is_environment_variable(name: &str) -> bool {
    !last_identifier(name).contains(char::is_lowercase)
}

fn last_identifier(name: &str) -> &str {
    name.rsplit([' ', '.']).next().unwrap_or(name)
}

/// Returns `None` unless `word` is a noun for a credential, or ends in one as `apikey` does.
fn role_of_noun(word: &str, previous: &str, name: &str) -> Option<Role> {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    if PASSWORD_NOUNS.iter().any(|noun| word.ends_with(noun)) {
        return Some(Role::Password);
    }
    if let Some(qualifier) = qualifier(word, previous, &["pass", "pw"]) {
        let is_whole_word = matches!(word, "pass" | "pw");
        let is_password =
            is_in(ACCOUNT_WORDS, qualifier) || (is_whole_word && is_environment_variable(name));
        if is_password {
            return Some(Role::Password);
        }
        return is_whole_word.then_some(Role::Vague);
    }

    let singular = word.strip_suffix('s').unwrap_or(word);
    if singular.ends_with("secret") {
        return Some(Role::Secret);
    }
    let qualifier = qualifier(singular, previous, KEY_NOUNS)?;
    Some(if is_in(SECRET_WORDS, qualifier) {
        Role::Secret
    } else if is_in(LOOKUP_WORDS, qualifier) {
        Role::Harmless
    } else if matches!(last_identifier(name), "key" | "Key" | "keys") {
        Role::Vague
    } else {
        Role::Key
    })
}

/// If `word` ends in one of `nouns`, returns what stands before that noun.
fn qualifier<'a>(word: &'a str, previous: &'a str, nouns: &[&str]) -> Option<&'a str> {
    let start = nouns.iter().find_map(|noun| word.strip_suffix(noun))?;
    Some(if start.is_empty() { previous } else { start })
}

/// Splits a name at its separators and its capitals, into lower-case words.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in runs(name) {
        let mut start = 0;
        for (index, pair) in run.as_bytes().windows(2).enumerate() {
            if !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase() {
                words.push(run[start..=index].to_ascii_lowercase());
                start = index + 1;
            }
        }
        words.push(run[start..].to_ascii_lowercase());
    }
    words
}

/// Returns whether a list of words with spaces between them has `word`.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
