//! Runs the filter over real code and docs, to count what it would refuse there.

use std::collections::BTreeSet;
use std::{env, fs};

use walkdir::WalkDir;

use super::super::find;

/// Prints each refused line of the text files under the folder `CORPUS`, and the totals.
#[test]
#[ignore = "a measurement, which needs a folder of files"]
fn refusals_in_a_corpus() {
    let folder = env::var("CORPUS").expect("CORPUS names a folder");
    let (mut files, mut lines, mut refused) = (0, 0, 0);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let Ok(text) = fs::read_to_string(&path) else {
            continue;
        };
        let text_lines: Vec<&str> = text.lines().collect();
        let found: BTreeSet<usize> = find(&text, &[]).map(|secret| secret.line).collect();
        for line in &found {
            println!(
                "{}:{line}: {:.200}",
                path.display(),
                text_lines[line - 1].trim()
            );
        }
        files += 1;
        lines += text_lines.len();
        refused += found.len();
    }
    println!("{refused} of {lines} lines in {files} files are refused");
}
