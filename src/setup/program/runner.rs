//! The tools that fetch a package for one run, known by the folders that they keep it in.

use std::env;
use std::path::Path;

/// pipx names a run's environment by so many digits of a hash.
const PIPX_HASH_DIGITS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Uvx,
    Npx,
    Pipx,
    Pnpm,
    Bunx,
}

impl Runner {
    /// Returns the runner that provides this file, if one does.
    pub fn of(file: &Path) -> Option<Self> {
        let path = file.to_string_lossy().to_lowercase();
        let names: Vec<&str> = path.split(['/', '\\']).collect();
        let cached = names
            .windows(2)
            .find_map(|pair| Self::caching_in(pair[0], pair[1]));
        // npx also puts a project's own packages on PATH.
        let is_projects = matches!(names[..], [.., "node_modules", ".bin", _])
            && env::var_os("npm_execpath").is_some();
        cached.or(is_projects.then_some(Self::Npx))
    }

    /// A user can move each cache, so only the names within it tell.
    fn caching_in(parent: &str, folder: &str) -> Option<Self> {
        let is_numbered = |prefix: &str| {
            let rest = folder.strip_prefix(prefix);
            rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        };
        let is_pipx_hash =
            folder.len() == PIPX_HASH_DIGITS && folder.bytes().all(|byte| byte.is_ascii_hexdigit());
        let has_uv_name = ["archive-v", "environments-v", "builds-v"]
            .into_iter()
            .any(is_numbered);
        if has_uv_name {
            Some(Self::Uvx)
        } else if folder == "_npx" {
            Some(Self::Npx)
        } else if is_pipx_hash && matches!(parent, "pipx" | ".cache" | "cache") {
            Some(Self::Pipx)
        } else if (folder == "dlx" && parent.contains("pnpm")) || is_numbered("dlx-") {
            Some(Self::Pnpm)
        } else if is_numbered("bunx-") {
            Some(Self::Bunx)
        } else {
            None
        }
    }

    /// Returns what is wrong with a program that came this way.
    pub fn problem(self) -> String {
        let name = match self {
            Self::Uvx => "uvx",
            Self::Npx => "npx",
            Self::Pipx => "pipx run",
            Self::Pnpm => "pnpm dlx",
            Self::Bunx => "bunx",
        };
        format!("`{name}` provides agi-mcp for this run only, so clients and git will not find it.")
    }

    pub fn fix(self) -> String {
        let install = match self {
            Self::Uvx => "uv tool install",
            Self::Npx => "npm install -g",
            Self::Pipx => "pipx install",
            Self::Pnpm => "pnpm add -g",
            Self::Bunx => "bun add -g",
        };
        format!("Install it for good with `{install} agi-mcp`.")
    }
}

#[cfg(test)]
mod tests {
    use super::Runner;

    #[test]
    fn a_runners_cache_is_told_from_the_same_tools_lasting_install() {
        use Runner::{Bunx, Npx, Pipx, Pnpm, Uvx};
        for (folder, expected) in [
            ("/h/.cache/uv/archive-v0/Zk3x/bin", Some(Uvx)),
            ("/moved/environments-v2/ab/cd/bin", Some(Uvx)),
            (r"C:\Local\uv\cache\archive-v0\Zk3x\Scripts", Some(Uvx)),
            ("/h/.npm/_npx/0a1b/node_modules/.bin", Some(Npx)),
            ("/h/.cache/pipx/0123456789abcde/bin", Some(Pipx)),
            ("/h/.local/pipx/.cache/0123456789abcde/bin", Some(Pipx)),
            (r"C:\pipx\pipx\Cache\0123456789abcde\Scripts", Some(Pipx)),
            ("/h/.cache/pnpm/dlx/k3/19/node_modules/.bin", Some(Pnpm)),
            (r"C:\Local\pnpm-cache\dlx\k3\node_modules\.bin", Some(Pnpm)),
            ("/tmp/bunx-501-agi-mcp@latest/node_modules/.bin", Some(Bunx)),
            ("/h/.local/share/uv/tools/agi-mcp/bin", None),
            ("/h/.local/share/pipx/venvs/agi-mcp/bin", None),
            ("/h/.local/share/pnpm", None),
            ("/h/.bun/bin", None),
            ("/home/dlx/archive-videos/bunx-notes", None),
        ] {
            let file = format!("{folder}/agi-mcp");
            assert_eq!(Runner::of(file.as_ref()), expected, "{folder}");
        }
    }
}
