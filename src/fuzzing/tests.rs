//! Each check on an ordinary input, so that none stops building or holding between fuzzing runs.

use super::{
    document, events, hook_event, import, merge_three, patch, plan, query, read_and_edit, secrets,
    shell_line, subagent,
};

#[test]
fn the_checks_hold_for_ordinary_input() {
    read_and_edit("notepad.md", b"## MANUAL\nTyped\n\x01New");
    for path in ["memories/a.md", "tasks/a.md"] {
        read_and_edit(
            path,
            b"# A\n---\nglobs: *.ts\n---\nTyped\x01---\nid: 3\n---",
        );
    }
    merge_three(b"\x00## MANUAL\n\x01\x01A\n<!-- id: 1 -->\n\x01B\n<!-- id: 2 -->\n");
    subagent(b"---\nname: a\ntools: Read\n---\nWork\n");
    plan(b"- [ ] Analyze (pending)\n- [x] Act\n\x01[1]");
    import(br#"{"kind": "thought", "text": "A", "reasoning": "B"}"#);
    query(b"Use pnpm\x01\"use pnpm\" in May");
    secrets(b"a\npassword=tr0ub4dor");
    events(b"event: a\ndata: b\n\n");
    hook_event(br#"{"hook_event_name": "UserPromptSubmit", "prompt": "Go"}"#);
    shell_line(b"cd a && sudo rm -rf $(ls) > log");
    document(b"# A\nText\n# A\nSee `src/a.rs`\n");
    patch(b"*** Update File: a\n@@\n-b\n+c\n");
}
