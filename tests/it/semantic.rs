//! Search by meaning. The tests that need the real model are ignored unless asked for:
//!
//!     AGI_MCP_TEST_MODEL=FOLDER cargo test --features semantic semantic:: -- --include-ignored

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Client, Era, Ran, Scratch, column, eventually, text, write_file};

const DATABASE: &str = "Customer records are kept in a Postgres database";
const LOGIN: &str = "Users sign in with a password and a one-time code";
const CAR: &str = "The car would not start because its battery was dead";
/// It has no word in common with any of those.
const LIKE_CAR: &str = "my vehicle has no power";
const FACTS: [&str; 5] = [
    DATABASE,
    LOGIN,
    CAR,
    "Releases are tagged every Friday",
    "Сервер перезапускается ночью",
];

struct User {
    scratch: Scratch,
    /// As `AGI_MCP_MODEL`.
    model: PathBuf,
}

impl User {
    fn without_model() -> Self {
        Self {
            scratch: Scratch::new(),
            model: PathBuf::new(),
        }
    }

    fn with_model() -> Self {
        let model = std::env::var_os("AGI_MCP_TEST_MODEL")
            .expect("AGI_MCP_TEST_MODEL must name the folder that `agi-mcp model download` prints");
        Self {
            model: model.into(),
            ..Self::without_model()
        }
    }

    fn knowing(self, facts: &[&str]) -> Self {
        for fact in facts {
            self.call("remember", json!({"text": fact}));
        }
        self
    }

    /// With more entries than a command's search will compute vectors for.
    fn with_long_journal(self) -> Self {
        let line =
            |number| json!({"kind": "observation", "text": format!("Build {number} passed")});
        let lines: Vec<_> = (0..20).map(|number| line(number).to_string()).collect();
        Ran::of(&mut self.command(&["import", "-"]), &lines.join("\n")).ok();
        self
    }

    fn cache(&self) -> PathBuf {
        self.scratch.home.join("cache")
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.scratch.command(args);
        command
            .env("AGI_MCP_MODEL", &self.model)
            .env("AGI_MCP_CACHE", self.cache());
        command
    }

    fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args), "")
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        let ran = self.run(&["call", tool, &arguments.to_string()]);
        assert_eq!(ran.code, 0, "{ran:#?}");
        ran.json()
    }

    fn search(&self, query: &str) -> Value {
        self.call("search_memory", json!({"query": query}))
    }

    fn serve(&self) -> Client {
        Client::start(&mut self.command(&[]), Era::Legacy)
    }

    /// A server that has the model and the vectors of all that is stored.
    fn ready_server(&self) -> Client {
        let mut server = self.serve();
        eventually("the vectors are there", || {
            server.ok("search_memory", json!({"query": "ready"}))["warnings"].is_null()
        });
        server
    }

    fn vector_files(&self) -> Vec<PathBuf> {
        let inside = |folder: PathBuf| {
            fs::read_dir(folder)
                .unwrap()
                .map(|item| item.unwrap().path())
        };
        inside(self.cache().join("vectors"))
            .flat_map(inside)
            .collect()
    }
}

fn texts(reply: &Value) -> Vec<Value> {
    column(&reply["results"], "text")
}

#[track_caller]
fn assert_warns(reply: &Value, of: &str) {
    assert!(
        reply["warnings"].to_string().contains(of),
        "no warning of {of}: {reply}"
    );
}

/// A hub that answers a request for each file's name with the bytes of an HTTP response.
fn hub(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let name = path.strip_prefix("/sentence-transformers/all-MiniLM-L6-v2/resolve/main/");
            let _ = stream.write_all(&answer(name.unwrap()));
        }
    });
    address
}

