//! Derives the version of the index from the code that decides what an index holds, so that no
//! build ever reads an index that another parser, stemmer or schema has written.

use std::error::Error;
use std::fs;

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

const SOURCES: [&str; 10] = [
    "Cargo.toml",
    "src/anchors",
    "src/docs",
    "src/format",
    "src/index",
    "src/model",
    "src/search",
    "src/shell",
    "src/syntax",
    "src/triggers",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = Xxh3::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for item in WalkDir::new(source).sort_by_file_name() {
            let item = item?;
            if item.file_type().is_file() {
                hasher.update(&fs::read(item.path())?);
            }
        }
    }
    println!("cargo::rustc-env=INDEX_VERSION={:016x}", hasher.digest());
    Ok(())
}
