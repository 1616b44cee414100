//! Taking the lines with credentials out of a text, before anything else reads it.

use std::collections::HashMap;

use crate::format::secrets;

const WITHHELD: &str = "(withheld)";

/// Returns `text` with as many lines, and with `\n` line ends.
pub fn without_credentials(text: &str) -> String {
    let mut opens_key_by_line: HashMap<usize, bool> = HashMap::new();
    for secret in secrets::find(text, &[]) {
        *opens_key_by_line.entry(secret.line).or_default() |= secret.is_private_key();
    }
    let mut kept = String::with_capacity(text.len());
    let mut is_in_key = false;
    for (line, number) in text.lines().zip(1..) {
        // A key that lacks its last line ends with its code block or its section.
        is_in_key &= !line.trim_start().starts_with(['`', '~', '#']);
        let opens_key = opens_key_by_line.get(&number);
        is_in_key |= opens_key == Some(&true);
        if is_in_key || opens_key.is_some() {
            kept.push_str(WITHHELD);
        } else {
            kept.push_str(line);
        }
        kept.push('\n');
        is_in_key &= !ends_key(line);
    }
    kept
}

fn ends_key(line: &str) -> bool {
    line.rfind("--END ").or(line.rfind("-- END ")) > line.rfind("BEGIN ")
}
