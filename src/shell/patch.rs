//! The patches of `apply_patch`, which Codex, OpenCode and VS Code offer as a tool or a command.

use super::access::{Access, NamedFile, Replacement};

/// Returns each file that the patch changes. Lines that it cannot place are passed over.
pub fn patched_files(patch: &str) -> Vec<NamedFile> {
    let mut files: Vec<NamedFile> = Vec::new();
    for line in patch.lines() {
        if let Some(header) = line.strip_prefix("*** ") {
            start_file(&mut files, header);
        } else if let Some(file) = files.last_mut() {
            add_line(&mut file.access, line);
        }
    }
    files
}

fn start_file(files: &mut Vec<NamedFile>, header: &str) {
    let Some((verb, path)) = header.split_once(':') else {
        return;
    };
    let access = match verb {
        "Add File" => Access::Overwrite(Some(String::new())),
        "Update File" => Access::Replace(Vec::new()),
        "Delete File" => Access::Remove,
        "Move to" => {
            if let Some(moved) = files.last_mut() {
                moved.access = Access::Remove;
            }
            Access::Replace(Vec::new())
        }
        _ => return,
    };
    files.push(NamedFile::new(path.trim(), access));
}

fn add_line(access: &mut Access, line: &str) {
    let (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
    let text = format!("{text}\n");
    match access {
        Access::Overwrite(Some(content)) if mark == "+" => content.push_str(&text),
        Access::Replace(hunks) => {
            if mark == "@" || hunks.is_empty() {
                hunks.push(Replacement::default());
            }
            let Some(hunk) = hunks.last_mut() else { return };
            if matches!(mark, " " | "-") {
                hunk.old.push_str(&text);
            }
            if matches!(mark, " " | "+") {
                hunk.new.push_str(&text);
            }
        }
        _ => {}
    }
}
