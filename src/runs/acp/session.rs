//! One conversation with one agent process.

use std::path::PathBuf;
use std::process::Command;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    EnvVariable, Implementation, InitializeRequest, McpServer, McpServerStdio, NewSessionRequest,
    NewSessionResponse, PromptRequest, SessionConfigKind, SessionConfigOptionCategory as Category,
    SessionConfigSelectOptions, SessionId, SetSessionConfigOptionRequest, SetSessionModeRequest,
    StopReason, SystemPrompt,
};

use super::link::Link;
use super::permissions::Policy;
use super::pipes::Pipes;
use super::{DEPTH, SERVER, configured, depth, failure, mode_of};
use crate::model::{Error, Id, Result};
use crate::runs::subagents::{Instance, Origin, PermissionMode, find};
use crate::workspace::{Call, user_folder};

pub struct Assignment<'a> {
    /// The subagent that the agent is to be. Without one it has the user's `worker.permissionMode`,
    /// within the limits of the instance that the call was made in.
    pub subagent: Option<&'a Instance>,
    /// The flags of `serve` that limit this server, and so the agent's too.
    pub server_flags: &'a [String],
}

/// Dropping it ends the agent and all that the agent started.
pub struct Session<'a> {
    link: Link<'a>,
    id: SessionId,
    /// The subagent's prompt, while it has yet to reach an agent that takes no system prompt.
    preamble: Option<String>,
}

impl<'a> Session<'a> {
    pub fn start(call: &'a Call, assignment: &Assignment) -> Result<Self> {
        let agent = configured(call)?
            .ok_or_else(|| failure("The user's config.json names no acp worker any more."))?;
        let instance = match assignment.subagent {
            Some(instance) => Some(instance.clone()),
            None => call
                .instance_id()
                .map(|id| Instance::find(call, id))
                .transpose()?,
        };
        let definitions = instance
            .as_ref()
            .map_or(Ok(Vec::new()), |it| it.definitions(call))?;
        let own = assignment.subagent.and(definitions.last().cloned());
        let users_mode = mode_of(agent)?;
        let modes = definitions.iter().map(|it| match find(call, &it.name) {
            Ok(found) if found.defined.origin == Origin::BuiltIn => users_mode,
            _ => it.permission_mode,
        });
        let modes = modes.chain(own.is_none().then_some(users_mode)).collect();
        let server = this_server(call, instance.as_ref().map(|it| it.id), assignment)?;
        let policy = Policy {
            instance,
            definitions,
            modes,
        };
        let mode = policy.agent_mode();

        let pipes = spawn(call, &agent.command)?;
        let mut link = Link::new(call, pipes, policy, agent.time_limit());
        let identity = Implementation::new(SERVER, env!("CARGO_PKG_VERSION"));
        let hello =
            link.request(&InitializeRequest::new(ProtocolVersion::V1).client_info(identity))?;
        if hello.protocol_version != ProtocolVersion::V1 {
            let version = hello.protocol_version;
            return Err(link.fail(&format!(
                "The agent speaks ACP {version}, and agi-mcp speaks 1."
            )));
        }
        let mut preamble = own
            .as_ref()
            .map(|it| it.prompt.clone())
            .filter(|it| !it.is_empty());
        let takes_prompt = hello
            .agent_capabilities
            .session_capabilities
            .system_prompt
            .is_some();
        let system_prompt = preamble
            .take_if(|_| takes_prompt)
            .map(|prompt| SystemPrompt::new(vec![prompt.into()]));
        let request = NewSessionRequest::new(call.root()).mcp_servers(vec![server]);
        let opened = link.request(&request.system_prompt(system_prompt))?;
        link.session = Some(opened.session_id.clone());

        let mut session = Self {
            link,
            id: opened.session_id.clone(),
            preamble,
        };
        if let Some(model) = own
            .as_ref()
            .map(|it| &it.model)
            .filter(|it| *it != "inherit")
            && !session.choose(&opened, &Category::Model, model)?
        {
            call.warn(format!(
                "The agent did not take the model `{model}`, and used its own."
            ));
        }
        session.set_mode(&opened, mode)?;
        Ok(session)
    }

    /// The agent's final message.
    pub fn ask(&mut self, prompt: &str) -> Result<String> {
        let preamble = self
            .preamble
            .take()
            .map(|it| it + "\n\n")
            .unwrap_or_default();
        let prompt = PromptRequest::new(self.id.clone(), vec![(preamble + prompt).into()]);
        let stop = self.link.request(&prompt)?.stop_reason;
        let message = std::mem::take(&mut self.link.transcript).message;
        let cause = match stop {
            StopReason::EndTurn => return Ok(message.trim().into()),
            StopReason::Refusal => "The agent refused the task.",
            StopReason::MaxTokens => "The agent ran out of tokens.",
            StopReason::MaxTurnRequests => "The agent reached its limit of requests for one turn.",
            _ => "The agent stopped before it had finished.",
        };
        Err(self.link.fail(cause))
    }

