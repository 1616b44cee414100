//! One subagent at work: its turns so far, in `local/instances/<id>/`, beside its own journal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::definition::Definition;
use super::hooks::{self, SubagentEvent};
use super::lookup::runnable;
use super::turn::{InstanceTurn, Report, recap};
use crate::model::{Diagnostic, Error, Id, Result, Status, excerpt};
use crate::runs::recall::recall_lines;
use crate::runs::status::{already_ended, has_ended};
use crate::runs::step::{Answer, Step, check_length, schema_of};
use crate::runs::worker::{MAX_DEPTH, Worker};
use crate::store::{INSTANCES, Txn};
use crate::workspace::Call;

const MEMORIES_PER_TURN: usize = 5;

/// It names its definition and does not hold it: a repo could commit this file, and so the file
/// must not be able to grant a tool or a hook.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Instance {
    pub id: Id,
    pub subagent: String,
    pub worker: Worker,
    /// The instances that it was started within, outermost first.
    pub ancestors: Vec<Id>,
    pub context: Option<Value>,
    pub turns: Vec<InstanceTurn>,
}

impl Instance {
    /// The name of an instance's only step.
    pub const STEP: &str = "subagent";

    /// Returns the path of an instance's record within the store.
    pub fn path(id: Id) -> String {
        format!("{INSTANCES}/{id}/run.json")
    }

    /// Reads any instance, whoever asks.
    fn read(call: &Call, id: Id) -> Result<Self> {
        let Some(document) = call.store().read(&Self::path(id))? else {
            return Err(Error::not_found(format!(
                "No subagent instance has the id {id}. execute_subagent starts one."
            )));
        };
        let record = Self::deserialize(Value::from(document.json()?)).map_err(|cause| {
            let message = format!("this is no record of a run: {cause}");
            Diagnostic::new(1, message, "Delete its folder").in_file(&document.file.display_path)
        })?;
        Ok(Self { id, ..record })
    }

