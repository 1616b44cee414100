//! `agi-mcp hook`: a client's event on stdin, and what memory has to say on stdout.
//!
//! A hook never gets in the way. On any fault, or past its deadline, it prints nothing and exits
//! with 0.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::globals::Globals;
use super::output;
use crate::activity::claim_index_build;
use crate::hook::{self, ClientEvent, HookResponse};
use crate::model::{Error, Result};
use crate::store::path_from;
use crate::workspace::{Call, Workspace, find_root, user_folder};

const DEADLINE: Duration = Duration::from_secs(1);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

type HookAnswer = Option<(ClientEvent, HookResponse)>;

pub fn run(globals: &Globals) -> ExitCode {
    if let Err(error) = answer_in_time(globals) {
        output::fail(&error);
    }
    ExitCode::SUCCESS
}

fn deadline() -> Duration {
    let millis = std::env::var("AGI_MCP_HOOK_MS")
        .ok()
        .and_then(|millis| millis.parse().ok());
    millis.map_or(DEADLINE, Duration::from_millis)
}

fn answer_in_time(globals: &Globals) -> Result<()> {
    let project = Arc::new(OnceLock::new());
    let work = {
        let (globals, project) = (globals.clone(), project.clone());
        move || answer(&globals, &project)
    };
    let Some(answer) = within(deadline(), work)? else {
        if let Some(workspace) = project.get() {
            index_in_background(workspace);
        }
        return Err(Error::limit("The hook ran out of time, and says nothing."));
    };
    if let Some((event, response)) = answer?
        && let Some(reply) = response.commit()
    {
        output::print(hook::render(&event, &reply))?;
    }
    Ok(())
}

/// Runs `work` on a thread of its own. Returns `None` if it takes too long, and fails if it panics.
fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Option<T>> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread
        .spawn(move || sender.send(work()).is_ok())
        .map_err(Error::internal)?;
    match receiver.recv_timeout(limit) {
        Ok(result) => Ok(Some(result)),
        Err(RecvTimeoutError::Timeout) => Ok(None),
        Err(RecvTimeoutError::Disconnected) => Err(Error::internal("The hook panicked")),
    }
}

/// Sets `project` as soon as it is known.
fn answer(globals: &Globals, project: &OnceLock<Arc<Workspace>>) -> Result<HookAnswer> {
    // A caller that leaves stdin open and sends nothing still gets the briefing.
    let payload = hook::read_payload(DEADLINE / 2)?;
    let Some(event) = hook::event_of(&payload) else {
        return Ok(None);
    };
    let Some(workspace) = find_project(&event.folders, globals) else {
        return Ok(None);
    };
    let mut call = Call::open(project.get_or_init(|| workspace).clone())?;
    call.soft_deadline = call.started().checked_add(deadline() / 3);
    let response = hook::respond(&call, &event)?;
    Ok(Some((event, response)))
}

/// Returns the project that the user named, or else the first of the event's that has memory.
fn find_project(folders: &[PathBuf], globals: &Globals) -> Option<Arc<Workspace>> {
    let is_named = globals.root.is_some() || path_from("AGI_MCP_ROOT").is_some();
    // Where none of the event's folders exists, it has spelled them in a way that we do not know.
    if is_named || !folders.iter().any(|folder| folder.is_dir()) {
        return with_memory(globals, &globals.project_root().ok()?);
    }
    folders
        .iter()
        .find_map(|folder| with_memory(globals, &find_root(Some(folder), None).ok()?))
}

fn with_memory(globals: &Globals, root: &Path) -> Option<Arc<Workspace>> {
    let workspace = globals.workspaces.open(root);
    // In the home folder, the user's own folder would pass for a project's store.
    let user_dir = user_folder().and_then(|folder| folder.canonicalize().ok());
    let is_users = user_dir.is_some() && workspace.store().dir().canonicalize().ok() == user_dir;
    (workspace.has_memory() && !is_users).then_some(workspace)
}

/// What takes a hook too long is as a rule the first indexing of a large store, which would
/// otherwise be begun and cut off at each event.
fn index_in_background(workspace: &Workspace) {
    if let Some(folder) = workspace.private_folder()
        && claim_index_build(&folder)
        && let Ok(program) = std::env::current_exe()
    {
        let mut command = Command::new(program);
        command.arg("--root").arg(workspace.root()).arg("index");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // A client may end the hook's whole group of processes.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        if let Err(cause) = command.spawn() {
            tracing::warn!("the index could not be built in the background: {cause}");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::within;

    #[test]
    fn a_panic_is_an_error_and_work_that_hangs_is_left_behind() {
        assert!(within::<()>(Duration::MAX, || panic!("on purpose")).is_err());
        let hangs = || std::thread::sleep(Duration::MAX);
        assert!(within(Duration::from_millis(1), hangs).unwrap().is_none());
    }
}
