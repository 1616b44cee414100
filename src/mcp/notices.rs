//! Sends a client the notices that it subscribed to.

use std::sync::Arc;

use rmcp::model::{ResourceUpdatedNotificationParam, SubscriptionFilter};
use rmcp::service::SubscriptionContext;
use rmcp::{ErrorData, Peer, RoleServer};
use tokio::sync::mpsc::UnboundedReceiver;

use super::prompt_changes::watch_prompts;
use super::prompts::Prompts;
use super::runtime::blocking;
use super::subscriptions::{Notice, Subscriptions};
use crate::tools::ServerOptions;

/// Sends the notices that a `listen` request asked for, until it is cancelled.
pub async fn send_notices(
    options: &Arc<ServerOptions>,
    prompts: &Arc<Prompts>,
    context: &SubscriptionContext,
) -> Result<(), ErrorData> {
    if context.accepted().prompts_list_changed != Some(true) {
        return send_resource_notices(options, context).await;
    }
    let notify = || async { context.sink().notify_prompt_list_changed().await.is_ok() };
    // With no project the resources' branch fails and is ignored, as there are still prompts.
    tokio::select! {
        () = watch_prompts(prompts.clone(), notify) => Ok(()),
        Ok(()) = send_resource_notices(options, context) => Ok(()),
        () = context.cancelled() => Ok(()),
    }
}

async fn send_resource_notices(
    options: &Arc<ServerOptions>,
    context: &SubscriptionContext,
) -> Result<(), ErrorData> {
    let (subscriptions, mut notices) = Subscriptions::start(options.clone()).await?;
    let follow = {
        let subscriptions = subscriptions.clone();
        let filter = context.accepted().clone();
        move || follow_accepted(&subscriptions, filter)
    };
    blocking(follow).await??;
    let sink = context.sink();
    loop {
        let notice = tokio::select! {
            notice = notices.recv() => notice,
            () = context.cancelled() => None,
        };
        let _ = match notice {
            Some(Notice::ResourceUpdated { uri }) => sink.notify_resource_updated(uri).await,
            Some(Notice::ResourceListChanged) => sink.notify_resource_list_changed().await,
            None => return Ok(()),
        };
    }
}

pub async fn send_legacy_notices(peer: Peer<RoleServer>, mut notices: UnboundedReceiver<Notice>) {
    while let Some(notice) = notices.recv().await {
        let _ = match notice {
            Notice::ResourceUpdated { uri } => {
                let params = ResourceUpdatedNotificationParam::new(uri);
                peer.notify_resource_updated(params).await
            }
            Notice::ResourceListChanged => peer.notify_resource_list_changed().await,
        };
    }
}

/// Follows the resources that were accepted for a `listen` request.
fn follow_accepted(
    subscriptions: &Subscriptions,
    filter: SubscriptionFilter,
) -> Result<(), ErrorData> {
    if filter.resources_list_changed == Some(true) {
        subscriptions.follow_list();
    }
    for uri in filter.resource_subscriptions.unwrap_or_default() {
        subscriptions.follow_acknowledged(&uri)?;
    }
    Ok(())
}