fn response(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

fn download(user: &User, hub: &str) -> Ran {
    Ran::of(
        user.command(&["model", "download"]).env("HF_ENDPOINT", hub),
        "",
    )
}

#[test]
fn without_the_model_search_goes_by_words_and_says_so_once_when_it_finds_nothing() {
    let user = User::without_model().knowing(&[CAR]);
    let mut server = user.serve();
    let mut search = |query| server.ok("search_memory", json!({"query": query}));
    let found = search("battery");
    assert_eq!(texts(&found), [CAR]);
    assert_eq!(found["warnings"], Value::Null);
    assert_warns(&search(LIKE_CAR), "agi-mcp model download");
    assert_eq!(search(LIKE_CAR)["warnings"], Value::Null);

    let index = user.run(&["model", "index"]);
    assert!(
        index.code == 1 && index.stderr.contains("agi-mcp model download"),
        "{index:#?}"
    );
    for folder in ["all-MiniLM-L6-v2", "vectors"] {
        assert!(!user.cache().join(folder).exists());
    }
}

#[test]
fn a_broken_model_costs_a_warning_to_search_and_nothing_to_the_briefing() {
    let mut user = User::without_model().knowing(&[CAR]);
    user.model = user.scratch.home.join("broken");
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        write_file(&user.model.join(name), "{}");
    }
    let reply = user.search("battery");
    assert_eq!(texts(&reply), [CAR]);
    assert_warns(&reply, "cannot be loaded");
    let briefing = user.call("get_briefing", json!({"task": "battery"}));
    assert!(text(&briefing["briefing"]).contains(CAR));
    assert_eq!(briefing["warnings"], Value::Null);
}

#[test]
fn a_failed_download_leaves_no_model() {
    let user = User::without_model();
    for (answer, why) in [
        (response("404 Not Found", 0, b""), "404"),
        (response("200 OK", 612, &[b' '; 612]), "SHA-256"),
        (response("200 OK", 612, b"{"), "config.json"),
    ] {
        let ran = download(&user, &hub(move |_| answer.clone()));
        assert!(ran.code == 1 && ran.stderr.contains(why), "{ran:#?}");
        let left = fs::read_dir(user.cache().join("all-MiniLM-L6-v2")).unwrap();
        assert_eq!(
            left.map(|item| item.unwrap().file_name())
                .collect::<Vec<_>>(),
            ["download.lock"]
        );
    }
}

#[test]
#[ignore = "needs the model"]
fn a_download_that_was_cut_off_is_no_model_until_it_is_run_again() {
    let user = User::without_model().knowing(&[CAR]);
    let serving = |most: usize| {
        let model = User::with_model().model;
        hub(move |name| {
            let bytes = fs::read(model.join(name)).unwrap();
            response("200 OK", bytes.len(), &bytes[..bytes.len().min(most)])
        })
    };
    let cut = download(&user, &serving(1 << 20));
    assert!(
        cut.code == 1 && cut.stderr.contains("model.safetensors"),
        "{cut:#?}"
    );
    assert_warns(&user.search(LIKE_CAR), "needs its model");

    write_file(
        &user.cache().join("all-MiniLM-L6-v2/config.json"),
        "damaged",
    );
    download(&user, &serving(usize::MAX)).ok();
    assert_eq!(texts(&user.search(LIKE_CAR)), [CAR]);
}

#[test]
#[ignore = "needs the model"]
fn vectors_are_those_of_the_reference_implementation() {
    // The first values from Xenova/all-MiniLM-L6-v2 under ONNX Runtime, a text at a time.
    let long = "The quick brown fox jumps over the lazy dog. ".repeat(40);
    let known: [(&str, [f32; 4]); 3] = [
        (CAR, [-0.02919, 0.07853, -0.08987, -0.00880]),
        (
            "Café 数据库 MAX_RETRY_COUNT=3",
            [0.02478, -0.01930, 0.02684, 0.02208],
        ),
        (&long, [0.06228, -0.05786, 0.07233, -0.00596]),
    ];
    let user = User::with_model().knowing(&known.map(|(text, _)| text));
    user.run(&["model", "index"]).ok();
    let files: Vec<_> = user
        .vector_files()
        .iter()
        .map(|path| fs::read(path).unwrap())
        .collect();
    for (text, start) in known {
        let has_it = |file: &Vec<u8>| {
            let values = file.as_chunks().0.iter().copied().map(f32::from_le_bytes);
            file.len() == 384 * 4
                && values
                    .zip(start)
                    .all(|(one, other)| (one - other).abs() < 1e-4)
        };
        assert!(files.iter().any(has_it), "{text}");
    }
}

#[test]
#[ignore = "needs the model"]
fn meaning_finds_what_words_cannot_and_nonsense_finds_nothing() {
    let user = User::with_model().knowing(&FACTS);
    assert_eq!(
        user.scratch
            .call("search_memory", json!({"query": LIKE_CAR}))["results"],
        json!([])
    );
    let mut server = user.ready_server();
    let mut found = |query| texts(&server.ok("search_memory", json!({"query": query})));
    assert_eq!(found(LIKE_CAR), [CAR]);
    assert_eq!(found("authentication"), [LOGIN]);
    for query in [
        "xqzvk wrtpl",
        "asdfghjkl",
        "banana giraffe tango",
        "???",
        "красная рыба плывёт",
    ] {
        assert_eq!(found(query), [""; 0], "{query}");
    }
}

