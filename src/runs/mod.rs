//! Work that needs a model, which this server does not have.
//!
//! A run is a file that says which step is due. A worker gets that step's instructions and a schema,
//! and its answer is checked and recorded. No step is ever marked done without one.

pub mod acp;
pub mod atlas;
pub mod driver;
mod process;
pub mod step;
pub mod subagents;

pub use step::{Answer, Step};

use crate::model::{Code, Error, Id, Result, Status, word_enum};
use crate::workspace::Call;
use atlas::Task;
use subagents::Instance;

word_enum!(
    /// Who does the thinking: the calling agent, or one that is spawned for it.
    Worker { Host = "host", Acp = "acp" }
);

impl Worker {
    /// The one that a new run gets.
    pub fn configured(call: &Call) -> Result<Self> {
        Ok(acp::configured(call)?.map_or(Self::Host, |_| Self::Acp))
    }

    /// The status of its runs while a step is due.
    fn busy_status(self) -> Status {
        if self == Self::Host {
            Status::Waiting
        } else {
            Status::Running
        }
    }
}

pub enum Run {
    Task(Task),
    Instance(Instance),
}

impl Run {
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        let found = match Instance::find(call, id) {
            Err(missing) if missing.code == Code::NotFound => Task::find(call, id).map(Self::Task),
            found => found.map(Self::Instance),
        };
        found.map_err(|error| match error.code {
            Code::NotFound => Error::not_found(format!(
                "No run has the id {id}. Pass the runId of a waiting reply."
            )),
            _ => error,
        })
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

    pub fn worker(&self) -> Worker {
        match self {
            Self::Task(task) => task.worker(),
            Self::Instance(instance) => instance.worker,
        }
    }

    /// The name of the step that `next_step` gives.
    pub fn due_step(&self) -> Option<&'static str> {
        match self {
            _ if has_ended(self.status()) => None,
            Self::Task(task) => task.due().map(|due| due.stage.name()),
            Self::Instance(_) => Some(Instance::STEP),
        }
    }

    /// The step that is due, or `None` once the run has ended.
    pub fn next_step(&self, call: &Call) -> Result<Option<Step>> {
        match self {
            _ if has_ended(self.status()) => Ok(None),
            Self::Task(task) => task.next_step(call),
            Self::Instance(instance) => instance.next_step(call).map(Some),
        }
    }

    /// Records the answer to the step that is due. One that is refused changes nothing.
    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        match self {
            Self::Task(task) => task.submit(call, answer).map(Self::Task),
            Self::Instance(instance) => instance.submit(call, answer).map(Self::Instance),
        }
    }
}

pub fn has_ended(status: Status) -> bool {
    !matches!(status, Status::Waiting | Status::Running)
}

fn ended_already(id: Id, status: Status) -> Error {
    Error::invalid(format!(
        "Run {id} has ended as {status}, and takes no more answers."
    ))
}
