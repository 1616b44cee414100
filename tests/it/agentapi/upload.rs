//! `upload_file`

use serde_json::json;

use super::serve;
use super::stand_in::StandIn;
use crate::support::{Scratch, write_file};

#[test]
fn a_file_arrives_byte_for_byte_up_to_the_limit() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    let mut server = serve(&scratch, &api.url());
    let place = scratch.root.join("src/é.bin");
    let mut full = vec![7_u8; 10 << 20];
    for (path, content) in [
        ("./src/é.bin", &b"\xff\0\r\n--agi-mcp--\r\n\r\n"[..]),
        (place.to_str().unwrap(), &[][..]),
        ("src/é.bin", &full[..]),
    ] {
        write_file(&place, content);
        let reply = server.ok("upload_file", json!({"file_path": path}));
        assert_eq!(
            reply,
            json!({"success": true, "ok": true, "filePath": "/uploads/é.bin"})
        );
        assert!(api.requests().last().unwrap().file().1 == content);
    }
    full.push(7);
    write_file(&place, full);
    server.fails("LIMIT_EXCEEDED", "upload_file", json!({"file_path": place}));
    server.fails("NOT_FOUND", "upload_file", json!({"file_path": "src/none"}));
    server.fails("INVALID_PARAMS", "upload_file", json!({"file_path": ""}));
    assert_eq!(api.requests().len(), 3);
}

#[cfg(unix)]
#[test]
fn only_regular_files_inside_the_project_are_sent() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    let outside = scratch.beside("project-two").root;
    write_file(&outside.join("key"), "private");
    write_file(&scratch.root.join("src/a"), "a");
    symlink(outside.join("key"), scratch.root.join("link")).unwrap();
    symlink(&outside, scratch.root.join("door")).unwrap();
    symlink(&scratch.root, scratch.home.join("alias")).unwrap();
    assert!(
        scratch
            .program("mkfifo")
            .arg("pipe")
            .status()
            .unwrap()
            .success()
    );

    let mut server = serve(&scratch, &api.url());
    let relative = [
        "../project-two/key",
        "src/../src/a",
        "link",
        "door/key",
        "pipe",
        "src",
        ".",
    ];
    let absolute = ["key", "none"].map(|name| json!(outside.join(name)));
    for path in relative.map(|path| json!(path)).into_iter().chain(absolute) {
        server.fails(
            "PERMISSION_DENIED",
            "upload_file",
            json!({"file_path": path}),
        );
    }
    let elsewhere = json!({"file_path": "key", "workingDirectory": outside});
    server.fails("PERMISSION_DENIED", "upload_file", elsewhere);
    assert!(api.requests().is_empty());
    server.ok(
        "upload_file",
        json!({"file_path": scratch.home.join("alias/src/a")}),
    );
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_break_the_form() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    let name = "a\"; name=\"b\r\n\r\nc\\";
    write_file(&scratch.root.join(name), "content");
    serve(&scratch, &api.url()).ok("upload_file", json!({"file_path": name}));
    assert_eq!(
        api.requests()[0].file(),
        ("a_; name=_b____c_".into(), &b"content"[..])
    );
}
