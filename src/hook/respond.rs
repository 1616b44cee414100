//! What is said at each moment of a conversation.

use super::event::{ClientEvent, HookReply, Moment, StartCause};
use super::response::HookResponse;
use crate::activity::{ActivityRecord, Session, SessionFile};
use crate::briefing::{BriefingRequest, briefing_within_bytes};
use crate::catalog::{Catalog, Floor};
use crate::guards::GuardState;
use crate::model::{Result, Time, cut_short};
use crate::triggers::Reason;
use crate::unasked::{
    self, Candidate, Conversation, Findings, GuardHit, Mention, Nudge, Refusal, ToolCall,
    is_standing_correction,
};
use crate::workspace::Call;

/// Claude Code takes 10,000 characters, and Codex about 2,500 tokens, which is as many bytes.
const MAX_BYTES: usize = 9_500;
/// Of the entries that were held back, the log names so many.
const MAX_LOGGED: usize = 10;
const MAX_ID_CHARS: usize = 100;

pub fn respond(call: &Call, event: &ClientEvent) -> Result<HookResponse> {
    let catalog = match event.moment {
        Moment::BeforeTool(_) | Moment::AfterTool(..) => Catalog::in_a_hurry(call),
        _ => Catalog::of(call),
    };
    // This takes the longest. It comes before the lock, so that hooks run side by side.
    let folder = call
        .root()
        .join(event.cwd.as_deref().unwrap_or(call.root()));
    let findings = match &event.moment {
        Moment::BeforeTool(tool_call) => {
            Findings::of(&catalog, tool_call, None, &folder, event.client)?
        }
        Moment::AfterTool(tool_call, result) => {
            Findings::of(&catalog, tool_call, Some(result), &folder, event.client)?
        }
        _ => Findings::default(),
    };
    let guards = match event.moment {
        Moment::BeforeTool(_) => unasked::guards_at(call, &catalog, &findings.step)?,
        _ => Vec::new(),
    };
    let private_folder = call.workspace().private_folder();
    let (session_file, session) = match (&private_folder, &event.session) {
        (Some(folder), Some(id)) => SessionFile::lock(folder, id).ok().unzip(),
        _ => (None, None),
    };
    let short = |id: &String| cut_short(id, MAX_ID_CHARS, "");
    let mut responder = Responder {
        call,
        catalog,
        event,
        session: session.unwrap_or_default(),
        parts: Vec::new(),
        record: ActivityRecord {
            time: Some(Time::now()),
            client: event.client,
            session: event.session.as_ref().map(short),
            subagent: event.subagent.as_ref().map(short),
            event: event.moment.name().into(),
            ..ActivityRecord::default()
        },
    };
    let reply = responder.reply(findings, guards, session_file.is_some())?;
    let Responder {
        session, record, ..
    } = responder;
    Ok(HookResponse {
        reply,
        session,
        session_file,
        record,
        private_folder,
    })
}

struct Responder<'a> {
    call: &'a Call,
    catalog: Catalog<'a>,
    event: &'a ClientEvent,
    session: Session,
    /// The texts of the answer, in order.
    parts: Vec<String>,
    record: ActivityRecord,
}

