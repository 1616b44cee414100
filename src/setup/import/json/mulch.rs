//! What is particular to mulch, which keeps its records in `.mulch/expertise/<domain>.jsonl`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::Value;

use crate::format::text::decode;
use crate::model::field::{FILES, STATUS};
use crate::model::list_syntax::items_of;
use crate::model::{Entry, JsonObject};
use crate::setup::import::foreign_fields::add_tag;
use crate::setup::import::source_file::SourceFile;
use crate::setup::import::tool_folder::is_in;

const EXPERTISE: &str = ".mulch/expertise";
const ARCHIVE: &str = ".mulch/archive";
const FOLDERS_KEY: &str = "dir_anchors";
/// How much of a file is read to see whether it starts with a record.
const SAMPLE_BYTES: u64 = 256 << 10;

pub fn is_archive(real_path: &Path) -> bool {
    is_in(real_path, ARCHIVE)
}

fn is_domain_file(real_path: &Path) -> bool {
    is_in(real_path, EXPERTISE) || is_archive(real_path)
}

/// Tells mulch's files by their folder, or else by their first record.
pub fn holds_records(file: &SourceFile) -> bool {
    is_domain_file(&file.real_path())
        || first_record(&file.path)
            .is_some_and(|record| record.contains_key("type") && record.contains_key("recorded_at"))
}

fn first_record(path: &Path) -> Option<JsonObject> {
    let mut bytes = Vec::new();
    File::open(path)
        .ok()?
        .take(SAMPLE_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    let text = decode(&bytes).text;
    serde_json::Deserializer::from_str(&text)
        .into_iter()
        .next()?
        .ok()
}

pub fn add_folders_to_files(entry: &mut Entry) {
    let Some(folders) = entry.fields.raw(FOLDERS_KEY).and_then(items_of) else {
        return;
    };
    let mut files = entry.get(FILES).unwrap_or_default();
    files.extend(folders);
    entry.fields.set(FILES, Some(files));
    entry.fields.set_raw(FOLDERS_KEY, Value::Null);
}

/// Tags a record with its domain, and retires one that is in the archive.
pub fn add_what_the_path_says(entry: &mut Entry, real_path: &Path) {
    if is_domain_file(real_path)
        && let Some(domain) = real_path.file_stem()
    {
        add_tag(entry, domain.to_string_lossy().into_owned());
    }
    if is_archive(real_path) && !entry.is_retired() {
        entry.fields.set_raw(STATUS.key, "archived".into());
    }
}
