//! One subagent at work: its turns so far, in `local/instances/<id>/`, beside its own journal.

use std::fmt::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Definition;
use super::hooks::{self, Event};
use crate::memory::required_text;
use crate::model::{Diagnostic, Error, Id, Result, Status, Time, excerpt};
use crate::runs::step::{check_length, misses_schema, read_answer, recall_lines, schema_of};
use crate::runs::{Answer, Step, Worker, ended_already, has_ended};
use crate::store::{INSTANCES, Txn};
use crate::workspace::Call;

/// How many subagents may stand one within another.
pub const MAX_DEPTH: usize = 3;
/// Earlier turns are retold in this much; the newest get the room.
const RETOLD_CHARS: usize = 12_000;

/// It names its definition and does not hold it: a repo could commit this file, and so it must
/// not be able to grant a tool or a hook.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Instance {
    pub id: Id,
    pub subagent: String,
    pub worker: Worker,
    /// The instances that it was started within, outermost first.
    pub ancestors: Vec<Id>,
    pub context: Option<Value>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Turn {
    pub started: Time,
    pub task: String,
    pub result: Option<Report>,
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The subagent's final report
    #[schemars(length(min = 1))]
    pub content: String,
    #[serde(flatten)]
    more: Map<String, Value>,
}

impl Turn {
    fn new(name: &str, task: &str) -> Result<Self> {
        let task = required_text(name, task)?;
        check_length(name, &task)?;
        Ok(Self {
            started: Time::now(),
            task,
            result: None,
            error: None,
        })
    }
}

impl Instance {
    pub const STEP: &str = "subagent";

    pub fn path(id: Id) -> String {
        format!("{INSTANCES}/{id}/run.json")
    }

    /// Any instance, whoever asks.
    pub(super) fn read(call: &Call, id: Id) -> Result<Self> {
        let document = call.store().read(&Self::path(id))?.ok_or_else(|| {
            Error::not_found(format!(
                "No subagent instance has the id {id}. execute_subagent starts one."
            ))
        })?;
        let read = Self::deserialize(Value::from(document.json()?)).map_err(|cause| {
            Diagnostic::new(
                1,
                format!("this is no record of a run: {cause}"),
                "Delete its folder",
            )
            .in_file(&document.file.display_path)
        });
        Ok(Self { id, ..read? })
    }

    /// An instance reaches itself and those that it started, but no other.
    pub fn find(call: &Call, id: Id) -> Result<Self> {
        let instance = Self::read(call, id)?;
        match call.instance_id() {
            Some(caller) if caller != id && !instance.ancestors.contains(&caller) => Err(
                Error::denied(format!("Instance {id} is not this instance's.")),
            ),
            _ => Ok(instance),
        }
    }

    /// The definitions that bind it: its ancestors', and last its own.
    pub fn definitions(&self, call: &Call) -> Result<Vec<Arc<Definition>>> {
        let chain = self.ancestors.iter().chain([&self.id]);
        chain
            .map(|id| super::runnable(call, &Self::read(call, *id)?.subagent))
            .collect()
    }

    /// Fails if a PreToolUse hook objects to one of a spawned agent's own tools.
    pub fn ask_hooks(&self, call: &Call, tool: &str, input: &Value) -> Result<()> {
        let event = Event::PreToolUse { tool, input };
        self.definitions(call)?
            .iter()
            .try_for_each(|it| hooks::fire(call, it, self.id, &event))
    }

    pub fn start(
        call: &Call,
        definition: &Definition,
        task: &str,
        context: Option<Value>,
    ) -> Result<Self> {
        let parent = call
            .instance_id()
            .map(|id| Self::read(call, id))
            .transpose()?;
        let ancestors: Vec<Id> = parent
            .into_iter()
            .flat_map(|it| it.ancestors.into_iter().chain([it.id]))
            .collect();
        if ancestors.len() >= MAX_DEPTH {
            return Err(Error::limit(format!(
                "Subagents nest at most {MAX_DEPTH} deep. Do this task yourself."
            )));
        }
        context
            .iter()
            .try_for_each(|context| check_length("context", &context.to_string()))?;
        let (id, worker, turns) = (
            call.store().unused_id(),
            Worker::configured(call)?,
            vec![Turn::new("task", task)?],
        );
        let instance = Self {
            id,
            subagent: definition.name.clone(),
            worker,
            ancestors,
            context,
            turns,
        };
        hooks::fire(call, definition, id, &Event::SubagentStart { task })?;
        call.write(|txn| instance.save(txn))?;
        Ok(instance)
    }

