//! Each subagent that may run, as a prompt. Nothing is read or watched until a client asks.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role,
};
use serde_json::Value;
use tokio::sync::Notify;

use super::blocking;
use crate::config::approvals;
use crate::model::excerpt;
use crate::runs::subagents::{self, all_runnable};
use crate::store::{Change, Listener, Store, locked, user_folder};
use crate::tools::Offer;

const TASK: &str = "task";
/// No watcher tells of a hook's script, or of a user's folder that is not there yet.
const UNHINTED_LOOK: Duration = Duration::from_secs(2);
/// An editor's save is several events.
const SETTLE: Duration = Duration::from_millis(30);

pub struct Prompts {
    offer: Arc<Offer>,
    /// What the client was last given.
    listed: Mutex<Option<Vec<Prompt>>>,
}

impl Prompts {
    pub fn new(offer: Arc<Offer>) -> Arc<Self> {
        Arc::new(Self { offer, listed: Mutex::default() })
    }

    fn current(&self) -> Vec<Prompt> {
        let task =
            PromptArgument::new(TASK).with_description("What it is to do").with_required(false);
        let all = all_runnable(self.offer.project().ok().as_ref());
        let described = all.iter().map(|it| {
            Prompt::new(&it.name, Some(excerpt(&it.description, 300)), Some(vec![task.clone()]))
        });
        described.collect()
    }

    pub fn list(&self) -> Vec<Prompt> {
        let prompts = self.current();
        *locked(&self.listed) = Some(prompts.clone());
        prompts
    }

    /// The list that changes are told against.
    pub fn known(&self) -> Vec<Prompt> {
        let listed = locked(&self.listed).clone();
        listed.unwrap_or_else(|| self.list())
    }

    pub fn get(&self, request: &GetPromptRequestParams) -> Result<GetPromptResult, ErrorData> {
        let found = match self.offer.project() {
            Ok(project) => subagents::runnable(&project, &request.name),
            Err(error) => {
                all_runnable(None).into_iter().find(|it| it.name == request.name).ok_or(error)
            }
        };
        let definition = found.map_err(|error| ErrorData::invalid_params(error.message, None))?;
        let task = request.arguments.as_ref().and_then(|it| it.get(TASK)).and_then(Value::as_str);
        let text = match task.map(str::trim).filter(|task| !task.is_empty()) {
            Some(task) => format!("{}\n\n## Your task\n{task}", definition.prompt),
            None => definition.prompt.clone(),
        };
        let result = GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]);
        Ok(result.with_description(excerpt(&definition.description, 300)))
    }

    /// Calls `tell` at each change of the list, until it answers that nobody hears.
    pub async fn follow<Told: Future<Output = bool>>(self: Arc<Self>, tell: impl Fn() -> Told) {
        let hint = Arc::new(Notify::new());
        let hinter = hint.clone();
        let listener: Arc<Listener> = Arc::new(move |change| match change {
            Change::File(path)
                if !path.starts_with(subagents::FOLDER) && path != approvals::FILE => {}
            Change::Poll => {}
            _ => hinter.notify_one(),
        });
        let (prompts, listening) = (self.clone(), listener.clone());
        let start = move || {
            let user = user_folder().map(|folder| Store::of_user(&folder));
            let project = prompts.offer.project().ok().map(|project| project.store);
            user.iter().chain(&project).for_each(|store| store.listen(&listening));
            prompts.known()
        };
        let Ok(mut known) = blocking(start).await else { return };
        loop {
            let prompts = self.clone();
            let Ok(now) = blocking(move || prompts.current()).await else { return };
            if std::mem::replace(&mut known, now) != known && !tell().await {
                return;
            }
            let _ = tokio::time::timeout(UNHINTED_LOOK, hint.notified()).await;
            tokio::time::sleep(SETTLE).await;
        }
    }
}
