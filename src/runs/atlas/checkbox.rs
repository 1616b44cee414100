//! One line of a plan's checklist, such as `- [x] Learn (completed 2026-03-01T10:00:00Z)`.

use super::stages::Stage;
use crate::model::Time;

pub struct Checkbox<'a> {
    pub stage: Stage,
    pub is_ticked: bool,
    /// Whether it is spelled as this program writes it.
    pub is_canonical: bool,
    /// The text in brackets after the stage's name.
    pub remark: &'a str,
}

impl<'a> Checkbox<'a> {
    /// Accepts what people make of the line too: other bullets, numbers, emphasis, any case.
    pub fn parse(line: &'a str) -> Option<Self> {
        let after_bullet = line
            .strip_prefix(' ')
            .unwrap_or(line)
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(['-', '*', '+', '.', ')'])?;
        let (tick, label) = after_bullet
            .trim_start()
            .strip_prefix('[')?
            .split_once(']')?;
        let (name, after_name) = label.split_once('(').unwrap_or((label, ""));
        Some(Self {
            stage: stage_named(name)?,
            is_ticked: !tick.trim().is_empty(),
            is_canonical: line.starts_with(['-', '*', '+']) && name.parse::<Stage>().is_ok(),
            remark: after_name.split(')').next().unwrap_or_default(),
        })
    }

    /// Returns the time that follows the remark's first word.
    pub fn time(&self) -> Option<Time> {
        let (_, time) = self.remark.split_once(' ')?;
        Time::parse(time)
    }
}

fn stage_named(name: &str) -> Option<Stage> {
    let name = name.trim_matches(|c: char| c.is_whitespace() || "*_:".contains(c));
    Stage::ALL.iter().copied().find(|stage| {
        stage.name().eq_ignore_ascii_case(name) || stage.key().eq_ignore_ascii_case(name)
    })
}
