//! `agi-mcp ui`

use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::model::Result;
use crate::ui::{self, Launch, Site};

#[derive(clap::Args)]
pub struct UiArgs {
    /// The port to listen on, on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the URL, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Hide and refuse every change
    #[arg(long)]
    read_only: bool,
}

impl UiArgs {
    /// `--read-only` counts on both sides of the word `ui`.
    pub fn run(self, globals: &Globals, is_read_only: bool) -> Result<ExitCode> {
        let site = Site {
            workspaces: globals.workspaces.clone(),
            root: globals.project_root()?,
            is_read_only: is_read_only || self.read_only,
        };
        ui::serve(site, self.port.unwrap_or(0), |launch| self.announce(launch))?;
        Ok(ExitCode::SUCCESS)
    }

    fn announce(&self, launch: Launch) -> Result<()> {
        output::print(&launch.url)?;
        output::note("The review page is at that address until you press Ctrl-C.");
        if !self.no_open {
            // Some openers return only when the browser is closed.
            std::thread::spawn(move || {
                if open::that(launch.one_time_url).is_err() {
                    output::note("No browser could be opened. Paste the address into one.");
                }
            });
        }
        Ok(())
    }
}
