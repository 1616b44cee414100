//! Who calls, and what a tool gets to work with.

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
    call: OnceCell<Call>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> ToolContext<'a> {
    pub(super) fn new(caller: &'a Caller) -> Self {
        let (working_directory, call, warnings) = Default::default();
        Self {
            caller,
            working_directory,
            call,
            warnings,
        }
    }

    pub fn call(&self) -> Result<&Call> {
        if let Some(call) = self.call.get() {
            return Ok(call);
        }
        let call = self.open()?;
        Ok(self.call.get_or_init(|| call))
    }

    fn open(&self) -> Result<Call> {
        let Caller { options, control } = self.caller;
        let mut call = options.open_call_at(self.working_directory.as_deref())?;
        call.control = control.clone();
        Ok(call)
    }

    /// Enters the process's instance, and then the one that the call names, which must lie within it.
    pub(super) fn confine(&mut self, named: Option<Id>) -> Result<Option<Confinement>> {
        let instances = [self.caller.options.instance, named];
        if instances == [None, None] {
            return Ok(None);
        }
        let (mut call, mut confinement) = (self.open()?, None);
        for id in instances.into_iter().flatten() {
            confinement = Some(Confinement::of(&call, id)?);
            call.enter(id);
        }
        self.call = call.into();
        Ok(confinement)
    }

    pub fn warn(&self, warning: impl Display) {
        self.warnings.borrow_mut().push(warning.to_string());
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.take();
        if let Some(call) = self.call.get() {
            call.warn_of_broken_shared_files();
            warnings.extend(call.take_warnings());
        }
        warnings
    }
}
