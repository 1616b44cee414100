//! Repositories as people really have them: partial, refused, ignoring, and running hooks.

#[cfg(unix)]
mod hook_variables;
mod ignore_rules;
mod news;
mod placeholders;
mod refusals;

use crate::support::Scratch;

/// Clones `upstream` into the folder `name` beside it.
fn clone(upstream: &Scratch, name: &str, flags: &[&str]) -> Scratch {
    let url = format!("file://{}", upstream.root.display());
    let folder = format!("../{name}");
    upstream
        .git(&[&["clone", "-q"], flags, &[&url, &folder]].concat())
        .ok();
    upstream.beside(name)
}
