//! One run of an ATLAS task: finding it, starting it, and recording its answers.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::answers::{Action, Breakdown, SubtaskStatus, Synthesis};
use super::plan::{self, PlanItem, Progress};
use super::problems;
use super::stages::Stage;
use crate::catalog::{Catalog, Filter};
use crate::memory::required_text;
use crate::model::field::{
    Fraction, LEARNINGS, PLAN, SCORE, SETTING, SOURCE, STATUS, TASK, WORKER,
};
use crate::model::{Entry, Error, Id, JsonObject, Kind, Result, Status, excerpt};
use crate::runs::status::{already_ended, has_ended};
use crate::runs::step::{Answer, check_length, misses_schema, read_answer};
use crate::runs::worker::Worker;
use crate::store::Txn;
use crate::workspace::Call;

pub struct Task {
    pub entry: Arc<Entry>,
    /// One for each stage, in order.
    pub items: Vec<PlanItem>,
}

pub struct NewTask {
    pub task_id: String,
    pub description: Option<String>,
    pub context: Option<JsonObject>,
}

impl Task {
    fn from_entry(call: &Call, entry: Arc<Entry>) -> Result<Self> {
        if let Some(problem) = problems::stray_checklist(call, &entry) {
            call.warn(problem);
        }
        let items = problems::read_plan(call, &entry)?;
        Ok(Self { entry, items })
    }