    /// Ends the agent, and gives the error for that.
    pub(super) fn fail(&mut self, cause: &str) -> Error {
        self.link.fail(cause)
    }

    /// Sets a config option, and says whether it now has the `wanted` value.
    fn choose(
        &mut self,
        opened: &NewSessionResponse,
        what: &Category,
        wanted: &str,
    ) -> Result<bool> {
        let mut options = opened.config_options.iter().flatten();
        let Some(option) = options.find(|it| it.category.as_ref() == Some(what)) else {
            return Ok(false);
        };
        let SessionConfigKind::Select(select) = &option.kind else {
            return Ok(false);
        };
        let values: Vec<_> = match &select.options {
            SessionConfigSelectOptions::Ungrouped(values) => values.iter().collect(),
            SessionConfigSelectOptions::Grouped(groups) => {
                groups.iter().flat_map(|group| &group.options).collect()
            }
            _ => Vec::new(),
        };
        let exact = values.iter().find(|it| is_same_name(&it.value.0, wanted));
        // A family such as `haiku` is a word of a model's id or name.
        let of_family = values
            .iter()
            .filter(|_| *what == Category::Model)
            .find(|it| {
                let words =
                    [&*it.value.0, &it.name].map(|it| it.split(|it: char| !it.is_alphanumeric()));
                words
                    .into_iter()
                    .flatten()
                    .any(|word| word.eq_ignore_ascii_case(wanted))
            });
        let Some(chosen) = exact.or(of_family).map(|it| it.value.clone()) else {
            return Ok(false);
        };
        if chosen == select.current_value {
            return Ok(true);
        }
        let request =
            SetSessionConfigOptionRequest::new(self.id.clone(), option.id.clone(), chosen);
        Ok(self.link.attempt(&request)?.is_ok())
    }

    fn set_mode(&mut self, opened: &NewSessionResponse, mode: PermissionMode) -> Result<()> {
        let mut offered = opened.modes.iter().flat_map(|modes| &modes.available_modes);
        let is_set = self.choose(opened, &Category::Mode, mode.name())?
            || match offered.find(|it| is_same_name(&it.id.0, mode.name())) {
                Some(it) => {
                    let request = SetSessionModeRequest::new(self.id.clone(), it.id.clone());
                    self.link.attempt(&request)?.is_ok()
                }
                None => false,
            };
        if !is_set {
            self.link.call.warn(format!(
                "The agent did not take the mode `{mode}`. The limits hold only where it asks for permission."
            ));
        }
        Ok(())
    }
}

fn is_same_name(offered: &str, wanted: &str) -> bool {
    let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    plain(offered) == plain(wanted)
}

fn spawn(call: &Call, command: &[String]) -> Result<Pipes> {
    let program = command.first().map_or("", String::as_str);
    let mut process = Command::new(program);
    process
        .args(command.iter().skip(1))
        .current_dir(call.root());
    process.env(DEPTH, (depth() + 1).to_string());
    Pipes::spawn(&mut process).map_err(|cause| {
        failure(format!(
            "The agent `{program}` could not be started: {cause}. Install it, or correct \
             worker.command in the user's config.json."
        ))
    })
}

/// An agent may start it with a bare environment, so all that it needs is spelled out.
fn this_server(call: &Call, instance: Option<Id>, assignment: &Assignment) -> Result<McpServer> {
    let program = std::env::current_exe().map_err(Error::internal)?;
    // Linux says so of a program that has been upgraded while it runs.
    let successor = program
        .to_str()
        .and_then(|it| it.strip_suffix(" (deleted)"))
        .map(PathBuf::from);
    let mut args = vec![
        "serve".into(),
        "--root".into(),
        call.root().display().to_string(),
    ];
    args.extend(
        instance
            .into_iter()
            .flat_map(|id| ["--instance".into(), id.to_string()]),
    );
    args.extend_from_slice(assignment.server_flags);
    let mut env = vec![EnvVariable::new(DEPTH, (depth() + 1).to_string())];
    env.extend(user_folder().map(|it| EnvVariable::new("AGI_MCP_HOME", it.display().to_string())));
    for name in ["AGI_MCP_WATCH", "AGENTAPI_BASE_URL"] {
        env.extend(
            std::env::var(name)
                .ok()
                .map(|value| EnvVariable::new(name, value)),
        );
    }
    let server = McpServerStdio::new(SERVER, successor.unwrap_or(program));
    Ok(McpServer::Stdio(server.args(args).env(env)))
}
