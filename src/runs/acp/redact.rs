//! Making what an agent said safe to store.

use crate::format::secrets;

const PLACEHOLDER: &str = "[left out: it holds a credential]";

/// Replaces each line that holds a credential, and cuts the text off at a private key.
pub fn without_secrets(text: &str) -> String {
    let found: Vec<_> = secrets::find(text, &[]).collect();
    let first_key_line = found
        .iter()
        .filter(|secret| secret.is_private_key())
        .map(|secret| secret.line)
        .min();
    let mut kept = Vec::new();
    for (line_number, line) in (1..).zip(text.lines()) {
        let has_secret = found.iter().any(|secret| secret.line == line_number);
        kept.push(if has_secret { PLACEHOLDER } else { line });
        // The rest of a key is on lines of its own, which no pattern finds.
        if first_key_line == Some(line_number) {
            break;
        }
    }
    kept.join("\n")
}
