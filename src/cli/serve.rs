//! `agi-mcp serve`

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, Globals, output};
use crate::mcp;
use crate::model::{Id, Result};
use crate::tools::{ServerOptions, Toolset};

#[derive(clap::Args)]
pub struct Serve {
    /// The toolsets to offer, with commas between them, or `all`
    #[arg(long, value_name = "SETS", value_parser = toolsets)]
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

#[derive(Clone)]
struct Toolsets(Vec<Toolset>);

fn toolsets(names: &str) -> Result<Toolsets, String> {
    let named = names.split(',').map(|name| match name.trim() {
        "all" => Ok(Toolset::ALL.to_vec()),
        name => name
            .parse()
            .map(|toolset| vec![toolset])
            .map_err(|why| format!("{why}, all")),
    });
    Ok(Toolsets(named.collect::<Result<Vec<_>, _>>()?.concat()))
}

impl Serve {
    /// These flags count both before and after the word `serve`.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            instance: self.instance.or(earlier.instance),
            http: self.http.or(earlier.http),
            tools: self.tools.or(earlier.tools),
            read_only: self.read_only || earlier.read_only,
        }
    }

    pub fn is_given(&self) -> bool {
        self.tools.is_some() || self.read_only || self.instance.is_some() || self.http.is_some()
    }

    pub fn options(self, globals: Globals) -> ServerOptions {
        let all = ServerOptions::everything(globals.workspaces, globals.root);
        let toolsets = self.tools.map_or_else(Toolset::defaults, |chosen| chosen.0);
        ServerOptions {
            toolsets,
            is_read_only: self.read_only,
            instance: self.instance,
            ..all
        }
    }

    pub fn run(self, globals: Globals) -> Result<ExitCode> {
        #[cfg(feature = "semantic")]
        crate::search::semantic::warm_up();
        if let Some(address) = self.http {
            let options = self.options(globals).with_fixed_root()?;
            let root = options.open_call()?.root().to_owned();
            let announce = |url: &str| output::note(format!("Serving {} at {url}", root.display()));
            return mcp::serve_http(options, address, announce).map(|()| ExitCode::SUCCESS);
        }
        if std::io::stdin().is_terminal() {
            output::note(
                "agi-mcp is serving MCP on stdin and stdout. For its commands, see `agi-mcp --help`.",
            );
        }
        mcp::serve_stdio(self.options(globals)).map(|()| ExitCode::SUCCESS)
    }
}

pub fn refuse_flags() -> ! {
    let message = "the flags of `serve` do not apply to this command";
    Cli::command()
        .error(clap::error::ErrorKind::ArgumentConflict, message)
        .exit()
}
