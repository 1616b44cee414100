//! What is known about a tool without running it.

use super::toolset::Toolset;

/// What a call does, usually to the store. Annotations and `--read-only` both follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Each call adds something.
    Adds,
    /// A repeat adds nothing more.
    AddsOnce,
    /// It replaces or removes something, and a repeat does nothing more.
    Replaces,
    /// It hands work to another program, which may do anything.
    Delegates,
}

#[derive(Clone, Copy, Debug)]
pub struct ToolInfo {
    pub name: &'static str,
    pub toolsets: &'static [Toolset],
    pub effect: Effect,
    /// Tells a model when to use this tool and not its neighbour.
    pub description: &'static str,
    /// Whether it takes a `cursor`.
    pub is_paged: bool,
    /// Whether it reaches anything outside agi-mcp and its files.
    pub is_open_world: bool,
    /// Whether it takes a `workingDirectory`.
    pub uses_project: bool,
    /// Whether an instance's tool lists and hooks apply to it.
    pub is_confinable: bool,
}

impl ToolInfo {
    /// Describes a tool that works on a project, replies in one piece, and is confinable.
    pub const fn new(
        name: &'static str,
        toolsets: &'static [Toolset],
        effect: Effect,
        description: &'static str,
    ) -> Self {
        Self {
            name,
            toolsets,
            effect,
            description,
            is_paged: false,
            is_open_world: matches!(effect, Effect::Delegates),
            uses_project: true,
            is_confinable: true,
        }
    }

    pub const fn open_world(self) -> Self {
        Self {
            is_open_world: true,
            ..self
        }
    }

    pub const fn without_project(self) -> Self {
        Self {
            uses_project: false,
            ..self
        }
    }

    pub const fn open_to_every_instance(self) -> Self {
        Self {
            is_confinable: false,
            ..self
        }
    }

    pub const fn paged(self) -> Self {
        Self {
            is_paged: true,
            ..self
        }
    }
}
