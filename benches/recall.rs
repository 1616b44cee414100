//! How often `search_memory` finds the entries that answer a query. docs/search.md has the method.
//!
//!     cargo bench --bench recall -- FILE.jsonl...
//!
//! With `--features semantic` it needs the model, and keeps the vectors in the user's cache.

#[path = "../tests/it/support/client.rs"]
mod client;

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use client::{Client, Era};
use serde::Deserialize;
use serde_json::json;

const LIMIT: usize = 10;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One line of the file.
#[derive(Deserialize)]
struct Store {
    entries: Vec<Entry>,
    queries: Vec<Query>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    time: Option<String>,
    text: String,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    /// The ids of the entries that answer it.
    gold: HashSet<String>,
}

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let paths: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    if paths.is_empty() {
        eprintln!("Nothing to measure. Usage: cargo bench --bench recall -- FILE.jsonl...");
    }
    for path in &paths {
        measure(path).map_err(|cause| format!("{path}: {cause}"))?;
    }
    Ok(())
}

fn measure(path: &str) -> Result<()> {
    let mut entries = 0;
    let mut queries = 0_u32;
    let mut recall = 0.0;
    let mut reciprocal_rank = 0.0;
    let mut times = Vec::new();
    let mut indexing = Duration::ZERO;
    for store in serde_json::Deserializer::from_str(&fs::read_to_string(path)?).into_iter() {
        let store: Store = store?;
        let folder = tempfile::tempdir()?;
        let mut server = serve(&store.entries, folder.path(), &mut indexing)?;
        entries += store.entries.len();
        for Query { query, gold } in &store.queries {
            if gold.is_empty() {
                continue;
            }
            let started = Instant::now();
            let reply = server.ok("search_memory", json!({"query": query, "limit": LIMIT}));
            times.push(started.elapsed());
            if let Some(warnings) = reply.get("warnings") {
                return Err(format!("a search was not at its best: {warnings}").into());
            }
            let sources = reply["results"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|hit| &hit["source"]);
            let ranks: Vec<u32> = (1..)
                .zip(sources)
                .filter(|(_, source)| source.as_str().is_some_and(|id| gold.contains(id)))
                .map(|(rank, _)| rank)
                .collect();
            queries += 1;
            recall += ranks.len() as f64 / gold.len() as f64;
            reciprocal_rank += ranks.first().map_or(0.0, |rank| 1.0 / f64::from(*rank));
        }
    }
    if queries == 0 {
        return Err("no query has a gold entry".into());
    }
    let [recall, mrr] = [recall, reciprocal_rank].map(|sum| sum / f64::from(queries));
    println!("{path}: {entries} entries, {queries} queries");
    println!("  recall@{LIMIT} {recall:.3}, MRR@{LIMIT} {mrr:.3}");
    times.sort();
    println!("  median search {:.1?}", times[times.len() / 2]);
    if cfg!(feature = "semantic") {
        println!("  `model index` {indexing:.1?}, with whatever vectors the cache held");
    }
    Ok(())
}

/// A server on a new project in `folder`, which holds the entries as observations. The time
/// that their vectors take is added to `indexing`.
fn serve(entries: &[Entry], folder: &std::path::Path, indexing: &mut Duration) -> Result<Client> {
    let root = folder.join("project");
    let file = folder.join("entries.jsonl");
    fs::create_dir_all(root.join(".agi-mcp"))?;
    let lines = entries.iter().map(|Entry { id, time, text }| {
        json!({"kind": "observation", "text": text, "time": time, "source": id}).to_string() + "\n"
    });
    fs::write(&file, lines.collect::<String>())?;
    let program = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agi-mcp"));
        command
            .env("AGI_MCP_ROOT", &root)
            .env("AGI_MCP_HOME", folder.join("user"));
        // The model and its vectors are in the user's cache.
        if !cfg!(feature = "semantic") {
            let home = folder.join("home");
            command
                .env("HOME", home)
                .env("AGI_MCP_CACHE", folder.join("cache"));
        }
        command
    };
    run(program().arg("import").arg(&file))?;
    if cfg!(feature = "semantic") {
        let started = Instant::now();
        run(program().args(["model", "index"]))?;
        *indexing += started.elapsed();
    }
    let mut server = Client::start(&mut program(), Era::Legacy);
    let mut warnings = || server.ok("search_memory", json!({"query": "test"}))["warnings"].take();
    while warnings().to_string().contains("still loading") {
        std::thread::sleep(Duration::from_millis(50));
    }
    let all = json!({"query": "", "limit": entries.len().max(1)});
    let stored = count_results(&mut server, all);
    if stored != entries.len() {
        eprintln!("Only {stored} of {} entries were imported.", entries.len());
    }
    Ok(server)
}

fn run(command: &mut Command) -> Result<()> {
    let done = command.output()?;
    if !done.status.success() {
        let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let args: Vec<_> = command.get_args().collect();
        return Err(format!("{args:?} failed: {said}").into());
    }
    Ok(())
}

fn count_results(server: &mut Client, mut arguments: serde_json::Value) -> usize {
    let mut count = 0;
    loop {
        let mut reply = server.ok("search_memory", arguments.clone());
        count += reply["results"].as_array().map_or(0, Vec::len);
        arguments["cursor"] = reply["nextCursor"].take();
        if arguments["cursor"].is_null() {
            return count;
        }
    }
}
