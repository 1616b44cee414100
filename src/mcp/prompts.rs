//! `review-memory`, and each subagent that may run, as prompts. Nothing is read or watched until a client asks.

use std::sync::{Arc, Mutex};

use rmcp::ErrorData;
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role,
};

use crate::model::{excerpt, locked};
use crate::review;
use crate::runs::subagents::{self, all_runnable, runnable_anywhere};
use crate::store::Store;
use crate::tools::ServerOptions;

const REVIEW: &str = "review-memory";
const REVIEW_DESCRIPTION: &str = "Work through what is stale, disputed or repeated in memory";
/// All that an idle server offers. Gemini CLI reports a server with nothing at all as broken.
const START: &str = "start-memory";
const START_DESCRIPTION: &str = "Give this project a memory";
const START_TEXT: &str = "Run `agi-mcp init` in this project. Then tell me what it wrote, and that \
                          the memory tools will be there once I restart this client.";
const TASK_ARGUMENT: &str = "task";
const MAX_DESCRIPTION_CHARS: usize = 300;

pub struct Prompts {
    options: Arc<ServerOptions>,
    /// What the client was last given.
    listed: Mutex<Option<Vec<Prompt>>>,
}

impl Prompts {
    pub fn new(options: Arc<ServerOptions>) -> Self {
        Self {
            options,
            listed: Mutex::default(),
        }
    }

    pub fn options(&self) -> &ServerOptions {
        &self.options
    }

    pub fn user_store(&self) -> Option<&Store> {
        self.options.workspaces.user_store().map(Arc::as_ref)
    }

    /// Returns the prompts as the files have them now. With no project, those that need none.
    pub fn current(&self) -> Vec<Prompt> {
        if self.options.is_idle() {
            return vec![Prompt::new(START, Some(START_DESCRIPTION), None)];
        }
        let call = self.options.open_call();
        let definitions = match &call {
            Ok(call) => all_runnable(call),
            Err(_) => runnable_anywhere(self.user_store()),
        };
        let mut prompts: Vec<Prompt> = definitions
            .iter()
            .map(|definition| prompt_for(&definition.name, &definition.description))
            .collect();
        // A subagent of that name keeps it.
        if call.is_ok() && self.offers_review() && prompts.iter().all(|one| one.name != REVIEW) {
            prompts.push(Prompt::new(REVIEW, Some(REVIEW_DESCRIPTION), None));
        }
        prompts
    }

    /// It shows memory, and asks for changes, so it goes with the tool that makes them.
    fn offers_review(&self) -> bool {
        self.options
            .tools()
            .any(|tool| tool.info.name == "update_memory")
    }

    fn review(&self) -> crate::model::Result<GetPromptResult> {
        let text = review::instructions(&review::review(&self.options.open_call()?)?);
        let result = GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]);
        Ok(result.with_description(REVIEW_DESCRIPTION))
    }

    /// Returns the current prompts, and records that the client has them.
    pub fn list(&self) -> Vec<Prompt> {
        let prompts = self.current();
        *locked(&self.listed) = Some(prompts.clone());
        prompts
    }

    /// Returns the list that changes are measured against: the last one that the client was
    /// given, or else the current one, which is then recorded.
    pub fn baseline(&self) -> Vec<Prompt> {
        let listed = locked(&self.listed).clone();
        listed.unwrap_or_else(|| self.list())
    }

    /// Returns the review, or a subagent's prompt followed by the task if the request has one.
    pub fn get(&self, request: &GetPromptRequestParams) -> Result<GetPromptResult, ErrorData> {
        if self.options.is_idle() && request.name == START {
            let message = PromptMessage::new_text(Role::User, START_TEXT);
            return Ok(GetPromptResult::new(vec![message]));
        }
        let found = match self.options.open_call() {
            Ok(call) => subagents::runnable(&call, &request.name),
            Err(no_project) => runnable_anywhere(self.user_store())
                .into_iter()
                .find(|definition| definition.name == request.name)
                .ok_or(no_project),
        };
        if found.is_err() && request.name == REVIEW && self.offers_review() {
            return self
                .review()
                .map_err(|error| ErrorData::invalid_params(error.message, None));
        }
        let definition = found.map_err(|error| ErrorData::invalid_params(error.message, None))?;
        let text = match task_of(request) {
            Some(task) => format!("{}\n\n## Your task\n{task}", definition.prompt),
            None => definition.prompt.clone(),
        };
        let result = GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]);
        Ok(result.with_description(excerpt(&definition.description, MAX_DESCRIPTION_CHARS)))
    }
}

fn prompt_for(name: &str, description: &str) -> Prompt {
    let task = PromptArgument::new(TASK_ARGUMENT)
        .with_description("What it is to do")
        .with_required(false);
    let description = excerpt(description, MAX_DESCRIPTION_CHARS);
    Prompt::new(name, Some(description), Some(vec![task]))
}

/// Returns the request's task, unless it is blank.
fn task_of(request: &GetPromptRequestParams) -> Option<&str> {
    let arguments = request.arguments.as_ref()?;
    let task = arguments.get(TASK_ARGUMENT)?.as_str()?.trim();
    if task.is_empty() { None } else { Some(task) }
}
