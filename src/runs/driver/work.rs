//! The thread that takes a run through its steps with a spawned agent.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::ticket::Ticket;
use crate::memory::Project;
use crate::model::{CallControl, Code, Error, Id, Result};
use crate::runs::acp::{Assignment, Session, ask_for_json, ask_until_taken, without_secrets};
use crate::runs::{Answer, Run, has_ended};
use crate::store::locked;

const MAX_WARNINGS: usize = 20;

/// What the agent of each run that this process drives did last.
static DOINGS: Mutex<BTreeMap<Id, String>> = Mutex::new(BTreeMap::new());

pub fn doing(id: Id) -> Option<String> {
    locked(&DOINGS).get(&id).cloned()
}

/// A driver outlasts the call that began it, so it goes by the run's files and not by that call.
struct RunControl {
    project: Project,
    id: Id,
}

impl CallControl for RunControl {
    fn report_progress(&self, message: &str) {
        locked(&DOINGS).insert(self.id, message.into());
    }

    fn is_cancelled(&self) -> bool {
        Ticket::read(&self.project, self.id).is_some_and(|ticket| ticket.cancelled)
            || match Run::find(&self.project, self.id) {
                Ok(run) => has_ended(run.status()),
                Err(error) => error.code == Code::NotFound,
            }
    }
}

/// `lock` is let go once the agent has gone and all is recorded. The thread fails only if even
/// the run's failure could not be recorded.
pub fn start(
    caller: &Project,
    id: Id,
    server_flags: Vec<String>,
    lock: impl Send + 'static,
) -> Result<JoinHandle<Result<()>>> {
    let reopen = || -> Result<Project> {
        let mut project = Project::open(&caller.root)?;
        caller
            .instance_id()
            .into_iter()
            .for_each(|instance| project.enter(instance));
        Ok(project)
    };
    let mut project = reopen()?;
    project.control = Arc::new(RunControl {
        project: reopen()?,
        id,
    });
    let work = move || {
        let _lock = lock;
        let ended =
            do_steps(&project, id, &server_flags).or_else(|cause| fail(&project, id, &cause));
        locked(&DOINGS).remove(&id);
        let warnings = project.take_warnings();
        let kept = || {
            warnings
                .iter()
                .take(MAX_WARNINGS)
                .map(|it| without_secrets(it))
                .collect()
        };
        ended.and(Ticket::change(&project, id, |it| {
            *it = Ticket {
                cancelled: false,
                warnings: kept(),
            }
        }))
    };
    thread::Builder::new().spawn(work).map_err(Error::internal)
}

fn do_steps(project: &Project, id: Id, server_flags: &[String]) -> Result<()> {
    let mut run = Run::find(project, id)?;
    if let Run::Instance(instance) = &run {
        let mut session = Session::start(
            project,
            &Assignment {
                subagent: Some(instance),
                server_flags,
            },
        )?;
        let prompt = instance.assignment(project)?;
        return ask_until_taken(&mut session, &prompt, |report| {
            run.submit(project, &Answer::Done(Value::from(report)))
                .map(drop)
        });
    }
    let mut session = Session::start(
        project,
        &Assignment {
            subagent: None,
            server_flags,
        },
    )?;
    while let Some(step) = run.next_step(project)? {
        run = ask_for_json(&mut session, &step, |answer| {
            // Someone may have unticked a step meanwhile, and this is no answer to that one.
            match Run::find(project, id)? {
                now if now.due_step() != Some(step.name) => Ok(now),
                now => now.submit(project, &Answer::Done(answer)),
            }
        })?;
    }
    Ok(())
}

fn fail(project: &Project, id: Id, cause: &Error) -> Result<()> {
    let run = Run::find(project, id)?;
    if has_ended(run.status()) {
        return Ok(());
    }
    let record = |cause: String| run.submit(project, &Answer::Failed(cause)).map(drop);
    record(without_secrets(&cause.message)).or_else(|refusal| match refusal.code {
        Code::SecretDetected => {
            record("The agent failed, with a message that holds a credential.".into())
        }
        _ => Err(refusal),
    })
}
