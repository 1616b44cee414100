//! One interface to both kinds of run.

use super::atlas::{self, Task};
use super::status::has_ended;
use super::step::{Answer, Step};
use super::subagents::{Instance, record_report};
use super::worker::Worker;
use crate::model::{Code, Error, Id, Result, Status};
use crate::workspace::Call;

pub enum Run {
    Task(Task),
    Instance(Instance),
}

impl Run {
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        match Instance::find(call, id) {
            Err(error) if error.code == Code::NotFound => {}
            found => return found.map(Self::Instance),
        }
        match Task::find(call, id) {
            Err(error) if error.code == Code::NotFound => Err(Error::not_found(format!(
                "No run has the id {id}. Pass the runId of a waiting reply."
            ))),
            found => found.map(Self::Task),
        }
    }

    pub fn id(&self) -> Id {
        match self {
            Self::Task(task) => task.entry.id,
            Self::Instance(instance) => instance.id,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Task(task) => task.status(),
            Self::Instance(instance) => instance.status(),
        }
    }

    pub fn has_ended(&self) -> bool {
        has_ended(self.status())
    }

    pub fn worker(&self) -> Worker {
        match self {
            Self::Task(task) => task.worker(),
            Self::Instance(instance) => instance.worker,
        }
    }

    /// Returns the name of the step that is due, or `None` once the run has ended.
    pub fn due_step(&self) -> Option<&'static str> {
        if self.has_ended() {
            return None;
        }
        match self {
            Self::Task(task) => task.due().map(|due| due.stage.name()),
            Self::Instance(_) => Some(Instance::STEP),
        }
    }

    /// Returns the step that is due, or `None` once the run has ended.
    pub fn next_step(&self, call: &Call) -> Result<Option<Step>> {
        if self.has_ended() {
            return Ok(None);
        }
        match self {
            Self::Task(task) => atlas::next_step(call, task),
            Self::Instance(instance) => instance.next_step(call).map(Some),
        }
    }

    /// Records the answer to the step that is due. An answer that is refused changes nothing.
    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        match self {
            Self::Task(task) => task.submit(call, answer).map(Self::Task),
            Self::Instance(instance) => {
                let answered = instance.submit(call, answer)?;
                record_report(call, &answered);
                Ok(Self::Instance(answered))
            }
        }
    }
}
