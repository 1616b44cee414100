//! ATLAS: a task taken through Analyze, Task Breakdown, Learn, Act and Synthesize, in one file.

mod answer_block;
mod instructions;
pub mod plan;
mod problems;
mod stages;

use std::sync::Arc;

use serde_json::{Map, Value, json};

pub use plan::{Item, Progress};
pub use problems::findings;
pub use stages::Stage;
use stages::{Action, Breakdown, Ending, Synthesis};

use super::step::{check_length, misses_schema, read_answer};
use super::{Answer, Step, Worker, ended_already, has_ended};
use crate::memory::{in_order, required_text};
use crate::model::field::*;
use crate::model::{Entry, Error, Id, Kind, Result, excerpt};
use crate::workspace::Call;

pub struct Task {
    pub entry: Arc<Entry>,
    /// One for each stage.
    pub items: Vec<Item>,
}

pub struct NewTask {
    pub task_id: String,
    pub description: Option<String>,
    pub context: Option<Map<String, Value>>,
}

impl Task {
    fn of(call: &Call, entry: Arc<Entry>) -> Result<Self> {
        problems::stray_checklist(call, &entry)
            .into_iter()
            .for_each(|it| call.warn(it));
        Ok(Self {
            items: problems::read_plan(call, &entry)?,
            entry,
        })
    }

