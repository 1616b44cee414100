//! One conversation with one agent process.

use std::mem;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    AgentCapabilities, Implementation, InitializeRequest, NewSessionRequest, PromptRequest,
    SessionId, StopReason, SystemPrompt,
};

use super::connection::AgentConnection;
use super::launch::{SERVER_NAME, mcp_server, spawn_agent};
use super::permissions::AgentLimits;
use super::settings;
use crate::model::{Code, Error, Result};
use crate::runs::subagents::{INHERIT_MODEL, Instance};
use crate::runs::worker::{configured_agent, configured_mode};
use crate::workspace::Call;

pub struct Assignment<'a> {
    /// The subagent that the agent is to be. Without one it has the user's `worker.permissionMode`,
    /// within the limits of the instance that the call was made in.
    pub subagent: Option<&'a Instance>,
    /// The flags of `serve` that limit this server, and so the agent's too.
    pub server_flags: &'a [String],
}

/// Dropping it ends the agent and all that the agent started.
pub struct AgentSession<'a> {
    connection: AgentConnection<'a>,
    id: SessionId,
    /// The subagent's prompt, if the agent takes no system prompt. It opens the first message.
    preamble: Option<String>,
}

impl<'a> AgentSession<'a> {
    /// Spawns the user's agent, opens a session in it, and sets the model and the mode.
    pub fn start(call: &'a Call, assignment: &Assignment) -> Result<Self> {
        let Some(agent) = configured_agent(call)? else {
            let message = "The user's config.json names no acp worker any more.";
            return Err(Error::new(Code::Upstream, message));
        };
        let limits = AgentLimits::new(call, assignment.subagent, configured_mode(agent)?)?;
        let own_definition = assignment.subagent.and(limits.definitions.last().cloned());
        let instance_id = limits.instance.as_ref().map(|instance| instance.id);
        let server = mcp_server(call, instance_id, assignment.server_flags)?;
        let mode = limits.agent_mode();

        let pipes = spawn_agent(call, &agent.command)?;
        let mut connection = AgentConnection::new(call, pipes, limits, agent.time_limit());
        let capabilities = initialize(&mut connection)?;

        let mut request = NewSessionRequest::new(call.root()).mcp_servers(vec![server]);
        let mut preamble = None;
        if let Some(definition) = &own_definition
            && !definition.prompt.is_empty()
        {
            let prompt = definition.prompt.clone();
            if capabilities.session_capabilities.system_prompt.is_some() {
                request = request.system_prompt(Some(SystemPrompt::new(vec![prompt.into()])));
            } else {
                preamble = Some(prompt);
            }
        }
        let opened = connection.request(&request)?;
        connection.session_id = Some(opened.session_id.clone());

        if let Some(definition) = &own_definition
            && definition.model != INHERIT_MODEL
        {
            let model = &definition.model;
            let took_model = settings::set_model(&mut connection, &opened, model)?;
            if !took_model {
                call.warn(format!(
                    "The agent did not take the model `{model}`, and used its own."
                ));
            }
        }
        let took_mode = settings::set_mode(&mut connection, &opened, mode)?;
        if !took_mode {
            call.warn(format!(
                "The agent did not take the mode `{mode}`. \
                 The limits hold only where it asks for permission."
            ));
        }

        Ok(Self {
            connection,
            id: opened.session_id,
            preamble,
        })
    }

    /// Sends a prompt, and returns the agent's final message.
    pub fn ask(&mut self, prompt: &str) -> Result<String> {
        let text = match self.preamble.take() {
            Some(preamble) => format!("{preamble}\n\n{prompt}"),
            None => prompt.to_owned(),
        };
        let request = PromptRequest::new(self.id.clone(), vec![text.into()]);
        let response = self.connection.request(&request)?;
        let transcript = mem::take(&mut self.connection.transcript);
        let cause = match response.stop_reason {
            StopReason::EndTurn => return Ok(transcript.message.trim().into()),
            StopReason::Refusal => "The agent refused the task.",
            StopReason::MaxTokens => "The agent ran out of tokens.",
            StopReason::MaxTurnRequests => "The agent reached its limit of requests for one turn.",
            _ => "The agent stopped before it had finished.",
        };
        Err(self.fail(cause))
    }

    /// Ends the agent, and returns the error to report.
    pub(super) fn fail(&mut self, cause: &str) -> Error {
        self.connection.fail(cause)
    }
}

/// Does the handshake. Fails if the agent speaks another version of the protocol.
fn initialize(connection: &mut AgentConnection) -> Result<AgentCapabilities> {
    let client = Implementation::new(SERVER_NAME, env!("CARGO_PKG_VERSION"));
    let request = InitializeRequest::new(ProtocolVersion::V1).client_info(client);
    let response = connection.request(&request)?;
    if response.protocol_version != ProtocolVersion::V1 {
        let version = response.protocol_version;
        return Err(connection.fail(&format!(
            "The agent speaks ACP {version}, and agi-mcp speaks 1."
        )));
    }
    Ok(response.agent_capabilities)
}
