//! The plugin that runs the hook for OpenCode.

use crate::format::Source;

const PLUGIN: &str = include_str!("../../../../plugin/opencode/hooks.ts");
/// A file that does not start so is a person's own.
const MARKER: &str = "// Written by `agi-mcp init`";

/// Returns this version's plugin, or `None` if the file holds it or is a person's own.
pub fn updated(file: &Source) -> Option<Source> {
    let is_ours = file.text.trim().is_empty() || file.text.starts_with(MARKER);
    // git may have checked it out with other line ends.
    let is_current = file.text.lines().eq(PLUGIN.lines());
    (is_ours && !is_current).then(|| Source::new(PLUGIN))
}
