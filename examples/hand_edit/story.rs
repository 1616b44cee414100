use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use crate::support::Client;

pub fn tell(project: &Path, server: &mut Client, out: &mut impl Write) -> io::Result<()> {
    let notepad = project.join(".agi-mcp/notepad.md");
    server.ok(
        "notepad_write_priority",
        json!({"content": "The API listens on port 3000"}),
    );
    server.ok(
        "notepad_write_working",
        json!({"content": "The login test fails on a cold cache"}),
    );
    writeln!(
        out,
        "1. An agent writes two notes. The file:\n\n{}",
        fs::read_to_string(&notepad)?
    )?;

    server.request(
        "resources/subscribe",
        json!({"uri": "agi-mcp:///notepad.md"}),
    );
    let edited = fs::read_to_string(&notepad)?.replace("3000", "8080") + "\nIt only fails in CI\n";
    fs::write(&notepad, edited)?;
    writeln!(
        out,
        "2. A person corrects the port and types a line at the end.\n"
    )?;

    let notice = server.notification("notifications/resources/updated");
    writeln!(
        out,
        "3. The server says that {} has changed.\n",
        notice["uri"]
    )?;

    server.ok(
        "notepad_write_working",
        json!({"content": "Fixed by warming the cache"}),
    );
    let read = server.ok("notepad_read", json!({}));
    let content = read["content"].as_str().unwrap_or_default();
    writeln!(
        out,
        "4. The agent writes again, and reads everyone's work:\n\n{content}"
    )
}
