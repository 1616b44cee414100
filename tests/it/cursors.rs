//! The cursors of MCP's lists.

use serde_json::json;

use crate::support::{Scratch, column};

#[test]
fn a_list_takes_only_the_cursors_that_it_gave_out() {
    let scratch = Scratch::new();
    for number in 0..502 {
        scratch.write(&format!("memories/{number:03}.md"), "A fact");
    }
    let mut server = scratch.serve();
    for list in ["tools", "prompts", "resources", "resources/templates"] {
        let method = format!("{list}/list");
        for cursor in [
            json!("nonsense"),
            json!("memories/001.md"),
            json!("0:zzz.md"),
            json!(5),
        ] {
            let response = server.request(&method, json!({"cursor": cursor}));
            assert_eq!(response["error"]["code"], -32602, "{method} {cursor}");
        }
        assert!(server.request(&method, json!({"cursor": ""}))["result"].is_object());
    }
    let cursor = server.request("resources/list", json!({}))["result"]["nextCursor"].take();
    std::fs::remove_file(scratch.place("memories/500.md")).unwrap();
    let last_page = server.request("resources/list", json!({"cursor": cursor}));
    assert_eq!(
        column(&last_page["result"]["resources"], "name"),
        ["memories/501.md"]
    );
}
