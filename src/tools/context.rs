//! Who calls a tool, and what the tool gets to work with.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::options::ServerOptions;
use crate::model::{CallControl, Id, NoControl, Result};
use crate::runs::subagents::Confinement;
use crate::workspace::Call;

pub struct Caller {
    pub options: Arc<ServerOptions>,
    pub control: Arc<dyn CallControl>,
}

impl Caller {
    /// Returns a caller that never cancels and takes no progress reports.
    pub fn new(options: Arc<ServerOptions>) -> Self {
        Self {
            options,
            control: Arc::new(NoControl),
        }
    }
}

pub struct ToolContext<'a> {
    pub caller: &'a Caller,
    pub(super) working_directory: Option<PathBuf>,
    /// Opened on first use, because some tools need no project.
    call: OnceCell<Call>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> ToolContext<'a> {
    pub(super) fn new(caller: &'a Caller) -> Self {
        Self {
            caller,
            working_directory: None,
            call: OnceCell::new(),
            warnings: RefCell::default(),
        }
    }

    /// Returns the call on the project, and opens it if this is the first use.
    pub fn call(&self) -> Result<&Call> {
        if let Some(call) = self.call.get() {
            return Ok(call);
        }
        let call = self.open_call()?;
        Ok(self.call.get_or_init(|| call))
    }

    pub fn warn(&self, warning: impl Display) {
        self.warnings.borrow_mut().push(warning.to_string());
    }

    /// Enters the process's instance, and then the `named` one, which must lie within it.
    /// Returns the limits of the innermost, or `None` if there is neither.
    pub(super) fn enter_instances(&mut self, named: Option<Id>) -> Result<Option<Confinement>> {
        let instances = [self.caller.options.instance, named];
        if instances == [None, None] {
            return Ok(None);
        }
        let mut call = self.open_call()?;
        let mut innermost = None;
        for id in instances.into_iter().flatten() {
            innermost = Some(Confinement::of(&call, id)?);
            call.enter(id);
        }
        self.call = OnceCell::from(call);
        Ok(innermost)
    }

    /// Removes and returns the tool's warnings, followed by those of the call on the project.
    pub(super) fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.take();
        if let Some(call) = self.call.get() {
            call.warn_of_broken_shared_files();
            warnings.extend(call.take_warnings());
        }
        warnings
    }

    fn open_call(&self) -> Result<Call> {
        let Caller { options, control } = self.caller;
        let mut call = options.open_call_at(self.working_directory.as_deref())?;
        call.control = control.clone();
        Ok(call)
    }
}
