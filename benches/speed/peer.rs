//! The npm package `@modelcontextprotocol/server-memory`, holding as many observations.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::client::{Client, Era};
use crate::support::corpus::Corpus;
use crate::support::gauges::{median, memory_mib, timed};
use crate::{CALLS, ENTRIES, STARTS};

pub struct Peer {
    pub start: Option<f64>,
    pub idle_memory: Option<f64>,
    pub write: Option<f64>,
    pub search: Option<f64>,
}

impl Peer {
    pub fn absent() -> Self {
        Self {
            start: None,
            idle_memory: None,
            write: None,
            search: None,
        }
    }

    pub fn measure(script: &str, corpus: &mut Corpus) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("memory.jsonl");
        let serve = || {
            let mut node = Command::new("node");
            let mut server = Client::start(
                node.arg(script)
                    .env("MEMORY_FILE_PATH", &file)
                    .stderr(Stdio::null()),
                Era::Legacy,
            );
            server.request("tools/list", json!({}));
            server
        };
        let start = median(STARTS, || timed(serve));
        let mut server = serve();
        let idle_memory = memory_mib(&server, "VmRSS");

        // An entity for each entry, since that is what its search returns.
        let entity = |number| json!({"type": "entity", "name": format!("e{number}"), "entityType": "note", "observations": [corpus.text()]});
        std::fs::write(
            &file,
            (0..ENTRIES)
                .map(entity)
                .map(|entity| format!("{entity}\n"))
                .collect::<String>(),
        )
        .unwrap();
        let mut call = |tool: &str, arguments: Value| {
            timed(|| {
                let response =
                    server.request("tools/call", json!({"name": tool, "arguments": arguments}));
                assert!(
                    response["result"].is_object() && response["result"]["isError"] != true,
                    "{response}"
                );
            })
        };
        let search = median(CALLS / 4, || {
            call("search_nodes", json!({"query": corpus.query()}))
        });
        let mut observations =
            || json!({"observations": [{"entityName": "e0", "contents": [corpus.text()]}]});
        let write = median(CALLS / 4, || call("add_observations", observations()));
        Self {
            start: Some(start),
            idle_memory: Some(idle_memory),
            write: Some(write),
            search: Some(search),
        }
    }
}
