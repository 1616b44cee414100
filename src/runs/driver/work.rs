//! The driver: a thread that takes a run through its steps with a spawned agent.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::ticket::Ticket;
use crate::model::{CallControl, Code, Error, Id, Result, locked};
use crate::runs::acp::{
    AgentSession, Assignment, ask_for_json, ask_until_accepted, without_secrets,
};
use crate::runs::run::Run;
use crate::runs::step::Answer;
use crate::runs::subagents::Instance;
use crate::workspace::Call;

const MAX_WARNINGS: usize = 20;

/// Returns what the run's agent did last, if this process drives the run.
pub fn latest_activity(call: &Call, id: Id) -> Option<String> {
    locked(&call.workspace().run_progress).get(&id).cloned()
}

/// A driver outlasts the call that began it, so it learns of a cancellation from the run's files.
struct RunControl {
    call: Call,
    id: Id,
}

impl CallControl for RunControl {
    fn report_progress(&self, message: &str) {
        locked(&self.call.workspace().run_progress).insert(self.id, message.into());
    }

    fn is_cancelled(&self) -> bool {
        if Ticket::read(&self.call, self.id).is_some_and(|ticket| ticket.cancelled) {
            return true;
        }
        match Run::find(&self.call, self.id) {
            Ok(run) => run.has_ended(),
            Err(error) => error.code == Code::NotFound,
        }
    }
}

/// Starts a driver, which releases `lock` once the agent has gone and everything is recorded.
/// The thread fails only if even the run's failure could not be recorded.
pub fn start(
    caller: &Call,
    id: Id,
    server_flags: Vec<String>,
    lock: impl Send + 'static,
) -> Result<JoinHandle<Result<()>>> {
    let mut call = caller.reopen()?;
    call.control = Arc::new(RunControl {
        call: caller.reopen()?,
        id,
    });
    thread::Builder::new()
        .spawn(move || {
            let _lock = lock;
            drive(&call, id, &server_flags)
        })
        .map_err(Error::internal)
}

fn drive(call: &Call, id: Id, server_flags: &[String]) -> Result<()> {
    let mut recorded = do_steps(call, id, server_flags);
    if let Err(cause) = &recorded {
        recorded = record_failure(call, id, cause);
    }
    locked(&call.workspace().run_progress).remove(&id);
    let warnings_saved = save_warnings(call, id);
    recorded.and(warnings_saved)
}

fn do_steps(call: &Call, id: Id, server_flags: &[String]) -> Result<()> {
    match Run::find(call, id)? {
        Run::Instance(instance) => do_subagent_turn(call, &instance, server_flags),
        task @ Run::Task(_) => do_task_steps(call, task, server_flags),
    }
}

fn do_subagent_turn(call: &Call, instance: &Instance, server_flags: &[String]) -> Result<()> {
    let assignment = Assignment {
        subagent: Some(instance),
        server_flags,
    };
    let mut session = AgentSession::start(call, &assignment)?;
    let prompt = instance.turn_prompt(call)?;
    let run = Run::Instance(instance.clone());
    ask_until_accepted(&mut session, &prompt, |report| {
        run.submit(call, &Answer::Done(Value::from(report)))
    })?;
    Ok(())
}

fn do_task_steps(call: &Call, mut run: Run, server_flags: &[String]) -> Result<()> {
    let id = run.id();
    let assignment = Assignment {
        subagent: None,
        server_flags,
    };
    let mut session = AgentSession::start(call, &assignment)?;
    while let Some(step) = run.next_step(call)? {
        run = ask_for_json(&mut session, &step, |answer| {
            let current = Run::find(call, id)?;
            if current.due_step() != Some(step.name) {
                // Someone has unticked a step meanwhile, and this is no answer to that one.
                return Ok(current);
            }
            current.submit(call, &Answer::Done(answer))
        })?;
    }
    Ok(())
}

/// Ends the run as failed, unless it has ended already.
fn record_failure(call: &Call, id: Id, cause: &Error) -> Result<()> {
    let run = Run::find(call, id)?;
    if run.has_ended() {
        return Ok(());
    }
    match run.submit(call, &Answer::Failed(without_secrets(&cause.message))) {
        Ok(_) => Ok(()),
        Err(refusal) if refusal.code == Code::SecretDetected => {
            let message = "The agent failed, with a message that holds a credential.";
            run.submit(call, &Answer::Failed(message.into()))?;
            Ok(())
        }
        Err(refusal) => Err(refusal),
    }
}

/// Moves the driver's warnings to the ticket, and clears a cancellation.
fn save_warnings(call: &Call, id: Id) -> Result<()> {
    let warnings: Vec<String> = call
        .take_warnings()
        .iter()
        .take(MAX_WARNINGS)
        .map(|warning| without_secrets(warning))
        .collect();
    Ticket::update(call, id, |ticket| {
        ticket.cancelled = false;
        ticket.warnings.clone_from(&warnings);
    })
}
