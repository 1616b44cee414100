//! MCP requests, of either era, as calls on the layers below.

use std::sync::Arc;

use rmcp::model::*;
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::control::RequestControl;
use super::malformed::Refusal;
use super::prompts::Prompts;
use super::subscriptions::{Notice, Subscriptions};
use super::{blocking, resources};
use crate::model::excerpt;
use crate::tools::{self, Caller, Effect, Outcome, RegisteredTool, ServerOptions};

type Context = RequestContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;

pub struct Handler {
    options: Arc<ServerOptions>,
    /// Those of a legacy client, which belong to its connection.
    subscriptions: tokio::sync::OnceCell<Arc<Subscriptions>>,
    prompts: Arc<Prompts>,
    /// Starts telling a legacy client of changes to the prompts.
    following_prompts: std::sync::Once,
}

impl Handler {
    pub fn new(options: Arc<ServerOptions>) -> Self {
        let (prompts, following_prompts) = (Prompts::new(options.clone()), std::sync::Once::new());
        Self {
            options,
            subscriptions: Default::default(),
            prompts,
            following_prompts,
        }
    }

    async fn legacy_subscriptions(&self, context: &Context) -> Answer<Arc<Subscriptions>> {
        let start = async || {
            let (subscriptions, mut notices) = Subscriptions::start(self.options.clone()).await?;
            let peer = context.peer.clone();
            tokio::spawn(async move {
                while let Some(notice) = notices.recv().await {
                    let _ = match notice {
                        Notice::Updated(uri) => {
                            peer.notify_resource_updated(ResourceUpdatedNotificationParam::new(uri))
                                .await
                        }
                        Notice::ResourceList => peer.notify_resource_list_changed().await,
                    };
                }
            });
            Ok(subscriptions)
        };
        self.subscriptions.get_or_try_init(start).await.cloned()
    }
}

fn is_legacy(context: &Context) -> bool {
    context.meta.protocol_version().is_none()
}

fn described(spec: &RegisteredTool) -> Tool {
    let effect = spec.info.effect;
    // A hint that says nothing about a tool is left out, as each costs the model context.
    let hints = match effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        Effect::Adds => ToolAnnotations::new().read_only(false).destructive(false),
        Effect::AddsOnce => ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(true),
        Effect::Replaces => ToolAnnotations::new()
            .read_only(false)
            .destructive(true)
            .idempotent(true),
        Effect::Delegates => ToolAnnotations::new().read_only(false).destructive(true),
    };
    let hints = hints.open_world(spec.info.is_open_world);
    Tool::new(spec.info.name, spec.info.description, spec.schema().clone()).with_annotations(hints)
}

