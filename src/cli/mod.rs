//! The command line. Results go to stdout and all else to stderr. The exit code is 0, 1 for a
//! failure or findings, and 2 for wrong usage.

mod brief;
mod call;
mod check;
mod completions;
mod diff;
mod export;
mod history;
mod hook;
mod import;
mod init;
mod input;
mod list;
mod merge;
#[cfg(feature = "semantic")]
mod model;
mod output;
mod remember;
mod row;
mod search;
mod serve;
mod style;
mod tool;
mod trust;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};

use crate::model::Result;
use crate::workspace::{Call, Workspaces, find_root, user_folder};

/// A memory server for coding agents. Its state is plain Markdown and JSON under .agi-mcp/.
///
/// With no command, it serves MCP on stdin and stdout.
#[derive(Parser)]
#[command(name = "agi-mcp", version)]
struct Cli {
    /// The project's folder [default: found from the current one]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(flatten)]
    serve: serve::Serve,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP on stdin and stdout, or over HTTP
    Serve(serve::Serve),
    /// Create the store, detect the stack, and register the server with clients
    Init(init::Init),
    /// Save a fact for later conversations and for the team
    Remember(remember::Remember),
    /// Find entries by their words, best first
    Search(search::Search),
    /// List entries, oldest first
    List(list::List),
    /// Retract a memory, or move any other entry to history
    Forget(remember::Forget),
    /// Print what an agent is told at the start of a conversation
    Brief(brief::Brief),
    /// Answer a client's hook: its event on stdin, the briefing on stdout
    Hook,
    /// Call any tool, and print its reply
    Call(call::CallArgs),
    /// List entries that are no longer in the files
    History(history::History),
    /// Bring an entry back from history
    Restore(history::Restore),
    /// Report every problem in the store, with its fix; for CI
    Check(check::Check),
    /// Print what changed in memory, as Markdown for a pull request
    Diff(diff::Diff),
    /// Merge the store's conflicts that git has left, entry by entry
    Resolve(merge::Resolve),
    /// The merge driver that `init` registers with git
    MergeDriver(merge::MergeDriver),
    /// Bring in JSON Lines, Markdown notes, a memory.jsonl, an .omc folder or .claude/agents
    Import(import::Import),
    /// Print every entry as JSON Lines, which `import` reads
    Export,
    /// Review and approve the hooks and permissions that the project's files ask for
    Trust(trust::Trust),
    /// Set up search by meaning
    #[cfg(feature = "semantic")]
    #[command(subcommand)]
    Model(model::Model),
    /// Print completions for a shell
    Completions(completions::Completions),
}

/// What every command is given.
#[derive(Clone)]
struct Globals {
    workspaces: Arc<Workspaces>,
    root: Option<PathBuf>,
}

impl Globals {
    /// For work on the user's own memories, which needs no project. Where there is none, the
    /// user's folder stands in as one that has no store.
    fn anywhere(&self) -> Self {
        let is_lost = self.root.is_none() && find_root(None, None).is_err();
        let stand_in = user_folder().filter(|it| is_lost && std::fs::create_dir_all(it).is_ok());
        Self {
            root: stand_in.or_else(|| self.root.clone()),
            ..self.clone()
        }
    }

    /// Opens a call on the project that `--root` or the current folder names.
    fn open_call(&self) -> Result<Call> {
        let root = find_root(None, self.root.as_deref())?;
        Call::open(self.workspaces.open(&root))
    }

    /// Runs `work` on the project, and then prints what it warned of.
    fn in_project<T>(&self, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let call = self.open_call()?;
        let done = work(&call);
        call.take_warnings()
            .iter()
            .for_each(|warning| output::warn(warning));
        done
    }
}

pub fn run() -> ExitCode {
    let Cli {
        root,
        serve,
        command,
    } = Cli::parse();
    output::start_logging();
    let workspaces = Arc::new(match command {
        None | Some(Command::Serve(_)) => Workspaces::for_server(),
        Some(_) => Workspaces::for_command(),
    });
    let globals = Globals { workspaces, root };
    let done = match command {
        None => serve.run(globals),
        Some(Command::Serve(own)) => own.or(serve).run(globals),
        Some(Command::Call(call)) if serve.http.is_none() => call.run(serve.options(globals)),
        Some(Command::Hook) => Ok(hook::run(&globals)),
        Some(Command::Call(_)) => serve::refuse_flags(),
        Some(_) if serve.is_given() => serve::refuse_flags(),
        Some(Command::Init(init)) => init.run(&globals),
        Some(Command::Remember(remember)) => remember.run(&globals),
        Some(Command::Search(search)) => search.run(&globals),
        Some(Command::List(list)) => list.run(&globals),
        Some(Command::Forget(forget)) => forget.run(&globals),
        Some(Command::Brief(brief)) => brief.run(&globals),
        Some(Command::Completions(completions)) => completions.run(),
        Some(Command::History(history)) => history.run(&globals),
        Some(Command::Check(check)) => check.run(&globals),
        Some(Command::Diff(diff)) => diff.run(&globals),
        Some(Command::Resolve(resolve)) => resolve.run(&globals),
        Some(Command::MergeDriver(driver)) => driver.run(&globals),
        Some(Command::Restore(restore)) => restore.run(&globals),
        Some(Command::Import(import)) => import.run(&globals),
        Some(Command::Trust(trust)) => trust.run(&globals),
        #[cfg(feature = "semantic")]
        Some(Command::Model(model)) => model.run(&globals),
        Some(Command::Export) => export::run(&globals),
    };
    done.unwrap_or_else(|error| {
        output::fail(&error);
        ExitCode::FAILURE
    })
}
