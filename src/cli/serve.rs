//! `agi-mcp serve`

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::mcp;
use crate::model::{Id, Result};
use crate::tools::{ServerOptions, Toolset};

#[derive(clap::Args)]
pub struct ServeArgs {
    /// The toolsets to offer, with commas between them, or `all`
    #[arg(long, value_name = "SETS", value_parser = parse_toolsets)]
    tools: Option<Toolsets>,
    /// Leave out every tool that writes
    #[arg(long)]
    read_only: bool,
    /// Make every call within this subagent instance
    #[arg(long, value_name = "ID")]
    instance: Option<Id>,
    /// Serve over HTTP, on a port or an address [default: 127.0.0.1:8000]
    ///
    /// An address that is not loopback needs a bearer token in AGI_MCP_TOKEN.
    #[arg(long, value_name = "ADDR", value_parser = mcp::parse_address)]
    #[arg(num_args = 0..=1, default_missing_value = mcp::DEFAULT_ADDRESS)]
    pub http: Option<SocketAddr>,
}

/// A type of its own, since clap would take a `Vec` for a flag that may be repeated.
#[derive(Clone)]
struct Toolsets(Vec<Toolset>);

fn parse_toolsets(names: &str) -> Result<Toolsets, String> {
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

impl ServeArgs {
    /// Adds the flags that stood before the word `serve`, since they count on both sides of it.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            instance: self.instance.or(earlier.instance),
            http: self.http.or(earlier.http),
            tools: self.tools.or(earlier.tools),
            read_only: self.read_only || earlier.read_only,
        }
    }

    pub fn has_any_flag(&self) -> bool {
        self.tools.is_some() || self.read_only || self.instance.is_some() || self.http.is_some()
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

    pub fn run(self, globals: Globals) -> Result<ExitCode> {
        match self.http {
            Some(address) => serve_http(self.into_options(globals), address)?,
            None => serve_stdio(self.into_options(globals))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn serve_http(options: ServerOptions, address: SocketAddr) -> Result<()> {
    let options = options.with_fixed_root()?;
    let root = options.open_call()?.root().to_owned();
    let announce = |url: &str| output::note(format!("Serving {} at {url}", root.display()));
    mcp::serve_http(options, address, announce)
}

fn serve_stdio(options: ServerOptions) -> Result<()> {
    if std::io::stdin().is_terminal() {
        output::note(
            "agi-mcp is serving MCP on stdin and stdout. For its commands, see `agi-mcp --help`.",
        );
    }
    mcp::serve_stdio(options)
}