#[test]
#[ignore = "needs the model"]
fn filters_phrases_and_retractions_hold() {
    let user = User::with_model().knowing(&FACTS);
    let mut server = user.ready_server();
    let mut found = |arguments| texts(&server.ok("search_memory", arguments));
    assert_eq!(
        found(json!({"query": LIKE_CAR, "tags": ["other"]})),
        [""; 0]
    );
    assert_eq!(
        found(json!({"query": LIKE_CAR, "until": "2001-01-01"})),
        [""; 0]
    );
    assert_eq!(found(json!({"query": "\"dead battery\""})), [""; 0]);
    let mixed = found(json!({"query": "dead car battery \"password\""}));
    assert_eq!(mixed, [LOGIN, CAR]);

    let id = &user.search("battery")["results"][0]["id"];
    user.call("forget_memory", json!({"id": id}));
    assert_eq!(found(json!({"query": LIKE_CAR})), [""; 0]);
    assert_eq!(
        found(json!({"query": LIKE_CAR, "include_inactive": true})),
        [CAR]
    );
}

#[test]
#[ignore = "needs the model"]
fn a_server_computes_vectors_behind_its_searches_and_follows_edits() {
    let user = User::with_model().knowing(&[DATABASE]).with_long_journal();
    let mut server = user.ready_server();
    let id = server.ok("remember", json!({"text": CAR}))["id"].take();
    assert_eq!(
        texts(&server.ok("search_memory", json!({"query": "battery"})))[0],
        CAR
    );
    let finds = |server: &mut Client, query: &str, wanted: &[&str]| {
        let reply = server.ok("search_memory", json!({"query": query}));
        reply["warnings"].is_null() && texts(&reply) == wanted
    };
    eventually("the new entry is found", || {
        finds(&mut server, LIKE_CAR, &[CAR])
    });
    server.ok("update_memory", json!({"id": id, "text": LOGIN}));
    eventually("its old meaning is gone", || {
        finds(&mut server, LIKE_CAR, &[])
    });
    assert!(finds(&mut server, "authentication", &[LOGIN]));
    assert_eq!(
        user.run(&["model", "index"]).ok(),
        "Computed: 0. Already there: 22.\n"
    );
}

#[test]
#[ignore = "needs the model"]
fn a_command_leaves_many_vectors_to_index_which_also_mends_them() {
    let user = User::with_model().knowing(&[CAR]).with_long_journal();
    let reply = user.search("battery");
    assert_eq!(texts(&reply), [CAR]);
    assert_warns(
        &reply,
        "(21) were searched by words alone. Run `agi-mcp model index`",
    );
    assert_eq!(
        user.run(&["model", "index"]).ok(),
        "Computed: 21. Already there: 0.\n"
    );
    let reply = user.search(LIKE_CAR);
    assert_eq!(
        (texts(&reply), &reply["warnings"]),
        (vec![json!(CAR)], &Value::Null)
    );

    // What a crash may leave.
    for (file, content) in user
        .vector_files()
        .iter()
        .zip([&[][..], &[0; 384 * 4], &[1; 100]])
    {
        fs::write(file, content).unwrap();
    }
    assert_eq!(
        user.run(&["model", "index"]).ok(),
        "Computed: 3. Already there: 18.\n"
    );
}

#[test]
#[ignore = "needs the model"]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let user = User::with_model();
    write_file(&user.cache(), "a file, not a folder");
    let user = user.knowing(&[CAR]);
    let reply = user.search(LIKE_CAR);
    assert_eq!(texts(&reply), [CAR]);
    assert_warns(&reply, "Could not save a vector");
}

#[test]
#[ignore = "needs the model"]
fn a_purge_deletes_the_vectors_of_each_version() {
    let user = User::with_model().knowing(&[DATABASE, CAR]);
    let id = &user.search("battery")["results"][0]["id"];
    user.call("update_memory", json!({"id": id, "text": LOGIN}));
    user.run(&["model", "index"]).ok();
    assert_eq!(user.vector_files().len(), 3);
    user.call("forget_memory", json!({"id": id, "purge": true}));
    assert_eq!(user.vector_files().len(), 1);
}
