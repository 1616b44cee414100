//! Each subagent that may run, as a prompt. Nothing is read or watched until a client asks.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role,
};
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::blocking;
use crate::config::approvals;
use crate::model::{excerpt, locked};
use crate::runs::subagents::{self, Origin, all_runnable, defined_in, runnable_anywhere};
use crate::store::{Listener, Store, WatchEvent};
use crate::tools::ServerOptions;

const TASK: &str = "task";
/// How often to look at what no watcher tells of, while there is any such thing.
const UNHINTED_LOOK: Duration = Duration::from_secs(2);
/// An editor's save is several events.
const SETTLE: Duration = Duration::from_millis(30);

pub struct Prompts {
    options: Arc<ServerOptions>,
    /// What the client was last given.
    listed: Mutex<Option<Vec<Prompt>>>,
}

impl Prompts {
    pub fn new(options: Arc<ServerOptions>) -> Arc<Self> {
        Arc::new(Self {
            options,
            listed: Mutex::default(),
        })
    }

    fn user_store(&self) -> Option<&Store> {
        self.options.workspaces.user_store().map(Arc::as_ref)
    }

    fn current(&self) -> Vec<Prompt> {
        let task = PromptArgument::new(TASK)
            .with_description("What it is to do")
            .with_required(false);
        let all = match self.options.open_call() {
            Ok(call) => all_runnable(&call),
            Err(_) => runnable_anywhere(self.user_store()),
        };
        let described = all.iter().map(|it| {
            Prompt::new(
                &it.name,
                Some(excerpt(&it.description, 300)),
                Some(vec![task.clone()]),
            )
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
        let found = match self.options.open_call() {
            Ok(call) => subagents::runnable(&call, &request.name),
            Err(error) => runnable_anywhere(self.user_store())
                .into_iter()
                .find(|it| it.name == request.name)
                .ok_or(error),
        };
        let definition = found.map_err(|error| ErrorData::invalid_params(error.message, None))?;
        let task = request
            .arguments
            .as_ref()
            .and_then(|it| it.get(TASK))
            .and_then(Value::as_str);
        let text = match task.map(str::trim).filter(|task| !task.is_empty()) {
            Some(task) => format!("{}\n\n## Your task\n{task}", definition.prompt),
            None => definition.prompt.clone(),
        };
        let result = GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]);
        Ok(result.with_description(excerpt(&definition.description, 300)))
    }

    /// Calls `tell` at each change of the list, until it answers that nobody hears.
    pub async fn follow<Told: Future<Output = bool>>(self: Arc<Self>, tell: impl Fn() -> Told) {
        let (hinted, unwatched) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
        let (soon, later) = (hinted.clone(), unwatched.clone());
        let listener: Arc<Listener> = Arc::new(move |change| match change {
            WatchEvent::File(path)
                if !path.starts_with(subagents::FOLDER) && path != approvals::FILE => {}
            WatchEvent::Poll => later.notify_one(),
            _ => soon.notify_one(),
        });
        let user = self.options.workspaces.user_store().cloned();
        let (prompts, listening, users) = (self.clone(), listener.clone(), user.clone());
        let start = move || {
            let call = prompts
                .options
                .open_call()
                .ok()
                .map(|call| call.store().clone());
            users
                .iter()
                .chain(&call)
                .for_each(|store| store.listen(&listening));
            prompts.known()
        };
        let Ok(mut known) = blocking(start).await else {
            return;
        };
        loop {
            let missing = user.as_deref().filter(|user| !user.exists());
            let prompts = self.clone();
            let look = move || (prompts.current(), prompts.rest_on_scripts());
            let Ok((now, rest_on_scripts)) = blocking(look).await else {
                return;
            };
            if std::mem::replace(&mut known, now) != known && !tell().await {
                return;
            }
            if rest_on_scripts {
                unwatched.notify_one();
            }
            let is_due = async {
                unwatched.notified().await;
                sleep(UNHINTED_LOOK).await;
            };
            tokio::select! {
                () = hinted.notified() => {}
                () = is_due => {}
                Some(()) = creation_of(missing) => {}
            }
            sleep(SETTLE).await;
        }
    }

    /// A project's hook is approved with its scripts, which lie outside the store.
    fn rest_on_scripts(&self) -> bool {
        self.options.open_call().is_ok_and(|call| {
            let layer = defined_in(call.store(), Origin::Project);
            layer
                .iter()
                .flat_map(|it| &it.definition)
                .any(|it| !it.hooks.is_empty())
        })
    }
}

/// The user's folder is watched only once it is there. Until then it costs a `stat` now and then.
async fn creation_of(missing: Option<&Store>) -> Option<()> {
    while !missing?.exists() {
        sleep(UNHINTED_LOOK).await;
    }
    Some(())
}
