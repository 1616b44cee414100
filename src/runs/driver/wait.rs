//! Waiting for a run to end, and starting its driver when it has none.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::ticket::{self, Ticket};
use super::work;
use crate::model::{Error, Id, Result};
use crate::runs::run::Run;
use crate::runs::worker::{Worker, configured_agent};
use crate::workspace::Call;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(50);
const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// Progress is repeated this often, since clients take silence for a hang.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);

/// Whether a spawned worker has had the run, and no reply has yet said how that ended.
pub fn is_awaited(call: &Call, id: Id) -> bool {
    Ticket::read(call, id).is_some()
}

/// Returns the run as it stands once it has ended, after `timeout`, or when the server ends.
/// A run whose worker is the host is returned at once.
pub fn wait(
    call: &Call,
    run: Run,
    timeout: Option<Duration>,
    server_flags: &[String],
) -> Result<Run> {
    let id = run.id();
    if run.worker() == Worker::Host || (run.has_ended() && !is_awaited(call, id)) {
        Ticket::collect(call, id)?;
        return Ok(run);
    }
    call.control.release_turn();
    let default_timeout = call.control.outlives_the_call().then_some(DEFAULT_TIMEOUT);
    poll_until_over(call, id, timeout.or(default_timeout), server_flags)
}

fn poll_until_over(
    call: &Call,
    id: Id,
    timeout: Option<Duration>,
    server_flags: &[String],
) -> Result<Run> {
    let started = Instant::now();
    let mut heartbeat = Heartbeat::new();
    let mut is_cancelled = false;
    let mut own_driver: Option<JoinHandle<Result<()>>> = None;
    loop {
        // A driver holds this lock, so getting it means that the run has none.
        let lock = call.store().try_lock(&ticket::lock_path(id))?;
        if lock.is_some()
            && let Some(finished) = own_driver.take()
        {
            finished
                .join()
                .map_err(|_| Error::internal("A run's driver panicked"))??;
        }

        let run = Run::find(call, id)?;
        let is_over = run.has_ended() || run.worker() == Worker::Host;
        if let Some(lock) = lock {
            if is_over {
                // No reply reaches a caller that has cancelled, so the next call reports the end.
                if !call.control.is_cancelled() {
                    Ticket::collect(call, id)?;
                }
                lock.remove();
                return Ok(run);
            }
            refuse_task_without_agent(call, &run)?;
            Ticket::update(call, id, |ticket| ticket.cancelled = is_cancelled)?;
            own_driver = Some(work::start(call, id, server_flags.into(), lock)?);
        }

        if !is_cancelled && call.control.is_cancelled() {
            is_cancelled = true;
            Ticket::update(call, id, |ticket| ticket.cancelled = true)?;
        }
        if !is_over && !is_cancelled {
            let is_shutting_down = call.control.is_shutting_down();
            if is_shutting_down || timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                if own_driver.is_some() && (is_shutting_down || !call.control.outlives_the_call()) {
                    call.warn("The agent stops with this process. The next call starts it again.");
                }
                return Ok(run);
            }
            heartbeat.report(call, progress_message(call, &run));
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// A task's file may be a teammate's, and must not be marked failed because this user has no agent.
fn refuse_task_without_agent(call: &Call, run: &Run) -> Result<()> {
    if matches!(run, Run::Task(_)) && configured_agent(call)?.is_none() {
        return Err(Error::invalid(format!(
            "Run {} was begun by an acp worker, and the user's config.json names none. Set \
             `worker` there, or end the run: update_memory with status abandoned.",
            run.id()
        )));
    }
    Ok(())
}

fn progress_message(call: &Call, run: &Run) -> String {
    let id = run.id();
    let step = run.due_step().unwrap_or_default();
    match work::latest_activity(call, id) {
        Some(activity) => format!("Run {id}, {step}: {activity}"),
        None => format!("Run {id}, {step}"),
    }
}

/// Reports progress when it changes, and else once in each `HEARTBEAT_INTERVAL`.
struct Heartbeat {
    last_message: String,
    last_sent: Instant,
}

impl Heartbeat {
    fn new() -> Self {
        Self {
            last_message: String::new(),
            last_sent: Instant::now(),
        }
    }

    fn report(&mut self, call: &Call, message: String) {
        if message != self.last_message || self.last_sent.elapsed() >= HEARTBEAT_INTERVAL {
            call.control.report_progress(&message);
            self.last_message = message;
            self.last_sent = Instant::now();
        }
    }
}
