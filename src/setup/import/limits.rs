//! The stated limits of one import, and reading input within them.

use std::io::Read;

use super::report::cannot_read;
use crate::model::{Error, Result};

/// For a file, for stdin, and for the files of a folder together.
pub const INPUT_BYTES: u64 = 256 << 20;
pub const RECORDS: usize = 2_000_000;
pub const RECORD_BYTES: usize = 8 << 20;
pub const RECORD_KEYS: usize = 1_000;
/// Files and folders, counting those that are left out but not what those hold.
const FOLDER_ITEMS: usize = 200_000;

/// Reads the input called `name` to its end, and stops as soon as it passes the limit.
pub fn read_input(name: &str, mut input: impl Read) -> Result<Vec<u8>> {
    let unreadable = |cause| cannot_read(name, &cause);
    let mut bytes = Vec::new();
    let mut allowed = input.by_ref().take(INPUT_BYTES);
    allowed.read_to_end(&mut bytes).map_err(unreadable)?;
    if allowed.limit() == 0 {
        // One more byte in `bytes` would double its size.
        let excess = input.take(1).read_to_end(&mut Vec::new());
        check_size(name, INPUT_BYTES + excess.map_err(unreadable)? as u64)?;
    }
    Ok(bytes)
}

pub fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes > INPUT_BYTES {
        return Err(past_limit(name, &format!("{} MiB", INPUT_BYTES >> 20)));
    }
    Ok(())
}

pub fn check_record_count(name: &str, count: usize) -> Result<()> {
    if count > RECORDS {
        return Err(past_limit(name, &format!("{RECORDS} records")));
    }
    Ok(())
}

pub fn check_item_count(name: &str, count: usize) -> Result<()> {
    if count > FOLDER_ITEMS {
        let limit = format!("{FOLDER_ITEMS} files and folders");
        return Err(past_limit(name, &limit));
    }
    Ok(())
}

fn past_limit(name: &str, limit: &str) -> Error {
    Error::limit(format!(
        "{name} holds more than {limit}, the limit for one import. Import it in parts."
    ))
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::model::Code;

    #[test]
    fn endless_input_is_refused_and_input_at_the_limit_is_read() {
        let refusal = read_input("stdin", io::repeat(b' ')).unwrap_err();
        assert_eq!(refusal.code, Code::LimitExceeded);
        assert!(refusal.message.starts_with("stdin holds more than 256 MiB"));

        let bytes = read_input("stdin", io::repeat(b' ').take(INPUT_BYTES)).unwrap();
        assert_eq!(bytes.len() as u64, INPUT_BYTES);
    }
}
