//! The tree of commands, and which code runs each.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use super::globals::Globals;
#[cfg(feature = "semantic")]
use super::model;
use super::{
    brief, call, check, completions, diff, doctor, edit, export, forget, guards, history, hook,
    import, index, init, list, merge, move_memory, output, remember, review, search, serve, show,
    tag, trust, ui, why,
};
use crate::model::{Result, without_hidden};
use crate::workspace::Workspaces;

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
    serve: serve::ServeArgs,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP on stdin and stdout, or over HTTP
    Serve(serve::ServeArgs),
    /// Create the store, detect the stack, and register the server with clients
    Init(init::InitArgs),
    /// Check the set-up of each client, and print the fix for what is missing
    Doctor(doctor::DoctorArgs),
    /// Save a fact for later conversations and for the team
    Remember(remember::RememberArgs),
    /// Find entries by their words, best first
    Search(search::SearchArgs),
    /// List entries, oldest first
    List(list::ListArgs),
    /// Show one entry whole, with its state, links and versions
    Show(show::ShowArgs),
    /// Change an entry in $VISUAL or $EDITOR
    Edit(edit::EditArgs),
    /// Add or remove an entry's tags, or count the tags in use
    Tag(tag::TagArgs),
    /// Make a memory the project's, private, or yours in every project
    Move(move_memory::MoveArgs),
    /// Retract a memory, or move any other entry to history
    Forget(forget::ForgetArgs),
    /// Print what an agent is told at the start of a conversation
    Brief(brief::BriefArgs),
    /// Show which entries a task, a file, a command or an error brings unasked
    Why(why::WhyArgs),
    /// List the guards, with their state and how often each would have fired
    Guards(guards::GuardsArgs),
    /// Open the review page: what agents know, what they were told, and what needs you
    Ui(ui::UiArgs),
    /// Answer a client's hook: its event on stdin, what memory has to say on stdout
    #[command(mut_args = |flag| flag.hide(true))]
    Hook(serve::ServeArgs),
    /// Call any tool, and print its reply
    Call(call::CallArgs),
    /// List entries that are no longer in the files
    History(history::HistoryArgs),
    /// Bring an entry back from history
    Restore(history::RestoreArgs),
    /// List what needs a look: stale entries, disputes, duplicates and more
    Review(review::ReviewArgs),
    /// Report every problem in the store, with its fix; for CI
    Check(check::CheckArgs),
    /// Print what changed in memory, as Markdown for a pull request
    Diff(diff::DiffArgs),
    /// Merge the store's conflicts that git has left, entry by entry
    Resolve(merge::ResolveArgs),
    /// The merge driver that `init` registers with git
    MergeDriver(merge::MergeDriverArgs),
    /// Bring in JSON Lines, Markdown notes, a memory.jsonl, an .omc folder or .claude/agents
    Import(import::ImportArgs),
    /// Print every entry as JSON Lines, which `import` reads
    Export(export::ExportArgs),
    /// Review and approve the guards, hooks and permissions that the project's files ask for
    Trust(trust::TrustArgs),
    /// Build the search index ahead of its use, and remove those of deleted projects
    Index(index::IndexArgs),
    /// Set up search by meaning
    #[cfg(feature = "semantic")]
    #[command(subcommand)]
    Model(model::ModelCommand),
    /// Print completions for a shell
    Completions(completions::CompletionsArgs),
}

/// Parses the process's arguments, and runs the command that they name.
pub fn run() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with_usage(&error));
    output::start_logging();
    match run_command(cli) {
        Ok(exit_code) => exit_code,
        Err(error) => {
            output::fail(&error);
            ExitCode::FAILURE
        }
    }
}

/// Exits as clap does, but shows no hidden character of an argument that the error quotes.
fn exit_with_usage(error: &clap::Error) -> ! {
    let has_hidden = std::env::args_os().any(|argument| {
        let argument = argument.to_string_lossy();
        without_hidden(&argument) != argument
    });
    if !has_hidden || !error.use_stderr() {
        error.exit();
    }
    for line in error.to_string().lines() {
        output::note(line);
    }
    std::process::exit(error.exit_code())
}

fn run_command(
    Cli {
        root,
        serve,
        command,
    }: Cli,
) -> Result<ExitCode> {
    let workspaces = match command {
        None | Some(Command::Serve(_) | Command::Ui(_)) => Workspaces::for_server(),
        Some(_) => Workspaces::for_command(),
    };
    let globals = Globals {
        workspaces: Arc::new(workspaces),
        root,
    };
    let Some(command) = command else {
        return serve.run(globals);
    };
    match command {
        Command::Serve(args) => args.or(serve).run(globals),
        // A hook ignores the flags of `serve`, as it must never fail.
        Command::Hook(_) => Ok(hook::run(&globals)),
        _ if serve.http.is_some() => refuse_flags("`--http` needs `serve`"),
        Command::Call(args) => args.run(globals, serve.limits),
        Command::Ui(args) if !serve.limits.limits_tools() => {
            args.run(&globals, serve.limits.read_only)
        }
        Command::Ui(_) => refuse_flags("`--tools` and `--instance` need `serve` or `call`"),
        _ if serve.limits.has_any_flag() => {
            refuse_flags("`--tools`, `--read-only` and `--instance` need `serve` or `call`")
        }
        Command::Init(args) => args.run(&globals),
        Command::Doctor(args) => args.run(&globals),
        Command::Remember(args) => args.run(&globals),
        Command::Search(args) => args.run(&globals),
        Command::List(args) => args.run(&globals),
        Command::Show(args) => args.run(&globals),
        Command::Edit(args) => args.run(&globals),
        Command::Tag(args) => args.run(&globals),
        Command::Move(args) => args.run(&globals),
        Command::Forget(args) => args.run(&globals),
        Command::Brief(args) => args.run(&globals),
        Command::Guards(args) => args.run(&globals),
        Command::Why(args) => args.run(&globals),
        Command::History(args) => args.run(&globals),
        Command::Restore(args) => args.run(&globals),
        Command::Review(args) => args.run(&globals),
        Command::Check(args) => args.run(&globals),
        Command::Diff(args) => args.run(&globals),
        Command::Resolve(args) => args.run(&globals),
        Command::MergeDriver(args) => args.run(&globals),
        Command::Import(args) => args.run(&globals),
        Command::Export(args) => args.run(&globals),
        Command::Trust(args) => args.run(&globals),
        Command::Index(args) => args.run(&globals),
        #[cfg(feature = "semantic")]
        Command::Model(command) => command.run(&globals),
        Command::Completions(args) => args.run(Cli::command()),
    }
}

/// Exits as clap does on wrong usage.
fn refuse_flags(which: &str) -> ! {
    let message = format!("the flags of `serve` do not apply to this command: {which}");
    Cli::command()
        .error(ErrorKind::ArgumentConflict, message)
        .exit()
}
