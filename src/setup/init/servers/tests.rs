use super::with_server;
use crate::format::Source;
use crate::model::Client;

/// Returns `config` with the server added. Also checks that a second registration finds the first.
fn registered(client: Client, config: &str) -> String {
    let source = Source::decode(config.as_bytes()).unwrap();
    let edited = with_server(client, &source, None).unwrap().unwrap();
    assert!(with_server(client, &edited, None).unwrap().is_none());
    String::from_utf8(edited.encode().into()).unwrap()
}

#[test]
fn json_keeps_its_comments_tabs_line_ends_and_bom() {
    let before = "\u{FEFF}// ours\r\n{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"n\":1.50}, // keep";
    let added = "\r\n\t\t\"agi-mcp\": {\r\n\t\t\t\"command\": \"agi-mcp\",\
        \r\n\t\t\t\"args\": [\"serve\"]\r\n\t\t},";
    let after = "\r\n\t},\r\n\t\"a\": \"\\u00e9\"\r\n}";
    assert_eq!(
        registered(Client::Gemini, &format!("{before}{after}")),
        format!("{before}{added}{after}")
    );
}

#[test]
fn toml_gains_a_table_at_its_end() {
    let table = "[mcp_servers.agi-mcp]\ncommand = \"agi-mcp\"\nargs = [\"serve\"]\n";
    for (config, gap) in [
        ("", ""),
        ("model  = 'x' # no line end", "\n\n"),
        ("mcp_servers.db.command = 'db'\n", "\n"),
        (
            "[mcp_servers.db]\ncommand = 'db'\n\n[other]\n# [mcp_servers.agi-mcp]\n",
            "\n",
        ),
    ] {
        let expected = format!("{config}{gap}{table}");
        assert_eq!(registered(Client::Codex, config), expected);
        if config.contains('\n') {
            let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
            assert_eq!(
                registered(Client::Codex, &windows(config)),
                windows(&expected)
            );
        }
    }
}

#[test]
fn an_inline_toml_table_gains_a_member() {
    let ours = r#"agi-mcp = { command = "agi-mcp", args = ["serve"] }"#;
    assert_eq!(
        registered(Client::Codex, "mcp_servers = {}"),
        format!("mcp_servers = {{ {ours} }}")
    );
    assert_eq!(
        registered(Client::Codex, "mcp_servers = { db = {command='db'} } # é\n"),
        format!("mcp_servers = {{ {ours}, db = {{command='db'}} }} # é\n")
    );
}

#[test]
fn a_persons_own_entry_counts_as_registered() {
    for (client, config) in [
        (
            Client::Claude,
            r#"{"mcpServers": {"agi-mcp": {"url": "http://localhost:1/mcp"}}}"#,
        ),
        (
            Client::VsCode,
            r#"{"servers": {"odd": 1, "memory": {"command": "bin/agi-mcp.exe"}}}"#,
        ),
        (
            Client::OpenCode,
            r#"{"mcp": {"memory": {"command": ["agi-mcp", "--read-only"]}}}"#,
        ),
        (Client::Codex, "[mcp_servers.memory]\ncommand = 'agi-mcp'\n"),
    ] {
        assert!(
            with_server(client, &Source::new(config), None)
                .unwrap()
                .is_none(),
            "{config}"
        );
    }
}

#[test]
fn a_config_that_is_not_understood_gives_its_line() {
    for (client, config) in [
        (Client::Claude, "{\n<<<<<<< HEAD\n}"),
        (Client::Claude, "{\n\"mcpServers\": []}"),
        (Client::Cursor, "\n[]"),
        (Client::Codex, "a = 1\na = 2\n"),
        (Client::Codex, "a = 1\nmcp_servers = 'none'\n"),
        (Client::Codex, "a = 1\n[[mcp_servers]]\n"),
    ] {
        assert_eq!(
            with_server(client, &Source::new(config), None)
                .unwrap_err()
                .line,
            2,
            "{config}"
        );
    }
}

#[test]
fn toolsets_change_only_their_own_words() {
    let toml = |args| format!("[mcp_servers.memory]\ncommand = 'agi-mcp'\nargs = {args} # ours\n");
    let json =
        |args| format!(r#"{{"mcpServers": {{"m": {{"command": "agi-mcp", "args": {args}}}}}}}"#);
    for (client, before, after) in [
        (Client::Codex, toml("[]"), toml(r#"["--tools", "core"]"#)),
        (
            Client::Codex,
            toml("[ 'serve', ]"),
            toml(r#"[ 'serve', "--tools", "core", ]"#),
        ),
        (
            Client::Codex,
            toml("['--tools','all','serve']"),
            toml(r#"['--tools',"core",'serve']"#),
        ),
        (
            Client::Claude,
            json(r#"["--tools=all"]"#),
            json(r#"["--tools=core"]"#),
        ),
        (
            Client::Claude,
            json(r#"["--read-only"]"#),
            json(r#"["--read-only", "--tools", "core"]"#),
        ),
    ] {
        let edited = with_server(client, &Source::new(&before), Some("core"))
            .unwrap()
            .unwrap();
        assert_eq!(edited.text, after);
        assert!(
            with_server(client, &edited, Some("core"))
                .unwrap()
                .is_none()
        );
    }
}

#[test]
fn toolsets_are_refused_for_a_server_that_is_started_elsewhere() {
    for (client, config) in [
        (
            Client::Claude,
            r#"{"mcpServers": {"agi-mcp": {"command": "docker", "args": ["run"]}}}"#,
        ),
        (
            Client::Codex,
            "[mcp_servers.agi-mcp]\nurl = 'http://localhost:1/mcp'\n",
        ),
    ] {
        let problem = with_server(client, &Source::new(config), Some("core")).unwrap_err();
        assert!(problem.fix.contains("--tools"), "{config}");
    }
}
