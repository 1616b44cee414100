//! Waiting for a run whose worker is spawned. Whoever waits and finds it undriven drives it, so a
//! run whose process died goes on at its due step.

mod ticket;
mod work;

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{Run, Worker, acp, has_ended};
use crate::model::{Error, Id, Result};
use crate::workspace::Call;
use ticket::Ticket;

const USUAL_WAIT: Duration = Duration::from_secs(50);
const POLL: Duration = Duration::from_millis(40);
/// Progress is repeated this often, since clients take silence for a hang.
const HEARTBEAT: Duration = Duration::from_secs(5);

/// Whether a spawned worker has had the run, and no reply has yet said how that ended.
pub fn is_awaited(call: &Call, id: Id) -> bool {
    Ticket::read(call, id).is_some()
}

/// The run as it stands once it has ended, or after `patience`. The host's runs need no waiting.
pub fn wait(
    call: &Call,
    run: Run,
    patience: Option<Duration>,
    server_flags: &[String],
) -> Result<Run> {
    let (id, control) = (run.id(), &call.control);
    if run.worker() == Worker::Host || (has_ended(run.status()) && !is_awaited(call, id)) {
        return Ticket::collect(call, id).map(|()| run);
    }
    control.release_turn();
    let patience = patience.or(control.outlives_the_call().then_some(USUAL_WAIT));
    let (started, mut is_cancelled) = (Instant::now(), false);
    let mut driver: Option<JoinHandle<Result<()>>> = None;
    let mut reported = (String::new(), started);
    loop {
        let lock = call.store().try_lock(&ticket::lock_path(id))?;
        if let Some(driver) = driver.take_if(|_| lock.is_some()) {
            driver
                .join()
                .map_err(|_| Error::internal("A run's driver panicked"))??;
        }
        let run = Run::find(call, id)?;
        let is_over = has_ended(run.status()) || run.worker() == Worker::Host;
        match lock {
            Some(lock) if is_over => {
                // No reply reaches a caller that has cancelled, so the next call reports the end.
                if !control.is_cancelled() {
                    Ticket::collect(call, id)?;
                }
                lock.remove();
                return Ok(run);
            }
            Some(lock) => {
                refuse_without_agent(call, &run)?;
                Ticket::change(call, id, |ticket| ticket.cancelled = is_cancelled)?;
                driver = Some(work::start(call, id, server_flags.into(), lock)?);
            }
            None => {}
        }
        if !is_cancelled && control.is_cancelled() {
            is_cancelled = true;
            Ticket::change(call, id, |ticket| ticket.cancelled = true)?;
        }
        if !is_over && !is_cancelled {
            if patience.is_some_and(|patience| started.elapsed() >= patience) {
                if driver.is_some() && !control.outlives_the_call() {
                    call.warn("The agent stops with this process. The next call starts it again.");
                }
                return Ok(run);
            }
            let doing = work::doing(call, id)
                .map(|it| format!(": {it}"))
                .unwrap_or_default();
            let progress = format!("Run {id}, {}{doing}", run.due_step().unwrap_or_default());
            if progress != reported.0 || reported.1.elapsed() >= HEARTBEAT {
                control.report_progress(&progress);
                reported = (progress, Instant::now());
            }
        }
        std::thread::sleep(POLL);
    }
}

/// A task's file may be a teammate's, and must not be failed for want of an agent here.
fn refuse_without_agent(call: &Call, run: &Run) -> Result<()> {
    match run {
        Run::Task(_) if acp::configured(call)?.is_none() => Err(Error::invalid(format!(
            "Run {} was begun by an acp worker, and the user's config.json names none. Set \
             `worker` there, or end the run: update_memory with status abandoned.",
            run.id()
        ))),
        _ => Ok(()),
    }
}
