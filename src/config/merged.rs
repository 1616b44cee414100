//! The settings in force: both config files, and defaults for what neither says.

use super::settings::{Settings, Sharing};
use super::worker::{Agent, WorkerSetting};
use crate::model::Time;

const DEFAULT_WORKING_MEMORY_DAYS: f64 = 7.0;
const DEFAULT_BRIEFING_CHARS: usize = 6_000;
const BUILT_IN_MODES: [&str; 9] = [
    "autopilot",
    "ultrapilot",
    "swarm",
    "pipeline",
    "ralph",
    "ultrawork",
    "ultraqa",
    "ecomode",
    "ralplan",
];

#[derive(Clone, Debug)]
pub struct Config {
    pub working_memory_days: f64,
    pub working_memory: Sharing,
    pub briefing_chars: usize,
    /// Whether the hook asks an agent to save a lesson.
    pub nudges: bool,
    /// Which files are documents. `None` for the default.
    pub docs: Option<Vec<String>>,
    pub modes: Vec<String>,
    pub allowed_secrets: Vec<String>,
    /// `None` leaves the work to the host.
    pub agent: Option<Agent>,
}

impl Config {
    /// Returns the time up to which Working Memory has expired, and is left out of reads.
    pub fn working_memory_expiry(&self) -> Time {
        Time::now().days_earlier(self.working_memory_days)
    }

    /// Merges the two files: the project's values win, and lists are joined. The caller has taken
    /// from the project's settings whatever the user has not approved.
    pub fn new(user: Settings, project: Settings) -> Self {
        let mut modes: Vec<String> = BUILT_IN_MODES.map(String::from).into();
        for mode in user.modes.into_iter().chain(project.modes) {
            if !modes.iter().any(|known| known.eq_ignore_ascii_case(&mode)) {
                modes.push(mode);
            }
        }
        let working_memory_days = project.working_memory_days.or(user.working_memory_days);
        let working_memory = project.working_memory.or(user.working_memory);
        let briefing_chars = project.briefing_chars.or(user.briefing_chars);
        Self {
            working_memory_days: working_memory_days.unwrap_or(DEFAULT_WORKING_MEMORY_DAYS),
            working_memory: working_memory.unwrap_or(Sharing::Shared),
            briefing_chars: briefing_chars.unwrap_or(DEFAULT_BRIEFING_CHARS),
            nudges: project.nudges.or(user.nudges).unwrap_or(true),
            docs: project.docs.or(user.docs),
            modes,
            allowed_secrets: [user.allowed_secrets, project.allowed_secrets].concat(),
            agent: user.worker.and_then(WorkerSetting::into_agent),
        }
    }
}
