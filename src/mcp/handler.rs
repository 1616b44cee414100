//! Answers MCP requests by calling the layers below.
//!
//! A legacy client begins with `initialize`, and its subscriptions belong to its connection. A
//! current one names the protocol's version in each request, and subscribes with `listen`.

use std::sync::{Arc, Once};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams,
    InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, SubscribeRequestParams, SubscriptionFilter, Tool,
    ToolAnnotations, UnsubscribeRequestParams,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use tokio::sync::OnceCell;

use super::control::RequestControl;
use super::malformed::RefusedCall;
use super::notices::{send_legacy_notices, send_notices};
use super::prompt_changes::watch_prompts;
use super::prompts::Prompts;
use super::runtime::blocking;
use super::shutdown::Shutdown;
use super::subscriptions::Subscriptions;
use super::{client, cursor, resources};
use crate::model::{Client, excerpt};
use crate::tools::{self, Caller, Effect, RegisteredTool, ServerOptions, ToolOutcome, Toolset};

type McpContext = RequestContext<RoleServer>;
type McpResult<T> = Result<T, ErrorData>;

pub struct Handler {
    options: Arc<ServerOptions>,
    shutdown: Shutdown,
    prompts: Arc<Prompts>,
    legacy_subscriptions: OnceCell<Arc<Subscriptions>>,
    /// Starts telling a legacy client of changes to the prompts.
    legacy_prompt_watch: Once,
}

impl Handler {
    pub fn new(options: Arc<ServerOptions>, shutdown: Shutdown) -> Self {
        Self {
            prompts: Arc::new(Prompts::new(options.clone())),
            options,
            shutdown,
            legacy_subscriptions: OnceCell::new(),
            legacy_prompt_watch: Once::new(),
        }
    }

    /// Returns a legacy client's subscriptions. The first use starts them.
    async fn legacy_subscriptions(&self, context: &McpContext) -> McpResult<Arc<Subscriptions>> {
        let start = async || {
            let (subscriptions, notices) = Subscriptions::start(self.options.clone()).await?;
            tokio::spawn(send_legacy_notices(context.peer.clone(), notices));
            Ok(subscriptions)
        };
        self.legacy_subscriptions
            .get_or_try_init(start)
            .await
            .cloned()
    }