impl Responder<'_> {
    fn conversation(&mut self) -> &mut Conversation {
        self.session.conversation(self.event.subagent.as_deref())
    }

    /// `can_count` says whether the next event will know of this one. Without that, a guard that
    /// is to stop a call once would stop it for good.
    fn reply(
        &mut self,
        mut findings: Findings,
        guards: Vec<GuardHit>,
        can_count: bool,
    ) -> Result<Option<HookReply>> {
        let conversation = self.session.conversation(self.event.subagent.as_deref());
        let (stopping, advising): (Vec<_>, Vec<_>) =
            guards.into_iter().partition(|hit| match hit.state {
                GuardState::Always => true,
                GuardState::Advice => false,
                _ => can_count && !conversation.was_stopped_by(hit.candidate.view.id),
            });
        if !stopping.is_empty() {
            let refusal = Refusal::of(stopping, conversation);
            self.record.refused = refusal.reasons.mentions();
            return Ok(Some(HookReply::Refusal(refusal.text())));
        }
        let advice: Vec<Candidate> = advising.into_iter().map(|hit| hit.candidate).collect();
        if !self.event.takes_context {
            // After the call, its lines are no longer new.
            conversation.hold(advice.iter().map(Candidate::mention));
        }
        findings.candidates.splice(0..0, advice);
        self.answer(findings)?;
        self.parts.retain(|part| !part.is_empty());
        Ok((!self.parts.is_empty()).then(|| HookReply::Context(self.parts.join("\n"))))
    }

    fn answer(&mut self, findings: Findings) -> Result<()> {
        let moment = &self.event.moment;
        let is_echo = self.session.is_echo(&self.event.digest);
        let had_just_started = self.session.has_just_started;
        self.session.has_just_started = matches!(moment, Moment::Start(_));
        match moment {
            Moment::AfterTool(..) => self.at_tool(findings),
            // A second hook has nothing to add to these.
            Moment::Start(_) | Moment::Prompt(_) | Moment::BeforeTool(ToolCall::Subagent(_))
                if is_echo =>
            {
                Ok(())
            }
            Moment::Start(cause) => self.at_start(*cause),
            Moment::Prompt(prompt) => self.at_prompt(prompt),
            Moment::SubagentStart => self.at_subagent_start(),
            Moment::BeforeTool(ToolCall::Subagent(task)) => self.before_subagent(task),
            Moment::BeforeTool(_) => self.at_tool(findings),
            // One compaction may be told of both before and after the start that follows it.
            Moment::Compaction if had_just_started && self.event.name == "PostCompact" => Ok(()),
            Moment::Compaction => {
                self.conversation().forget_context();
                Ok(())
            }
        }
    }

    fn at_start(&mut self, cause: StartCause) -> Result<()> {
        match cause {
            StartCause::New => *self.conversation() = Conversation::default(),
            StartCause::Compacted => self.conversation().forget_context(),
            StartCause::Resumed => {}
        }
        self.brief(None)
    }

    fn at_prompt(&mut self, prompt: &str) -> Result<()> {
        self.session.expect_no_subagent();
        let nudge = is_standing_correction(prompt).then_some(Nudge::Corrected);
        let conversation = self.session.conversation(self.event.subagent.as_deref());
        let floor = if conversation.has_had_prompt {
            Floor::Later
        } else {
            Floor::FirstPrompt
        };
        conversation.has_had_prompt = true;
        let needs_briefing = !conversation.is_briefed() && self.event.takes_context;
        // With no session, every prompt is a first one, and gets only what fits it.
        if needs_briefing && self.event.session.is_none() {
            self.remind(Vec::new(), nudge)?;
            return self.brief(Some(prompt));
        }
        let candidates =
            unasked::for_task(&self.catalog, prompt, conversation.files_in_play(), floor)?;
        self.remind(candidates, nudge)?;
        if needs_briefing {
            self.brief(None)?;
        }
        Ok(())
    }

    fn before_subagent(&mut self, task: &str) -> Result<()> {
        let candidates = unasked::for_task(&self.catalog, task, &[], Floor::FirstPrompt)?;
        self.session.expect_subagent(
            candidates
                .iter()
                .take(MAX_LOGGED)
                .map(Candidate::mention)
                .collect(),
        );
        Ok(())
    }

    fn at_subagent_start(&mut self) -> Result<()> {
        if self.event.subagent.is_some() && self.conversation().is_briefed() {
            return Ok(());
        }
        let mentions = self.session.take_for_subagent();
        self.remind(unasked::recalled(&self.catalog, mentions)?, None)?;
        self.brief(None)
    }

    fn at_tool(&mut self, findings: Findings) -> Result<()> {
        let is_covered = findings
            .candidates
            .iter()
            .any(|candidate| matches!(candidate.why, Reason::Error(_) | Reason::Words));
        let conversation = self.conversation();
        for file in &findings.step.files {
            conversation.record_file(&file.path);
        }
        let mut nudge = None;
        match (findings.step.work_digest(), findings.has_failed) {
            (Some(work), Some(true)) => conversation.record_failure(work, is_covered),
            (Some(work), Some(false)) if conversation.record_success(&work) => {
                nudge = Some(Nudge::Fixed);
            }
            _ => {}
        }
        self.remind(findings.candidates, nudge)
    }

    /// Says the best of the candidates, or holds them for an event that takes context.
    fn remind(&mut self, mut candidates: Vec<Candidate>, nudge: Option<Nudge>) -> Result<()> {
        let conversation = self.session.conversation(self.event.subagent.as_deref());
        if !self.event.takes_context {
            // The event after a tool has the same cues as the one before it.
            if !matches!(self.event.moment, Moment::BeforeTool(_)) {
                conversation.hold(candidates.iter().map(Candidate::mention));
            }
            return Ok(());
        }
        candidates.extend(unasked::recalled(
            &self.catalog,
            conversation.take_waiting(),
        )?);
        let nudge = nudge.filter(|_| self.call.policy().config_or_defaults().nudges);
        let reminder = unasked::select(candidates, conversation, nudge);
        reminder.record_in(conversation);
        self.parts.push(reminder.text());
        let first_few = |mentions: Vec<Mention>| mentions.into_iter().take(MAX_LOGGED).collect();
        self.record.told = reminder.mentions();
        self.record.left_over = first_few(reminder.left_over);
        self.record.repeats = first_few(reminder.repeats);
        self.record.nudge = reminder.nudge;
        Ok(())
    }

    /// Puts the briefing before what is said already, and leaves that out of it.
    fn brief(&mut self, task: Option<&str>) -> Result<()> {
        let request = BriefingRequest {
            task: task.map(String::from),
            files: Vec::new(),
            except: self.record.told.iter().map(|told| told.id).collect(),
            max_chars: self.call.policy().config_or_defaults().briefing_chars,
        };
        let said_bytes: usize = self.parts.iter().map(String::len).sum();
        let briefing = briefing_within_bytes(self.call, request, MAX_BYTES - said_bytes)?;
        self.conversation().record_briefing(&briefing.shown);
        self.parts.insert(0, briefing.text);
        self.record.briefed = briefing.shown;
        Ok(())
    }
}
