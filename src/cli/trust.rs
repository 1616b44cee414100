//! `agi-mcp trust`

use std::io::{IsTerminal, Write, stderr, stdin};
use std::process::ExitCode;

use super::{Globals, output};
use crate::config::approvals::Request;
use crate::model::{Error, Result, Scope};
use crate::runs::subagents;
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct Trust {
    /// Approve without asking
    #[arg(long, short)]
    yes: bool,
}

impl Trust {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        globals.in_project(|call| self.review(call))
    }

    fn review(&self, call: &Call) -> Result<ExitCode> {
        let all = subagents::all(call);
        let broken = all
            .iter()
            .filter_map(|it| it.defined.definition.as_ref().err());
        broken.for_each(|problem| call.warn(problem));
        let requests = all
            .iter()
            .filter_map(|it| it.request(call))
            .chain(call.policy().secrets_request());
        let (approved, open): (Vec<_>, Vec<_>) =
            requests.partition(|it| call.policy().has_approved(it));
        for (requests, state) in [(&approved, "is approved to"), (&open, "asks to")] {
            requests
                .iter()
                .try_for_each(|it| output::print(described(it, state)).map(drop))?;
        }
        if open.is_empty() {
            output::note("Nothing in this project waits for approval.");
            return Ok(ExitCode::SUCCESS);
        }
        let record = call
            .stores()
            .get(Scope::User)?
            .display_path(crate::config::approvals::FILE);
        if !self.yes && !is_confirmed(call)? {
            output::note("Nothing was approved.");
            return Ok(ExitCode::FAILURE);
        }
        // These hold what was shown, so a file that changed during the question stays unapproved.
        call.approve(&open)?;
        output::note(format!(
            "Approved for {}, in {record}.",
            call.root().display()
        ));
        Ok(ExitCode::SUCCESS)
    }
}

fn described(request: &Request, state: &str) -> String {
    let mut lines = vec![format!("{} {state}:", visible(&request.file))];
    lines.extend(
        request
            .asks
            .iter()
            .map(|ask| format!("  - {}", visible(ask))),
    );
    lines.extend(
        request
            .scripts
            .iter()
            .map(|(path, digest)| format!("  with the file {} ({digest:.12})", visible(path))),
    );
    lines.join("\n")
}

/// Spells out line ends, escapes and whatever else could hide a part of a command.
fn visible(text: &str) -> String {
    let spelt = |c: char| match c {
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spelt).collect()
}

fn is_confirmed(call: &Call) -> Result<bool> {
    if !stdin().is_terminal() {
        return Err(Error::denied(
            "Nothing was approved, as there is no terminal to ask on. Run `agi-mcp trust` in one, \
             or pass --yes.",
        ));
    }
    let root = visible(&call.root().to_string_lossy());
    let _ = write!(
        stderr(),
        "Hooks run with all your rights. Approve this for {root}? [y/N] "
    );
    let mut answer = String::new();
    stdin()
        .read_line(&mut answer)
        .map_err(|cause| Error::io("read", "stdin", &cause))?;
    Ok(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
}
