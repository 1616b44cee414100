//! `agi-mcp trust`

use std::io::{IsTerminal, Write, stderr, stdin};
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::catalog::Catalog;
use crate::config::approvals::{self, Request};
use crate::guards;
use crate::model::{Error, Result, Scope, replace_hidden};
use crate::runs::subagents;
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct TrustArgs {
    /// Approve without asking
    #[arg(long, short)]
    yes: bool,
}

impl TrustArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        globals.in_project(|call| self.review(call))
    }

    fn review(&self, call: &Call) -> Result<ExitCode> {
        let (approved, pending): (Vec<_>, Vec<_>) = all_requests(call)?
            .into_iter()
            .partition(|request| call.policy().has_approved(request));
        for request in &approved {
            output::print(describe(request, "is approved to"))?;
        }
        for request in &pending {
            output::print(describe(request, "asks to"))?;
        }
        if pending.is_empty() {
            output::note("Nothing in this project waits for approval.");
            return Ok(ExitCode::SUCCESS);
        }
        let user_store = call.stores().get(Scope::User)?;
        let approvals_path = user_store.display_path(approvals::FILE);
        if !self.yes && !ask_to_confirm(call)? {
            output::note("Nothing was approved.");
            return Ok(ExitCode::FAILURE);
        }
        // These hold what was shown, so a file that changed during the question stays unapproved.
        call.approve(&pending)?;
        output::note(format!(
            "Approved for {}, in {approvals_path}.",
            call.root().display()
        ));
        Ok(ExitCode::SUCCESS)
    }
}

/// Returns all that the project's files ask for. A broken subagent file becomes a warning.
fn all_requests(call: &Call) -> Result<Vec<Request>> {
    let subagents = subagents::all(call);
    for subagent in &subagents {
        if let Err(problem) = &subagent.defined.definition {
            call.warn(problem);
        }
    }
    let mut requests: Vec<Request> = subagents
        .iter()
        .filter_map(|subagent| subagent.request(call))
        .collect();
    if let Some(request) = call.policy().secrets_request() {
        requests.push(request);
    }
    for guard in Catalog::of(call).guards()? {
        requests.extend(guards::approval_request(call, &guard));
    }
    Ok(requests)
}

fn describe(request: &Request, verb: &str) -> String {
    let mut lines = vec![format!("{} {verb}:", escape_invisible(&request.file))];
    for ask in &request.asks {
        lines.push(format!("  - {}", escape_invisible(ask)));
    }
    for (path, digest) in &request.scripts {
        let path = escape_invisible(path);
        lines.push(format!("  with the file {path} ({digest:.12})"));
    }
    lines.join("\n")
}

/// Spells out line ends, escapes and whatever else could hide a part of a command.
fn escape_invisible(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\'' | '\\' => escaped.push(c),
            _ => escaped.extend(c.escape_debug()),
        }
    }
    // Some letters are invisible too.
    replace_hidden(&escaped, |hidden| hidden.escape_unicode().to_string()).into_owned()
}

/// Asks on the terminal, and returns whether the answer was yes.
fn ask_to_confirm(call: &Call) -> Result<bool> {
    if !stdin().is_terminal() {
        return Err(Error::denied(
            "Nothing was approved, as there is no terminal to ask on. Run `agi-mcp trust` in one, \
             or pass --yes.",
        ));
    }
    let root = escape_invisible(&call.root().to_string_lossy());
    let _ = write!(
        stderr(),
        "A subagent's hooks run with all your rights. Approve all this for {root}? [y/N] "
    );
    let mut answer = String::new();
    stdin()
        .read_line(&mut answer)
        .map_err(|cause| Error::io("read", "stdin", &cause))?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
