//! What `init` and `doctor` say of how the program was installed.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{BINARY, Ran, Scratch, write_file};

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("agi-mcp{EXE_SUFFIX}"))
}

/// Returns all that `init` and then `doctor` print, with only these folders on PATH.
fn said(scratch: &Scratch, program: &Path, folders: &[&Path]) -> [String; 2] {
    ["init", "doctor"].map(|name| {
        let mut command = scratch.program(program);
        command.arg(name);
        command.env("PATH", std::env::join_paths(folders).unwrap());
        let ran = Ran::of(&mut command, "");
        ran.stdout + &ran.stderr
    })
}

#[test]
fn a_runner_is_named_with_its_install_command_unless_a_lasting_program_is_there() {
    let lasting = Path::new(BINARY).parent().unwrap();
    for (cache, fix) in [
        (".cache/uv/archive-v0/Zk3x/bin", "`uv tool install agi-mcp`"),
        (".npm/_npx/0a/node_modules/.bin", "`npm install -g agi-mcp`"),
    ] {
        let scratch = Scratch::new();
        let cache = scratch.home.join(cache);
        write_file(&program_in(&cache), "");
        for text in said(&scratch, BINARY.as_ref(), &[&cache]) {
            assert!(
                text.contains("this run only") && text.contains(fix),
                "{text}"
            );
        }
        for text in said(&scratch, BINARY.as_ref(), &[&cache, lasting]) {
            assert!(!text.contains("this run only"), "{text}");
        }
    }
}

#[test]
fn a_runner_that_puts_nothing_on_path_is_known_by_the_running_file() {
    let scratch = Scratch::new();
    // A link needs the binary's own file system.
    let top = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let cache = top.path().join("pipx/0123456789abcde/bin");
    fs::create_dir_all(&cache).unwrap();
    let program = program_in(&cache);
    fs::hard_link(BINARY, &program).unwrap();
    for text in said(&scratch, &program, &[&scratch.home]) {
        assert!(text.contains("`pipx install agi-mcp`"), "{text}");
    }
    let lasting = Path::new(BINARY).parent().unwrap();
    for text in said(&scratch, &program, &[lasting]) {
        assert!(!text.contains("pipx"), "{text}");
    }
}

#[test]
fn doctor_tells_npms_launcher_from_the_native_program() {
    let scratch = Scratch::new();
    let folder = scratch.home.join("bin");
    write_file(&folder.join("agi-mcp"), "#!/usr/bin/env node\n");
    write_file(&folder.join("agi-mcp.cmd"), "node cli.js %*\r\n");
    let [_, text] = said(&scratch, BINARY.as_ref(), &[&folder]);
    assert!(
        text.contains("Node launcher") && text.contains("uv tool install"),
        "{text}"
    );
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert!(
            text.contains("`npm install -g agi-mcp-linux-x64`"),
            "{text}"
        );
    }
}