fn result_of(Outcome { body, is_error }: Outcome) -> CallToolResponse {
    let result = if is_error {
        CallToolResult::structured_error
    } else {
        CallToolResult::structured
    };
    result(body).into()
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_resources()
            .enable_resources_subscribe()
            .enable_resources_list_changed()
            .build();
        let identity = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(capabilities).with_server_info(identity)
    }

    // rmcp asks for `get_info` on its own account too, so only these two read the notepad.
    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Answer<InitializeResult> {
        context.peer.set_peer_info(request.clone());
        Ok(self
            .negotiate_initialize(&request)?
            .with_instructions(tools::instructions(&self.options)))
    }

    async fn discover(&self, _: Context) -> Answer<DiscoverResult> {
        let info = self
            .get_info()
            .with_instructions(tools::instructions(&self.options));
        Ok(DiscoverResult::from_server_info(
            self.supported_protocol_versions().into_owned(),
            info,
        ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(
            self.options.tools().map(described).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        if RegisteredTool::named(&request.name).is_none() {
            let message = format!("There is no tool `{}`", excerpt(&request.name, 60));
            return Err(ErrorData::invalid_params(message, None));
        }
        if let Some(refusal) = Refusal::among(&context.extensions) {
            return Ok(result_of(refusal.outcome()));
        }
        // The turn goes with the work, which carries on if this request is cancelled.
        let caller = Caller {
            options: self.options.clone(),
            control: Arc::new(RequestControl::new(&context)),
        };
        let call = move || {
            let outcome = tools::dispatch(
                &caller,
                &request.name,
                request.arguments.unwrap_or_default(),
            );
            caller.control.release_turn();
            result_of(outcome)
        };
        blocking(call).await
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Answer<ListPromptsResult> {
        let prompts = self.prompts.clone();
        let listed = blocking(move || prompts.list()).await?;
        if is_legacy(&context) {
            let peer = context.peer.clone();
            let tell = move || {
                let peer = peer.clone();
                async move { peer.notify_prompt_list_changed().await.is_ok() }
            };
            self.following_prompts
                .call_once(|| drop(tokio::spawn(self.prompts.clone().follow(tell))));
        }
        Ok(ListPromptsResult::with_all_items(listed))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Answer<GetPromptResponse> {
        let prompts = self.prompts.clone();
        Ok(blocking(move || prompts.get(&request)).await??.into())
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Answer<ListResourcesResult> {
        if is_legacy(&context)
            && let Ok(subscriptions) = self.legacy_subscriptions(&context).await
        {
            blocking(move || subscriptions.follow_list()).await?;
        }
        let options = self.options.clone();
        blocking(move || resources::list(&options, request.and_then(|it| it.cursor))).await
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _turn: Context,
    ) -> Answer<ReadResourceResponse> {
        let options = self.options.clone();
        Ok(blocking(move || resources::read(&options, &request.uri))
            .await??
            .into())
    }

    #[allow(deprecated, reason = "legacy clients subscribe this way")]
    async fn subscribe(&self, request: SubscribeRequestParams, context: Context) -> Answer<()> {
        let subscriptions = self.legacy_subscriptions(&context).await?;
        blocking(move || subscriptions.follow(&request.uri)).await?
    }

    #[allow(deprecated, reason = "legacy clients subscribe this way")]
    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        self.subscriptions
            .get()
            .iter()
            .for_each(|it| it.unfollow(&request.uri));
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = requested.clone();
        accepted.tools_list_changed = None;
        if accepted.prompts_list_changed == Some(true) {
            // Before the acknowledgement, so that no change after it goes untold.
            self.prompts.known();
        }
        for uris in accepted.resource_subscriptions.iter_mut() {
            uris.retain(|uri| resources::path_of(uri).is_ok());
        }
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        if context.accepted().prompts_list_changed != Some(true) {
            return self.tell_of_resources(&context).await;
        }
        let tell = || async { context.sink().notify_prompt_list_changed().await.is_ok() };
        // With no project there are no resources to tell of, but there are prompts.
        tokio::select! {
            () = self.prompts.clone().follow(tell) => Ok(()),
            Ok(()) = self.tell_of_resources(&context) => Ok(()),
            () = context.cancelled() => Ok(()),
        }
    }
}

impl Handler {
    async fn tell_of_resources(&self, context: &SubscriptionContext) -> Answer<()> {
        let (subscriptions, mut notices) = Subscriptions::start(self.options.clone()).await?;
        let (filter, following) = (context.accepted().clone(), subscriptions.clone());
        let follow = move || {
            if filter.resources_list_changed == Some(true) {
                following.follow_list();
            }
            filter
                .resource_subscriptions
                .iter()
                .flatten()
                .try_for_each(|uri| following.follow_since_just_now(uri))
        };
        blocking(follow).await??;
        loop {
            let notice = tokio::select! {
                notice = notices.recv() => notice,
                () = context.cancelled() => None,
            };
            let _ = match notice {
                Some(Notice::Updated(uri)) => context.sink().notify_resource_updated(uri).await,
                Some(Notice::ResourceList) => context.sink().notify_resource_list_changed().await,
                None => return Ok(()),
            };
        }
    }
}
