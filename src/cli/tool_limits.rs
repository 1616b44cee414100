//! The flags that `serve` and `call` share. They count on both sides of the command's name.

use super::globals::Globals;
use crate::model::Id;
use crate::tools::{ServerOptions, Toolset};

#[derive(clap::Args)]
pub struct ToolLimitArgs {
    /// The toolsets to offer, with commas between them, or `all`
    #[arg(long, value_name = "SETS", value_parser = parse_toolsets)]
    tools: Option<Toolsets>,
    /// Leave out every tool that writes
    #[arg(long)]
    pub read_only: bool,
    /// Make every call within this subagent instance
    #[arg(long, value_name = "ID")]
    instance: Option<Id>,
}

/// A type of its own, since clap would take a `Vec` for a flag that may be repeated.
#[derive(Clone)]
pub struct Toolsets(pub Vec<Toolset>);

pub fn parse_toolsets(names: &str) -> Result<Toolsets, String> {
    let mut toolsets = Vec::new();
    for name in names.split(',').map(str::trim) {
        if name == "all" {
            toolsets.extend_from_slice(Toolset::ALL);
        } else {
            // The error ends in the list of valid names.
            toolsets.push(name.parse().map_err(|error| format!("{error}, all"))?);
        }
    }
    Ok(Toolsets(toolsets))
}

impl ToolLimitArgs {
    /// Adds the flags that stood before the command's name.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            tools: self.tools.or(earlier.tools),
            read_only: self.read_only || earlier.read_only,
            instance: self.instance.or(earlier.instance),
        }
    }

    pub fn has_any_flag(&self) -> bool {
        self.read_only || self.limits_tools()
    }

    pub fn limits_tools(&self) -> bool {
        self.tools.is_some() || self.instance.is_some()
    }

    pub fn into_options(self, globals: Globals) -> ServerOptions {
        let toolsets = match self.tools {
            Some(Toolsets(chosen)) => chosen,
            None => Toolset::defaults(),
        };
        ServerOptions {
            toolsets,
            is_read_only: self.read_only,
            instance: self.instance,
            ..ServerOptions::everything(globals.workspaces, globals.root)
        }
    }
}