    /// One of the caller's own runs: an instance cannot answer for its parent's.
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        let entry = call.find(id, &[Kind::Task])?;
        if entry.location.file.scope != call.stores().journal().scope() {
            return Err(Error::denied(format!("Run {id} is not this instance's.")));
        }
        Self::of(call, entry)
    }

    /// The runs of one `task_id`, oldest first.
    pub fn history(call: &Call, task_id: &str) -> Result<Vec<Self>> {
        let contents = call.contents(&[Kind::Task]);
        contents.problems().for_each(|problem| call.warn(problem));
        let runs = contents
            .entries()
            .filter(|entry| entry.get(TASK).as_deref() == Some(task_id.trim()));
        in_order(runs)
            .into_iter()
            .map(|entry| Self::of(call, entry))
            .collect()
    }

    /// The task's unfinished run, or one that `is_awaited`, or else a new one.
    pub fn resume_or_start(
        call: &Call,
        new: &NewTask,
        is_awaited: impl Fn(Id) -> bool,
    ) -> Result<Self> {
        let (task_id, store) = (
            required_text("task_id", &new.task_id)?,
            call.stores().journal(),
        );
        call.write_to(store, |txn| {
            let mut runs = Self::history(call, &task_id)?;
            runs.retain(|run| run.entry.location.file.scope == store.scope());
            let has_run = !runs.is_empty();
            if let Some(run) = runs
                .into_iter()
                .rfind(|run| !has_ended(run.status()) || is_awaited(run.entry.id))
            {
                if new
                    .description
                    .as_ref()
                    .is_some_and(|it| it.trim() != run.entry.text)
                {
                    call.warn("This task_id has a run already, which keeps its own description.");
                }
                // Lists and the briefing go by the stored status, which an unticked step outdates.
                if run.entry.get(STATUS).is_some_and(has_ended) && !has_ended(run.status()) {
                    let reopened = Entry::clone(&run.entry).with(STATUS, run.status());
                    return Self::of(call, txn.update(&run.entry, &reopened, false)?);
                }
                return Ok(run);
            }
            if has_run && new.description.is_none() {
                return Err(Error::invalid(
                    "This task's last run has ended, and get_atlas_history has its steps. \
                     Give a description to start another.",
                ));
            }
            let worker = Worker::configured(call)?;
            let entry = Entry::new(
                Kind::Task,
                &required_text(
                    "description",
                    new.description.as_deref().unwrap_or_default(),
                )?,
            )
            .with(STATUS, worker.busy_status())
            .with(TASK, task_id.clone())
            .with(WORKER, worker.to_string())
            .with(
                SETTING,
                new.context
                    .clone()
                    .filter(|it| !it.is_empty())
                    .map(Value::from),
            )
            .with(PLAN, plan::blank());
            entry
                .get(SETTING)
                .into_iter()
                .try_for_each(|context| check_length("context", &context.to_string()))?;
            Self::of(call, txn.add(entry)?)
        })
    }

    pub fn status(&self) -> Status {
        match (self.entry.get(STATUS), self.due()) {
            (Some(Status::Abandoned), _) => Status::Abandoned,
            (_, Some(due)) if due.progress == Progress::Failed => Status::Failed,
            (_, Some(_)) => self.worker().busy_status(),
            (_, None) => Status::Completed,
        }
    }

    pub fn worker(&self) -> Worker {
        self.entry
            .get(WORKER)
            .and_then(|name| name.parse().ok())
            .unwrap_or(Worker::Host)
    }

    /// The first step that is not completed.
    pub fn due(&self) -> Option<&Item> {
        self.items
            .iter()
            .find(|item| item.progress != Progress::Completed)
    }

    pub fn failure(&self) -> Option<&str> {
        self.due()?.answer["error"].as_str()
    }

    fn answer<T: serde::de::DeserializeOwned + Default>(&self, stage: Stage) -> T {
        let item = self.items.iter().find(|item| item.stage == stage);
        item.and_then(|item| T::deserialize(&item.answer).ok())
            .unwrap_or_default()
    }

    fn subtasks(&self) -> Vec<String> {
        self.answer::<Breakdown>(Stage::Breakdown).subtasks
    }

    /// How many subtasks failed or were skipped.
    pub fn shortfall(&self) -> usize {
        self.answer::<Action>(Stage::Act)
            .outcomes
            .iter()
            .filter(|it| it.status != Ending::Completed)
            .count()
    }

    pub fn next_step(&self, call: &Call) -> Result<Option<Step>> {
        let Some(Item { stage, .. }) = self.due() else {
            return Ok(None);
        };
        let instructions = instructions::for_stage(call, self, *stage)?;
        Ok(Some(Step {
            name: stage.name(),
            instructions,
            schema: stage.schema(&self.subtasks()),
        }))
    }

    /// All the answers are recorded, or none.
    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        call.write_to(call.stores().journal(), |txn| {
            let mut task = Self::find(call, self.entry.id)?;
            let stored = task.entry.clone();
            let Some(due) = task
                .due()
                .filter(|_| !has_ended(task.status()))
                .map(|due| due.stage)
            else {
                return Err(ended_already(stored.id, task.status()));
            };
            let (progress, answers) = match answer {
                Answer::Done(value) => (Progress::Completed, by_stage(due, value)),
                Answer::Failed(why) => (Progress::Failed, vec![(due, json!({"error": why}))]),
            };
            for (stage, mut value) in answers {
                let item = task.due().filter(|due| due.stage == stage).ok_or_else(|| {
                    let due = task.due().map_or("none", |due| due.stage.key());
                    misses_schema(
                        stage.name(),
                        &format!("it is not due: the next step is `{due}`"),
                    )
                })?;
                if progress == Progress::Completed {
                    value = stage.checked(value, &task.subtasks())?;
                }
                check_length(stage.name(), &value.to_string())?;
                let plan = plan::record(
                    &task.entry.get(PLAN).unwrap_or_default(),
                    item,
                    progress,
                    &value,
                )?;
                task = Self::of(call, Arc::new(Entry::clone(&task.entry).with(PLAN, plan)))?;
                if (stage, progress) == (Stage::Synthesize, Progress::Completed) {
                    txn.add(task.assessment(read_answer(stage.name(), value)?))?;
                }
            }
            let new = Entry::clone(&task.entry).with(STATUS, task.status());
            Self::of(call, txn.update(&stored, &new, false)?)
        })
    }

    /// So that search brings this task's lessons to the next one.
    fn assessment(&self, synthesis: Synthesis) -> Entry {
        Entry::new(
            Kind::Assessment,
            &format!("{}: {}", excerpt(&self.entry.text, 200), synthesis.results),
        )
        .with(SCORE, synthesis.performance_score.map(Fraction))
        .with(LEARNINGS, synthesis.insights)
        .with(
            SOURCE,
            format!("ATLAS task {}", self.entry.get(TASK).unwrap_or_default()),
        )
    }
}

/// An answer holds one step, or several under their keys.
fn by_stage(due: Stage, answer: &Value) -> Vec<(Stage, Value)> {
    let has_only_stages = answer.as_object().is_some_and(|keys| {
        !keys.is_empty()
            && keys
                .keys()
                .all(|key| Stage::ALL.iter().any(|stage| stage.key() == key))
    });
    match has_only_stages {
        true => Stage::ALL
            .iter()
            .filter_map(|it| Some((*it, answer.get(it.key())?.clone())))
            .collect(),
        false => vec![(due, answer.clone())],
    }
}
