//! The checks of one client: its files in the project, against what has been heard from it.
//!
//! A client may be set up outside the project too, by the user's own settings or a plugin. Those are
//! not read, so what is heard from counts as set up.

use std::path::Path;

use super::report::{Checkup, ClientReport};
use crate::activity::Heard;
use crate::model::{Client, Error, Time};
use crate::setup::init::{
    HookSetup, ServerConfig, approvals, file_without_pointer, hook_setup, hooks_switched_off_in,
    missing_rules_advice,
};
use crate::workspace::Call;

const ELSEWHERE: &str = "Set up outside the project, as by the plugin.";

pub fn examine(call: &Call, client: Client) -> ClientReport {
    let folder = call.workspace().private_folder();
    let heard = folder.map_or_else(Heard::default, |folder| Heard::read(&folder, client));
    let examiner = ClientExaminer {
        root: call.root(),
        client,
        heard,
    };
    ClientReport {
        client,
        hook_last_heard: heard.hook,
        server_last_heard: heard.server,
        checks: examiner.checks(),
    }
}

struct ClientExaminer<'a> {
    root: &'a Path,
    client: Client,
    heard: Heard,
}

impl ClientExaminer<'_> {
    fn checks(&self) -> Vec<Checkup> {
        let server = ServerConfig::find(self.root, self.client);
        let hook = hook_setup(self.root, self.client);
        let has_no_entry = server.as_ref().is_ok_and(|config| config.name.is_none());
        if has_no_entry && matches!(hook, Ok(HookSetup::Absent)) {
            return self.checks_without_config();
        }
        let has_entry = server.as_ref().is_ok_and(|config| config.name.is_some());
        let mut checks = vec![
            server.map_or_else(
                |failure| self.unreadable("server", &failure),
                |config| self.server(&config),
            ),
            hook.map_or_else(
                |failure| self.unreadable("hook", &failure),
                |setup| self.hook(&setup),
            ),
        ];
        if has_entry && let Some(effect) = missing_rules_advice(self.root, self.client) {
            checks.push(Checkup::warning("tools", effect, self.run_init(" --allow")));
        }
        if let Some(file) = file_without_pointer(self.root, self.client) {
            let message = format!("{file} does not tell the agent of the store.");
            checks.push(Checkup::warning("pointer", message, self.run_init("")));
        }
        checks
    }

    /// The project has nothing for this client, so all that is heard comes from outside it.
    fn checks_without_config(&self) -> Vec<Checkup> {
        if self.heard.hook.or(self.heard.server).is_none() {
            return Vec::new();
        }
        let fix = format!(
            "If you have the plugin, approve its server and hooks in the client. If not: {}",
            self.run_init("")
        );
        let heard_at = |time| format!("{ELSEWHERE} {}", last_heard(time));
        let server = match self.heard.server {
            Some(time) => Checkup::ok("server", heard_at(time)),
            None => Checkup::warning("server", "Never heard from.", &fix),
        };
        let hook = match self.heard.hook {
            None => Checkup::problem("hook", "It has never run, though the client has.", &fix),
            Some(time) if self.heard.is_hook_silent() => {
                let message = format!("{} The client has started since.", heard_at(time));
                Checkup::warning("hook", message, &fix)
            }
            Some(time) => Checkup::ok("hook", heard_at(time)),
        };
        vec![server, self.switched_off().unwrap_or(hook)]
    }

    fn switched_off(&self) -> Option<Checkup> {
        let file = hooks_switched_off_in(self.root, self.client)?;
        let message = format!("{file} switches all hooks off.");
        Some(Checkup::problem("hook", message, "Remove that setting."))
    }

    fn server(&self, config: &ServerConfig) -> Checkup {
        let (name, path) = ("server", &config.file.path);
        match (&config.name, self.heard.server) {
            (Some(_), Some(time)) => Checkup::ok(name, format!("In {path}. {}", last_heard(time))),
            (Some(_), None) => self.never_heard(name, path),
            (None, Some(time)) => self.set_up_elsewhere(name, path, time),
            (None, None) => Checkup::problem(name, format!("Not in {path}."), self.run_init("")),
        }
    }

    fn hook(&self, setup: &HookSetup) -> Checkup {
        let (name, path) = ("hook", self.client.hooks_path());
        if let Some(problem) = self.switched_off() {
            return problem;
        }
        match (setup, self.heard.hook) {
            (HookSetup::Absent, Some(time)) => self.set_up_elsewhere(name, path, time),
            (HookSetup::Absent, None) => {
                Checkup::problem(name, format!("Not in {path}."), self.run_init(""))
            }
            (HookSetup::Partial { missing }, _) => {
                let message = if missing.is_empty() {
                    format!("{path} is as an earlier version wrote it.")
                } else {
                    format!("{path} lacks it at {}.", missing.join(", "))
                };
                Checkup::problem(name, message, self.run_init(""))
            }
            (HookSetup::Whole, None) if self.heard.server.is_some() => {
                let message = format!("In {path}, but it has never run, though the client has.");
                Checkup::problem(name, message, approvals(self.client).join(" "))
            }
            (HookSetup::Whole, None) => self.never_heard(name, path),
            // It is no more than a warning, as a client also connects to list its servers.
            (HookSetup::Whole, Some(time)) if self.heard.is_hook_silent() => {
                let message = format!(
                    "In {path}. {} The client has started since.",
                    last_heard(time)
                );
                Checkup::warning(name, message, approvals(self.client).join(" "))
            }
            (HookSetup::Whole, Some(time)) => {
                Checkup::ok(name, format!("In {path}. {}", last_heard(time)))
            }
        }
    }

    fn never_heard(&self, name: &'static str, path: &str) -> Checkup {
        let message = format!("In {path}. Never heard from.");
        Checkup::warning(name, message, approvals(self.client).join(" "))
    }

    fn set_up_elsewhere(&self, name: &'static str, path: &str, time: Time) -> Checkup {
        let fix = format!(
            "{} It needs none if it is set up outside the project.",
            self.run_init("")
        );
        Checkup::warning(name, format!("Not in {path}. {}", last_heard(time)), fix)
    }

    fn unreadable(&self, name: &'static str, failure: &Error) -> Checkup {
        Checkup::problem(name, failure, format!("Mend that. {}", self.run_init("")))
    }

    fn run_init(&self, flags: &str) -> String {
        format!("Run `agi-mcp init --client {}{flags}`.", self.client)
    }
}

fn last_heard(time: Time) -> String {
    let seconds = Time::now().seconds_since(time).max(0);
    let age = match seconds {
        0..120 => format!("{seconds} s"),
        120..7_200 => format!("{} minutes", seconds / 60),
        7_200..172_800 => format!("{} hours", seconds / 3_600),
        _ => format!("{} days", seconds / 86_400),
    };
    format!("Last heard from {age} ago.")
}
