//! The thread that takes a run through its steps with a spawned agent.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::ticket::Ticket;
use crate::model::{CallControl, Code, Error, Id, Result, locked};
use crate::runs::acp::{Assignment, Session, ask_for_json, ask_until_taken, without_secrets};
use crate::runs::{Answer, Run, has_ended};
use crate::workspace::Call;

const MAX_WARNINGS: usize = 20;

/// Returns what the agent of a run that this process drives did last.
pub fn doing(call: &Call, id: Id) -> Option<String> {
    locked(&call.workspace().run_progress).get(&id).cloned()
}

/// A driver outlasts the call that began it, so it goes by the run's files and not by that call.
struct RunControl {
    call: Call,
    id: Id,
}

impl CallControl for RunControl {
    fn report_progress(&self, message: &str) {
        locked(&self.call.workspace().run_progress).insert(self.id, message.into());
    }

    fn is_cancelled(&self) -> bool {
        Ticket::read(&self.call, self.id).is_some_and(|ticket| ticket.cancelled)
            || match Run::find(&self.call, self.id) {
                Ok(run) => has_ended(run.status()),
                Err(error) => error.code == Code::NotFound,
            }
    }
}

/// `lock` is let go once the agent has gone and all is recorded. The thread fails only if even
/// the run's failure could not be recorded.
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
    let work = move || {
        let _lock = lock;
        let ended = do_steps(&call, id, &server_flags).or_else(|cause| fail(&call, id, &cause));
        locked(&call.workspace().run_progress).remove(&id);
        let warnings = call.take_warnings();
        let kept = || {
            warnings
                .iter()
                .take(MAX_WARNINGS)
                .map(|it| without_secrets(it))
                .collect()
        };
        ended.and(Ticket::change(&call, id, |it| {
            *it = Ticket {
                cancelled: false,
                warnings: kept(),
            }
        }))
    };
    thread::Builder::new().spawn(work).map_err(Error::internal)
}

fn do_steps(call: &Call, id: Id, server_flags: &[String]) -> Result<()> {
    let mut run = Run::find(call, id)?;
    if let Run::Instance(instance) = &run {
        let mut session = Session::start(
            call,
            &Assignment {
                subagent: Some(instance),
                server_flags,
            },
        )?;
        let prompt = instance.assignment(call)?;
        return ask_until_taken(&mut session, &prompt, |report| {
            run.submit(call, &Answer::Done(Value::from(report)))
                .map(drop)
        });
    }
    let mut session = Session::start(
        call,
        &Assignment {
            subagent: None,
            server_flags,
        },
    )?;
    while let Some(step) = run.next_step(call)? {
        run = ask_for_json(&mut session, &step, |answer| {
            // Someone may have unticked a step meanwhile, and this is no answer to that one.
            match Run::find(call, id)? {
                now if now.due_step() != Some(step.name) => Ok(now),
                now => now.submit(call, &Answer::Done(answer)),
            }
        })?;
    }
    Ok(())
}

fn fail(call: &Call, id: Id, cause: &Error) -> Result<()> {
    let run = Run::find(call, id)?;
    if has_ended(run.status()) {
        return Ok(());
    }
    let record = |cause: String| run.submit(call, &Answer::Failed(cause)).map(drop);
    record(without_secrets(&cause.message)).or_else(|refusal| match refusal.code {
        Code::SecretDetected => {
            record("The agent failed, with a message that holds a credential.".into())
        }
        _ => Err(refusal),
    })
}