    /// Reads an instance that the caller may reach. An instance reaches only itself and its
    /// descendants.
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        let instance = Self::read(call, id)?;
        if let Some(caller) = call.instance_id()
            && caller != id
            && !instance.ancestors.contains(&caller)
        {
            return Err(Error::denied(format!(
                "Instance {id} is not this instance's."
            )));
        }
        Ok(instance)
    }

    /// Returns the ids of its ancestors, and last its own.
    fn lineage(&self) -> Vec<Id> {
        let mut ids = self.ancestors.clone();
        ids.push(self.id);
        ids
    }

    /// Returns the definitions that bind it: its ancestors', and last its own.
    pub fn definitions(&self, call: &Call) -> Result<Vec<Arc<Definition>>> {
        let mut definitions = Vec::new();
        for id in self.lineage() {
            let instance = Self::read(call, id)?;
            definitions.push(runnable(call, &instance.subagent)?);
        }
        Ok(definitions)
    }

    /// Fails if a PreToolUse hook objects to one of a spawned agent's own tools.
    pub fn run_pre_tool_hooks(&self, call: &Call, tool: &str, input: &Value) -> Result<()> {
        let event = SubagentEvent::PreToolUse { tool, input };
        for definition in self.definitions(call)? {
            hooks::fire(call, &definition, self.id, &event)?;
        }
        Ok(())
    }

    pub fn start(
        call: &Call,
        definition: &Definition,
        task: &str,
        context: Option<Value>,
    ) -> Result<Self> {
        let ancestors = match call.instance_id() {
            Some(parent_id) => Self::read(call, parent_id)?.lineage(),
            None => Vec::new(),
        };
        if ancestors.len() >= MAX_DEPTH {
            return Err(Error::limit(format!(
                "Subagents nest at most {MAX_DEPTH} deep. Do this task yourself."
            )));
        }
        if let Some(context) = &context {
            check_length("context", &context.to_string())?;
        }
        let instance = Self {
            id: call.store().unused_id(),
            subagent: definition.name.clone(),
            worker: Worker::configured(call)?,
            ancestors,
            context,
            turns: vec![InstanceTurn::new("task", task)?],
        };
        hooks::fire(
            call,
            definition,
            instance.id,
            &SubagentEvent::Start { task },
        )?;
        call.write(|txn| instance.save(txn))?;
        Ok(instance)
    }

    /// Adds a turn for `next_task`. Without one, a turn that failed is tried again, and any other
    /// is left as it is.
    pub fn resume(&self, call: &Call, next_task: Option<&str>) -> Result<Self> {
        let definition = runnable(call, &self.subagent)?;
        let Some(turn) = self.next_turn(next_task)? else {
            return Ok(self.clone());
        };
        if has_ended(self.status()) {
            let event = SubagentEvent::Start { task: &turn.task };
            hooks::fire(call, &definition, self.id, &event)?;
        }
        self.update(call, |instance| {
            if has_ended(instance.status()) {
                instance.worker = Worker::configured(call)?;
            }
            instance.turns.push(turn.clone());
            Ok(())
        })
    }

    fn next_turn(&self, next_task: Option<&str>) -> Result<Option<InstanceTurn>> {
        if let Some(task) = next_task
            && !task.trim().is_empty()
        {
            if self.status() == Status::Running {
                return Err(Error::invalid(
                    "This instance is still running. \
                     Call again without additional_context to wait for it.",
                ));
            }
            return InstanceTurn::new("additional_context", task).map(Some);
        }
        if self.status() == Status::Failed
            && let Some(failed) = self.turns.last()
        {
            return InstanceTurn::new("task", &failed.task).map(Some);
        }
        Ok(None)
    }

    pub fn status(&self) -> Status {
        match self.turns.last() {
            Some(turn) if turn.result.is_some() => Status::Completed,
            Some(turn) if turn.error.is_none() => self.worker.busy_status(),
            _ => Status::Failed,
        }
    }

    pub fn next_step(&self, call: &Call) -> Result<Step> {
        let definition = runnable(call, &self.subagent)?;
        Ok(Step {
            name: Self::STEP,
            instructions: format!("{}\n\n{}", definition.prompt, self.turn_prompt(call)?),
            schema: schema_of::<Report>(),
        })
    }

    /// Returns all that the subagent is told for its open turns, besides its definition's prompt.
    pub fn turn_prompt(&self, call: &Call) -> Result<String> {
        let last_answered = self.turns.iter().rposition(InstanceTurn::is_answered);
        let first_open = last_answered.map_or(0, |index| index + 1);
        let (earlier_turns, open_turns) = self.turns.split_at(first_open);
        let open_tasks: Vec<&str> = open_turns.iter().map(|turn| turn.task.as_str()).collect();
        let task = open_tasks.join("\n\n");
        let memories = recall_lines(call, &task, MEMORIES_PER_TURN, self.id)?;

        let mut prompt = match self.worker {
            Worker::Host => format!(
                "Pass instance_id \"{}\" with each call to an agi-mcp tool: \
                 it gives you a journal of your own.\n",
                self.id
            ),
            Worker::Acp => String::from(
                "Nobody can answer questions. \
                 Your last message is your report, and all that your caller sees.\n",
            ),
        };
        push_section(&mut prompt, "Your earlier work", &recap(earlier_turns));
        if let Some(context) = &self.context {
            push_section(&mut prompt, "Context", &context.to_string());
        }
        push_section(&mut prompt, "What the project's memory holds", &memories);
        push_section(&mut prompt, "Your task", &task);
        Ok(prompt)
    }

    /// Ends the last turn with a report or a failure. A SubagentStop hook may refuse a report.
    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        if has_ended(self.status()) {
            return Err(already_ended(self.id, self.status()));
        }
        match answer {
            Answer::Done(value) => {
                let report = Report::from_answer(Self::STEP, value)?;
                let definition = runnable(call, &self.subagent)?;
                let event = SubagentEvent::Stop {
                    report: &report.content,
                };
                hooks::fire(call, &definition, self.id, &event)?;
                self.end_turn(call, |turn| turn.result = Some(report.clone()))
            }
            Answer::Failed(why) => {
                self.end_turn(call, |turn| turn.error = Some(excerpt(why, 4_000)))
            }
        }
    }

    /// Changes the last turn, unless another process has ended it meanwhile.
    fn end_turn(&self, call: &Call, set_outcome: impl Fn(&mut InstanceTurn)) -> Result<Self> {
        self.update(call, |instance| {
            let status = instance.status();
            match instance.turns.last_mut() {
                Some(turn) if !has_ended(status) => set_outcome(turn),
                _ => return Err(already_ended(self.id, status)),
            }
            Ok(())
        })
    }

    /// Reads the record again under the store's lock, changes it and saves it.
    fn update(&self, call: &Call, change: impl Fn(&mut Self) -> Result<()>) -> Result<Self> {
        call.write(|txn| {
            let mut instance = Self::read(call, self.id)?;
            change(&mut instance)?;
            instance.save(txn)?;
            Ok(instance)
        })
    }

    fn save(&self, txn: &mut Txn) -> Result<()> {
        let record = json!(self).as_object().cloned().unwrap_or_default();
        txn.set_json(&Self::path(self.id), &record)
    }
}

/// Appends a Markdown section, unless its body is empty.
fn push_section(text: &mut String, heading: &str, body: &str) {
    if !body.is_empty() {
        *text += &format!("\n## {heading}\n{}\n", body.trim_end());
    }
}
