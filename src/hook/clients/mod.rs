//! One adapter for each client, from its events to ours and back.
//!
//! All clients run the same command, whose text Codex ties its approval to. So the event itself
//! has to tell which client it is from.

mod adapter;
mod arguments;
mod claude;
mod codex;
mod cursor;
mod gemini;
mod opencode;
mod vscode;

use self::adapter::Adapter;
use super::event::{ClientEvent, HookReply, Moment, StartCause};
use super::payload::Payload;
use crate::model::Client;

/// The first that recognizes an event has it. Claude Code is last, as the others borrow its names.
const ADAPTERS: [(Client, &dyn Adapter); 6] = [
    (Client::OpenCode, &opencode::OpenCode),
    (Client::Cursor, &cursor::Cursor),
    (Client::Gemini, &gemini::Gemini),
    (Client::Codex, &codex::Codex),
    (Client::VsCode, &vscode::VsCode),
    (Client::Claude, &claude::Claude),
];

/// Returns `None` for an event that means nothing to us. Without an event, it is a start.
pub fn event_of(payload: &Payload) -> Option<ClientEvent> {
    let Some((client, adapter)) = ADAPTERS
        .into_iter()
        .find(|(_, adapter)| adapter.recognizes(payload))
    else {
        return Some(of_script(payload));
    };
    let name = adapter.event_name(payload)?;
    let moment = adapter.moment(name, payload)?;
    Some(ClientEvent {
        client: Some(client),
        name: name.into(),
        takes_context: moment != Moment::Compaction && adapter.takes_context(&moment, payload),
        moment,
        session: adapter.session(payload).map(String::from),
        subagent: payload.text(&["agent_id"]).map(String::from),
        folders: adapter.folders(payload),
        cwd: adapter.cwd(payload),
        may_read_top_level: adapter.may_read_top_level(payload),
        digest: payload.digest(),
    })
}

fn of_script(payload: &Payload) -> ClientEvent {
    let prompt = payload.text(&["prompt"]);
    ClientEvent {
        client: None,
        name: String::new(),
        moment: prompt.map_or(Moment::Start(StartCause::New), |prompt| {
            Moment::Prompt(prompt.into())
        }),
        session: None,
        subagent: None,
        folders: cursor::Cursor.folders(payload),
        cwd: None,
        takes_context: true,
        may_read_top_level: false,
        digest: String::new(),
    }
}

/// Returns what goes to stdout.
pub fn render(event: &ClientEvent, reply: &HookReply) -> String {
    let found = ADAPTERS
        .into_iter()
        .find(|(client, _)| Some(*client) == event.client);
    let mut answer = match (found, reply) {
        (Some((_, adapter)), HookReply::Context(text)) => adapter.context(&event.name, text),
        (Some((_, adapter)), HookReply::Refusal(text)) => adapter.refusal(&event.name, text),
        (None, HookReply::Context(text) | HookReply::Refusal(text)) => {
            return text.trim_end().into();
        }
    };
    if event.may_read_top_level
        && let Some(nested) = answer["hookSpecificOutput"].as_object().cloned()
    {
        for (key, value) in nested.into_iter().filter(|(key, _)| key != "hookEventName") {
            answer[key] = value;
        }
    }
    answer.to_string()
}