    fn start_legacy_prompt_watch(&self, peer: Peer<RoleServer>) {
        let notify = move || {
            let peer = peer.clone();
            async move { peer.notify_prompt_list_changed().await.is_ok() }
        };
        self.legacy_prompt_watch.call_once(|| {
            tokio::spawn(watch_prompts(self.prompts.clone(), notify));
        });
    }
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
        context: McpContext,
    ) -> McpResult<InitializeResult> {
        context.peer.set_peer_info(request.clone());
        let result = self.negotiate_initialize(&request)?;
        let client = client::identify(&request.client_info);
        Ok(result.with_instructions(client::greet(&self.options, client)))
    }

    async fn discover(&self, context: McpContext) -> McpResult<DiscoverResult> {
        let instructions = client::greet(&self.options, client_of(&context));
        let info = self.get_info().with_instructions(instructions);
        let versions = self.supported_protocol_versions().into_owned();
        Ok(DiscoverResult::from_server_info(versions, info))
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _: McpContext,
    ) -> McpResult<ListToolsResult> {
        cursor::refuse_any(request)?;
        let tools = self.options.tools().map(describe_tool).collect();
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: McpContext,
    ) -> McpResult<CallToolResponse> {
        if RegisteredTool::named(&request.name).is_none() {
            let message = format!("There is no tool `{}`", excerpt(&request.name, 60));
            return Err(ErrorData::invalid_params(message, None));
        }
        let client = client_of(&context);
        if let Some(refusal) = RefusedCall::find_in(&context.extensions) {
            return Ok(tool_response(refusal.outcome(), client));
        }
        // The turn goes with the work, which a cancellation does not break off halfway.
        let caller = Caller {
            options: self.options.clone(),
            control: Arc::new(RequestControl::new(&context, self.shutdown.clone())),
        };
        let call = move || {
            let arguments = request.arguments.unwrap_or_default();
            let outcome = tools::dispatch(&caller, &request.name, arguments);
            caller.control.release_turn();
            tool_response(outcome, client)
        };
        blocking(call).await
    }

    async fn list_prompts(
        &self,
        request: Option<PaginatedRequestParams>,
        context: McpContext,
    ) -> McpResult<ListPromptsResult> {
        cursor::refuse_any(request)?;
        let prompts = self.prompts.clone();
        let listed = blocking(move || prompts.list()).await?;
        if is_legacy(&context) {
            self.start_legacy_prompt_watch(context.peer.clone());
        }
        Ok(ListPromptsResult::with_all_items(listed))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: McpContext,
    ) -> McpResult<GetPromptResponse> {
        let prompts = self.prompts.clone();
        let prompt = blocking(move || prompts.get(&request)).await??;
        Ok(prompt.into())
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        context: McpContext,
    ) -> McpResult<ListResourcesResult> {
        let first_path = cursor::start_of(request)?;
        if is_legacy(&context)
            && let Ok(subscriptions) = self.legacy_subscriptions(&context).await
        {
            blocking(move || subscriptions.follow_list()).await?;
        }
        let options = self.options.clone();
        blocking(move || resources::list(&options, first_path)).await
    }

    async fn list_resource_templates(
        &self,
        request: Option<PaginatedRequestParams>,
        _: McpContext,
    ) -> McpResult<ListResourceTemplatesResult> {
        cursor::refuse_any(request)?;
        Ok(ListResourceTemplatesResult::default())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _holds_the_turn: McpContext,
    ) -> McpResult<ReadResourceResponse> {
        let options = self.options.clone();
        let resource = blocking(move || resources::read(&options, &request.uri)).await??;
        Ok(resource.into())
    }

    #[allow(deprecated, reason = "legacy clients subscribe this way")]
    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: McpContext,
    ) -> McpResult<()> {
        let subscriptions = self.legacy_subscriptions(&context).await?;
        blocking(move || subscriptions.follow(&request.uri)).await?
    }

    #[allow(deprecated, reason = "legacy clients subscribe this way")]
    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: McpContext) -> McpResult<()> {
        if let Some(subscriptions) = self.legacy_subscriptions.get() {
            subscriptions.unfollow(&request.uri);
        }
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = requested.clone();
        accepted.tools_list_changed = None;
        if accepted.prompts_list_changed == Some(true) {
            // Recorded before the acknowledgement, so that no change after it goes unreported.
            self.prompts.baseline();
        }
        if let Some(uris) = &mut accepted.resource_subscriptions {
            uris.retain(|uri| resources::path_of(uri).is_ok());
        }
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> McpResult<()> {
        // rmcp then ends the stream with a result.
        tokio::select! {
            outcome = send_notices(&self.options, &self.prompts, &context) => outcome,
            () = self.shutdown.begun() => Ok(()),
        }
    }
}

fn is_legacy(context: &McpContext) -> bool {
    context.meta.protocol_version().is_none()
}

fn client_of(context: &McpContext) -> Option<Client> {
    client::identify(&context.client_info()?)
}

fn describe_tool(tool: &RegisteredTool) -> Tool {
    let info = &tool.info;
    // A hint that says nothing about a tool is left out, as each costs the model context.
    let writes = ToolAnnotations::new().read_only(false);
    let hints = match info.effect {
        Effect::Reads => ToolAnnotations::new().read_only(true),
        Effect::Adds => writes.destructive(false),
        Effect::AddsOnce => writes.destructive(false).idempotent(true),
        Effect::Replaces => writes.destructive(true).idempotent(true),
        Effect::Delegates => writes.destructive(true),
    };
    let mut described = Tool::new(info.name, info.description, tool.schema().clone())
        .with_annotations(hints.open_world(info.is_open_world));
    // Of other tools, Claude Code shows the model only the names until it searches for them.
    if info.toolsets.contains(&Toolset::Core) {
        let meta = described.meta.get_or_insert_default();
        meta.insert("anthropic/alwaysLoad".into(), true.into());
    }
    described
}

fn tool_response(outcome: ToolOutcome, client: Option<Client>) -> CallToolResponse {
    let mut result = if outcome.is_error {
        CallToolResult::structured_error(outcome.body)
    } else {
        CallToolResult::structured(outcome.body)
    };
    // Its model prints a whole result from a script, and would read the reply twice.
    if client == Some(Client::Codex) {
        result.structured_content = None;
    }
    result.into()
}