    /// Returns one of the caller's own runs: an instance cannot answer for its parent's.
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        let entry = Catalog::of(call).get(id, &[Kind::Task])?.entry;
        if entry.location.file.scope != call.stores().journal().scope() {
            return Err(Error::denied(format!("Run {id} is not this instance's.")));
        }
        Self::from_entry(call, entry)
    }

    /// Returns the runs of one `task_id`, oldest first.
    pub fn history(call: &Call, task_id: &str) -> Result<Vec<Self>> {
        let catalog = Catalog::of(call);
        catalog.warn_of_broken_files(&[Kind::Task])?;
        let mut runs = catalog.all(&Filter::stored(&[Kind::Task]))?;
        runs.retain(|run| run.get(TASK).as_deref() == Some(task_id.trim()));
        runs.into_iter()
            .map(|run| Self::from_entry(call, run.entry))
            .collect()
    }

    /// Returns the task's latest run that is unfinished or `is_awaited`, or else starts a new one.
    pub fn resume_or_start(
        call: &Call,
        new: &NewTask,
        is_awaited: impl Fn(Id) -> bool,
    ) -> Result<Self> {
        let task_id = required_text("task_id", &new.task_id)?;
        let store = call.stores().journal();
        call.write_to(store, |txn| {
            let mut runs = Self::history(call, &task_id)?;
            runs.retain(|run| run.entry.location.file.scope == store.scope());
            let has_run_before = !runs.is_empty();
            let open_run = runs
                .into_iter()
                .rfind(|run| !has_ended(run.status()) || is_awaited(run.entry.id));
            if let Some(run) = open_run {
                return run.resume(call, txn, new);
            }
            if has_run_before && new.description.is_none() {
                return Err(Error::invalid(
                    "This task's last run has ended, and get_atlas_history has its steps. \
                     Give a description to start another.",
                ));
            }
            Self::start(call, txn, &task_id, new)
        })
    }

    fn resume(self, call: &Call, txn: &mut Txn, new: &NewTask) -> Result<Self> {
        if let Some(description) = &new.description
            && description.trim() != self.entry.text
        {
            call.warn("This task_id has a run already, which keeps its own description.");
        }
        // Lists and the briefing go by the stored status, which an unticked step outdates.
        if self.entry.get(STATUS).is_some_and(has_ended) && !has_ended(self.status()) {
            let reopened = Entry::clone(&self.entry).with(STATUS, self.status());
            return Self::from_entry(call, txn.update(&self.entry, &reopened, false)?);
        }
        Ok(self)
    }

    fn start(call: &Call, txn: &mut Txn, task_id: &str, new: &NewTask) -> Result<Self> {
        let worker = Worker::configured(call)?;
        let description = new.description.as_deref().unwrap_or_default();
        let description = required_text("description", description)?;
        let context = new.context.clone().filter(|context| !context.is_empty());
        let entry = Entry::new(Kind::Task, &description)
            .with(STATUS, worker.busy_status())
            .with(TASK, task_id.to_owned())
            .with(WORKER, worker.to_string())
            .with(SETTING, context.map(Value::from))
            .with(PLAN, plan::blank());
        if let Some(context) = entry.get(SETTING) {
            check_length("context", &context.to_string())?;
        }
        Self::from_entry(call, txn.add(entry)?)
    }

    /// Returns the status that the checklist implies. The stored one counts only if `abandoned`.
    pub fn status(&self) -> Status {
        if self.entry.get(STATUS) == Some(Status::Abandoned) {
            return Status::Abandoned;
        }
        match self.due() {
            Some(due) if due.progress == Progress::Failed => Status::Failed,
            Some(_) => self.worker().busy_status(),
            None => Status::Completed,
        }
    }

    pub fn worker(&self) -> Worker {
        let name = self.entry.get(WORKER).unwrap_or_default();
        name.parse().unwrap_or(Worker::Host)
    }

    /// Returns the first step that is not completed.
    pub fn due(&self) -> Option<&PlanItem> {
        self.items
            .iter()
            .find(|item| item.progress != Progress::Completed)
    }

    /// Returns why the run failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        self.due()?.answer["error"].as_str()
    }

    /// Returns how many subtasks failed or were skipped.
    pub fn shortfall(&self) -> usize {
        let action: Action = self.answer_to(Stage::Act).unwrap_or_default();
        action
            .outcomes
            .iter()
            .filter(|outcome| outcome.status != SubtaskStatus::Completed)
            .count()
    }

    pub(super) fn subtasks(&self) -> Vec<String> {
        let breakdown: Breakdown = self.answer_to(Stage::Breakdown).unwrap_or_default();
        breakdown.subtasks
    }

    fn answer_to<T: DeserializeOwned>(&self, stage: Stage) -> Option<T> {
        let item = self.items.iter().find(|item| item.stage == stage)?;
        T::deserialize(&item.answer).ok()
    }

    /// Records the answer to the due step, or to several steps at once: all of them, or none.
    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        call.write_to(call.stores().journal(), |txn| {
            let mut task = Self::find(call, self.entry.id)?;
            let stored = task.entry.clone();
            let due_stage = match task.due() {
                Some(due) if !has_ended(task.status()) => due.stage,
                _ => return Err(already_ended(stored.id, task.status())),
            };
            match answer {
                Answer::Done(value) => {
                    for StageAnswer { stage, value } in split_by_stage(due_stage, value) {
                        task = task.complete_stage(call, txn, stage, value)?;
                    }
                }
                Answer::Failed(why) => {
                    let due = task.require_due(due_stage)?;
                    task = task.with_answer(call, due, Progress::Failed, &json!({"error": why}))?;
                }
            }
            let updated = Entry::clone(&task.entry).with(STATUS, task.status());
            Self::from_entry(call, txn.update(&stored, &updated, false)?)
        })
    }

    /// Checks an answer and ticks its step. The last step also adds an assessment to the journal.
    fn complete_stage(
        &self,
        call: &Call,
        txn: &mut Txn,
        stage: Stage,
        answer: Value,
    ) -> Result<Self> {
        let due = self.require_due(stage)?;
        let answer = stage.validate(answer, &self.subtasks())?;
        let task = self.with_answer(call, due, Progress::Completed, &answer)?;
        if stage == Stage::Synthesize {
            txn.add(task.assessment(read_answer(stage.name(), answer)?))?;
        }
        Ok(task)
    }

    /// Returns the item of `stage`, and fails unless that is the step that is due.
    fn require_due(&self, stage: Stage) -> Result<&PlanItem> {
        let next = match self.due() {
            Some(due) if due.stage == stage => return Ok(due),
            Some(due) => due.stage.key(),
            None => "none",
        };
        let why = format!("it is not due: the next step is `{next}`");
        Err(misses_schema(stage.name(), &why))
    }

    /// Returns a copy of the task with the answer in its plan. Nothing is written yet.
    fn with_answer(
        &self,
        call: &Call,
        item: &PlanItem,
        progress: Progress,
        answer: &Value,
    ) -> Result<Self> {
        check_length(item.stage.name(), &answer.to_string())?;
        let old_plan = self.entry.get(PLAN).unwrap_or_default();
        let new_plan = plan::record(&old_plan, item, progress, answer)?;
        let entry = Entry::clone(&self.entry).with(PLAN, new_plan);
        Self::from_entry(call, Arc::new(entry))
    }

    /// Returns a journal entry with this task's lessons, so that search brings them to the next.
    fn assessment(&self, synthesis: Synthesis) -> Entry {
        let text = format!("{}: {}", excerpt(&self.entry.text, 200), synthesis.results);
        let task_id = self.entry.get(TASK).unwrap_or_default();
        Entry::new(Kind::Assessment, &text)
            .with(SCORE, synthesis.performance_score.map(Fraction))
            .with(LEARNINGS, synthesis.insights)
            .with(SOURCE, format!("ATLAS task {task_id}"))
    }
}

struct StageAnswer {
    stage: Stage,
    value: Value,
}

/// Splits an answer whose keys all name stages. Any other answer is to the `due` stage alone.
fn split_by_stage(due: Stage, answer: &Value) -> Vec<StageAnswer> {
    let mut answers = Vec::new();
    for &stage in Stage::ALL {
        if let Some(value) = answer.get(stage.key()).cloned() {
            answers.push(StageAnswer { stage, value });
        }
    }
    let key_count = answer.as_object().map_or(0, JsonObject::len);
    if key_count > 0 && answers.len() == key_count {
        return answers;
    }
    vec![StageAnswer {
        stage: due,
        value: answer.clone(),
    }]
}
