//! All that one tool event brings, before any conversation is asked what it has had.

use std::path::Path;

use super::candidates::{Candidate, at_cues, for_task};
use super::outcome::{CallOutcome, ToolResult};
use super::tool_call::{ToolCall, ToolStep};
use crate::catalog::{Catalog, Floor};
use crate::model::{Client, Result};
use crate::triggers::Output;

#[derive(Default)]
pub struct Findings {
    pub step: ToolStep,
    /// Those whose triggers fire, and then those that share their words with a failure.
    pub candidates: Vec<Candidate>,
    /// `None` before the call.
    pub has_failed: Option<bool>,
}

impl Findings {
    /// `result` is `None` before the call. Its relative paths start at `folder`. The rule files
    /// that `client` loads itself are left out.
    pub fn of(
        catalog: &Catalog,
        tool_call: &ToolCall,
        result: Option<&ToolResult>,
        folder: &Path,
        client: Option<Client>,
    ) -> Result<Self> {
        let step = ToolStep::of(tool_call, catalog.root(), folder)?;
        let outcome = result.map(|result| CallOutcome::of(&step.commands, result));
        let mut cues = step.cues(catalog.root());
        cues.moves = catalog.moves_near(&cues.paths())?;
        let own_output = outcome.as_ref().map(|outcome| outcome.own_output.trim());
        cues.output = own_output
            .filter(|output| !output.is_empty())
            .map(Output::new);
        let mut candidates = at_cues(catalog, &cues, client)?;
        if let Some(failure) = outcome.as_ref().filter(|outcome| outcome.has_failed) {
            candidates.extend(for_task(catalog, &failure.summary(), &[], Floor::Later)?);
        }
        Ok(Self {
            step,
            candidates,
            has_failed: outcome.map(|outcome| outcome.has_failed),
        })
    }
}