    /// Goes on with `more`. Without it, a turn that failed is tried again, and any other is left as it is.
    pub fn resume(&self, call: &Call, more: Option<&str>) -> Result<Self> {
        let definition = super::runnable(call, &self.subagent)?;
        let turn = match (
            more.filter(|more| !more.trim().is_empty()),
            self.turns.last(),
        ) {
            (Some(_), _) if self.status() == Status::Running => {
                return Err(Error::invalid(
                    "This instance is still running. Call again without additional_context to wait for it.",
                ));
            }
            (Some(more), _) => Turn::new("additional_context", more)?,
            (None, Some(last)) if self.status() == Status::Failed => Turn::new("task", &last.task)?,
            (None, _) => return Ok(self.clone()),
        };
        if has_ended(self.status()) {
            hooks::fire(
                call,
                &definition,
                self.id,
                &Event::SubagentStart { task: &turn.task },
            )?;
        }
        self.change(call, |instance| {
            if has_ended(instance.status()) {
                instance.worker = Worker::configured(call)?;
            }
            instance.turns.push(turn.clone());
            Ok(())
        })
    }

    pub fn status(&self) -> Status {
        match self.turns.last() {
            Some(Turn {
                result: Some(_), ..
            }) => Status::Completed,
            Some(Turn { error: None, .. }) => self.worker.busy_status(),
            _ => Status::Failed,
        }
    }

    pub fn next_step(&self, call: &Call) -> Result<Step> {
        let definition = super::runnable(call, &self.subagent)?;
        Ok(Step {
            name: Self::STEP,
            instructions: format!("{}\n\n{}", definition.prompt, self.assignment(call)?),
            schema: schema_of::<Report>(),
        })
    }

    /// All that the subagent is told, beside its definition's prompt.
    pub fn assignment(&self, call: &Call) -> Result<String> {
        let mut text = match self.worker {
            Worker::Host => format!(
                "Pass instance_id \"{}\" with each call to an agi-mcp tool: it gives you a journal of your own.\n",
                self.id
            ),
            Worker::Acp => "Nobody can answer questions. Your last message is your report, and all that your caller sees.\n".into(),
        };
        let answered = self
            .turns
            .iter()
            .rposition(|turn| turn.result.is_some() || turn.error.is_some());
        let (earlier, open) = self.turns.split_at(answered.map_or(0, |last| last + 1));
        let mut room = RETOLD_CHARS;
        let mut retold: Vec<String> = (earlier.iter().rev())
            .map_while(|turn| {
                let outcome = turn
                    .result
                    .as_ref()
                    .map(|it| format!("You reported: {}", it.content));
                let outcome = outcome
                    .or_else(|| turn.error.as_ref().map(|why| format!("It failed: {why}")))
                    .unwrap_or_default();
                let told = format!(
                    "You were asked: {}\n{}\n",
                    excerpt(&turn.task, 2_000),
                    excerpt(&outcome, 6_000)
                );
                room = room.checked_sub(told.chars().count())?;
                Some(told)
            })
            .collect();
        retold.reverse();
        let task = open
            .iter()
            .map(|turn| &*turn.task)
            .collect::<Vec<_>>()
            .join("\n\n");
        for (heading, part) in [
            ("Your earlier work", retold.join("\n")),
            (
                "Context",
                self.context
                    .as_ref()
                    .map(Value::to_string)
                    .unwrap_or_default(),
            ),
            (
                "What the project's memory holds",
                recall_lines(call, &task, 5, self.id)?,
            ),
            ("Your task", task),
        ] {
            if !part.is_empty() {
                let _ = write!(text, "\n## {heading}\n{}\n", part.trim_end());
            }
        }
        Ok(text)
    }

    pub fn submit(&self, call: &Call, answer: &Answer) -> Result<Self> {
        if has_ended(self.status()) {
            return Err(ended_already(self.id, self.status()));
        }
        let (result, error) = match answer {
            Answer::Done(Value::String(content)) => (
                Some(Report {
                    content: content.clone(),
                    more: Map::new(),
                }),
                None,
            ),
            Answer::Done(value) => (
                Some(read_answer::<Report>(Self::STEP, value.clone())?),
                None,
            ),
            Answer::Failed(why) => (None, Some(excerpt(why, 4_000))),
        };
        if let Some(report) = &result {
            if report.content.trim().is_empty() {
                return Err(misses_schema(Self::STEP, "content is blank"));
            }
            check_length("The report", &json!(report).to_string())?;
            let definition = super::runnable(call, &self.subagent)?;
            hooks::fire(
                call,
                &definition,
                self.id,
                &Event::SubagentStop {
                    report: &report.content,
                },
            )?;
        }
        self.change(call, |instance| {
            let status = instance.status();
            let turn = instance.turns.last_mut().filter(|_| !has_ended(status));
            let turn = turn.ok_or_else(|| ended_already(self.id, status))?;
            (turn.result, turn.error) = (result.clone(), error.clone());
            Ok(())
        })
    }

    fn change(&self, call: &Call, change: impl Fn(&mut Self) -> Result<()>) -> Result<Self> {
        call.write(|txn| {
            let mut instance = Self::read(call, self.id)?;
            change(&mut instance)?;
            instance.save(txn).map(|()| instance)
        })
    }

    fn save(&self, txn: &mut Txn) -> Result<()> {
        let record = json!(self).as_object().cloned().unwrap_or_default();
        txn.set_json(&Self::path(self.id), &record)
    }
}
