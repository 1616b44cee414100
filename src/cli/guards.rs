//! `agi-mcp guards`

use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::globals::Globals;
use super::output;
use super::style::{ALERT, FAINT, ID, KIND, PLAIN, paint};
use super::tool::report_failure;
use crate::catalog::{Catalog, EntryView};
use crate::guards::{self, BackTest, GuardState};
use crate::model::{Result, excerpt};
use crate::tools::ListedEntry;
use crate::triggers::{Flaw, Guard, KINDS_WITH_TRIGGERS, flaws_of};
use crate::workspace::Call;

const EXCERPT_CHARS: usize = 200;

#[derive(clap::Args)]
pub struct GuardsArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ListedGuard {
    #[serde(flatten)]
    entry: ListedEntry,
    state: GuardState,
    /// Why it only advises.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    stops: Vec<String>,
    problems: Vec<String>,
    /// In how many of `commits` it would have fired. Both are null where history cannot tell.
    fired: Option<usize>,
    commits: Option<usize>,
    broad: bool,
}

impl GuardsArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        match globals.in_project(list) {
            Ok(listed) if self.json => {
                output::print_json(&json!({"success": true, "guards": listed}))
            }
            Ok(listed) => {
                let rows: Vec<String> = listed.iter().map(ListedGuard::row).collect();
                output::print_or_note(
                    &rows.join("\n\n"),
                    "There is no guard. Make one: agi-mcp remember --guard once --command \"npm install\" Use pnpm",
                )
            }
            Err(error) => report_failure(error, self.json),
        }
    }
}

fn list(call: &Call) -> Result<Vec<ListedGuard>> {
    let catalog = Catalog::of(call);
    catalog.warn_of_broken_files(&KINDS_WITH_TRIGGERS)?;
    let views = catalog.guards()?;
    let all: Vec<Guard> = views.iter().filter_map(|view| Guard::of(view)).collect();
    let tests = guards::back_test(call, &all).unwrap_or_else(|failure| {
        call.warn(format!(
            "The guards were not tried on history, as {failure}."
        ));
        vec![None; all.len()]
    });
    let listed = views.iter().zip(&all).zip(tests);
    Ok(listed
        .filter_map(|((view, guard), test)| ListedGuard::of(call, view, guard, test))
        .collect())
}

impl ListedGuard {
    fn of(call: &Call, view: &EntryView, guard: &Guard, test: Option<BackTest>) -> Option<Self> {
        Some(Self {
            entry: ListedEntry::of(view),
            state: guards::state_of(call, view)?,
            why: guards::doubt_about(view),
            stops: guard.targets(),
            problems: flaws_of(view).iter().map(Flaw::message).collect(),
            fired: test.map(|test| test.fired),
            commits: test.map(|test| test.commits),
            broad: test.is_some_and(BackTest::is_broad),
        })
    }

    fn row(&self) -> String {
        let entry = &self.entry;
        let state = match (self.state, &self.why) {
            (GuardState::Unapproved, _) => {
                "awaits approval by `agi-mcp trust`, and acts as once".into()
            }
            (_, Some(why)) => format!("only advises, because {why}"),
            (state, None) => state.to_string(),
        };
        let mut lines = vec![
            format!("{}  {}", paint(ID, entry.id), paint(KIND, state)),
            paint(PLAIN, excerpt(&entry.text, EXCERPT_CHARS)),
        ];
        for target in &self.stops {
            lines.push(paint(
                FAINT,
                format!("stops {}", excerpt(target, EXCERPT_CHARS)),
            ));
        }
        if let (Some(fired), Some(commits)) = (self.fired, self.commits) {
            let line = format!("would have fired in {fired} of the last {commits} commits");
            lines.push(if self.broad {
                paint(ALERT, format!("broad: {line}"))
            } else {
                paint(FAINT, line)
            });
        }
        lines.extend(self.problems.iter().map(|problem| paint(ALERT, problem)));
        lines.push(paint(FAINT, format!("{}:{}", entry.file, entry.line)));
        lines.join("\n    ")
    }
}
