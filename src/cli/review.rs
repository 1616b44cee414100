//! `agi-mcp review`

use std::process::ExitCode;

use serde::Serialize;

use super::globals::Globals;
use super::output;
use super::style::{FAINT, HEADING, ID, PLAIN, paint};
use super::tool::report_failure;
use crate::model::{Result, without_hidden};
use crate::review::{Problem, ReviewItem, review, rewrite_moved_anchors};
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// Rewrite the anchors whose code has only moved, and list the rest
    #[arg(long)]
    fix: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReviewReport {
    success: bool,
    items: Vec<ReviewItem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<ReviewItem>>,
}

impl ReviewArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        match globals.in_project(|call| self.report(call)) {
            Ok(report) if self.json => output::print_json(&report),
            Ok(report) => report.print(),
            Err(error) => report_failure(error, self.json),
        }
    }

    fn report(&self, call: &Call) -> Result<ReviewReport> {
        let fixed = self.fix.then(|| rewrite_moved_anchors(call)).transpose()?;
        Ok(ReviewReport {
            success: true,
            items: review(call)?,
            fixed,
        })
    }
}

impl ReviewReport {
    fn print(&self) -> Result<ExitCode> {
        let is_moved = |item: &&ReviewItem| matches!(item.problem, Problem::Moved { .. });
        let (moved, others): (Vec<_>, Vec<_>) = self.items.iter().partition(is_moved);
        let mut paragraphs = Vec::new();
        paragraphs.extend(moves("Rewritten", self.fixed.iter().flatten()));
        paragraphs.extend(others.into_iter().map(paragraph));
        paragraphs.extend(moves(
            "Moved. `agi-mcp review --fix` rewrites these.",
            moved,
        ));
        if !paragraphs.is_empty() {
            output::print_painted(&paragraphs.join("\n\n"))?;
        }
        match self.items.len() {
            0 => output::note("Nothing needs a review."),
            count => output::note(format!(
                "To review: {count}. `agi-mcp call TOOL JSON` calls a tool, and the MCP prompt \
                 review-memory hands this list to an agent."
            )),
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A folder's rename moves many anchors, so each takes one line.
fn moves<'a>(heading: &str, items: impl IntoIterator<Item = &'a ReviewItem>) -> Option<String> {
    let mut lines = vec![paint(HEADING, heading)];
    for item in items {
        for entry in &item.entries {
            for (line, _) in item.problem.details() {
                lines.push(format!("{}  {}", paint(ID, entry.id), paint(PLAIN, line)));
            }
        }
    }
    (lines.len() > 1).then(|| lines.join("\n  "))
}

fn paragraph(item: &ReviewItem) -> String {
    let mut lines = vec![paint(HEADING, item.problem.title())];
    for entry in &item.entries {
        let place = paint(FAINT, format!("{}:{}", entry.file, entry.line));
        lines.push(format!("{}  {place}", paint(ID, entry.id)));
        lines.extend(indented(&entry.text, "    "));
    }
    for (line, excerpt) in item.problem.details() {
        lines.push(paint(PLAIN, line));
        if let Some(excerpt) = excerpt {
            lines.extend(indented(&excerpt.code, "  | "));
        }
    }
    lines.push(paint(FAINT, &item.fix));
    lines.join("\n  ")
}

fn indented(text: &str, margin: &str) -> Vec<String> {
    let text = without_hidden(text);
    text.lines().map(|line| format!("{margin}{line}")).collect()
}
