//! npm's launcher: a script that starts Node, which then starts the native program.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A shim is shorter than this, and the native program need not be read whole.
const MAX_BYTES: u64 = 16 << 10;

pub fn is_node_launcher(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut start));
    let is_batch = file
        .extension()
        .is_some_and(|end| end == "cmd" || end == "bat");
    read.is_ok()
        && (is_batch || start.starts_with(b"#!"))
        && runs_node(&String::from_utf8_lossy(&start))
}

/// A shim for the native program has `node` only as a part of a folder's path.
fn runs_node(script: &str) -> bool {
    let is_comment = |line: &str| line.starts_with('#') && !line.starts_with("#!");
    script
        .lines()
        .filter(|line| !is_comment(line.trim_start()))
        .flat_map(|line| line.split([' ', '\t', '"', '\'', '=']))
        .filter_map(|word| word.rsplit(['/', '\\']).next())
        .any(|name| matches!(name, "node" | "node.exe" | "nodejs"))
}

/// Returns the package for this system, named by Node's `process.platform` and `process.arch`.
pub fn native_npm_package() -> String {
    let platform = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let arch = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("agi-mcp-{platform}-{arch}")
}

#[cfg(test)]
mod tests {
    use super::is_node_launcher;

    #[test]
    fn only_a_script_that_runs_node_is_the_launcher() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text, expected) in [
            ("a", "#!/usr/bin/env node\r\nrequire('x')", true),
            ("a", "#!/usr/bin/node", true),
            ("a", "#!/bin/sh\nexec node \"$basedir/cli.js\" \"$@\"", true),
            ("a.cmd", "@ECHO off\r\nSET \"_prog=node\"\r\n", true),
            ("a.cmd", r#""%dp0%\node_modules\x\agi-mcp.exe" %*"#, false),
            ("a", "#!/bin/sh\n# no node\nexec /node/22/agi-mcp", false),
            ("a", "\x7fELF node ", false),
        ] {
            let file = folder.path().join(name);
            std::fs::write(&file, text).unwrap();
            assert_eq!(is_node_launcher(&file), expected, "{text}");
        }
    }
}
