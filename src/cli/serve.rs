//! `agi-mcp serve`

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use super::tool_limits::ToolLimitArgs;
use crate::mcp;
use crate::model::Result;
use crate::tools::ServerOptions;

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    pub limits: ToolLimitArgs,
    /// Serve over HTTP, on a port or an address [default: 127.0.0.1:8000]
    ///
    /// An address that is not loopback needs a bearer token in AGI_MCP_TOKEN.
    #[arg(long, value_name = "ADDR", value_parser = mcp::parse_address)]
    #[arg(num_args = 0..=1, default_missing_value = mcp::DEFAULT_ADDRESS)]
    pub http: Option<SocketAddr>,
}

impl ServeArgs {
    /// Adds the flags that stood before the word `serve`, since they count on both sides of it.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            limits: self.limits.or(earlier.limits),
            http: self.http.or(earlier.http),
        }
    }

    pub fn run(self, globals: Globals) -> Result<ExitCode> {
        let mut options = self.limits.into_options(globals);
        // It is no flag, since Claude Code would then run this server beside the one from `init`.
        if std::env::var_os("AGI_MCP_PLUGIN").is_some_and(|value| value == "1") {
            options = options.for_plugin();
        }
        match self.http {
            Some(address) => serve_http(options, address)?,
            None => serve_stdio(options)?,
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
