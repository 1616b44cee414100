//! Who calls, and what a tool gets to work with.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::options::ServerOptions;
use crate::memory::Project;
use crate::model::{CallControl, Id, NoControl, Result};
use crate::runs::subagents::Confinement;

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
    project: OnceCell<Project>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> ToolContext<'a> {
    pub(super) fn new(caller: &'a Caller) -> Self {
        let (working_directory, project, warnings) = Default::default();
        Self {
            caller,
            working_directory,
            project,
            warnings,
        }
    }

    pub fn project(&self) -> Result<&Project> {
        if let Some(project) = self.project.get() {
            return Ok(project);
        }
        let project = self.open()?;
        Ok(self.project.get_or_init(|| project))
    }

    fn open(&self) -> Result<Project> {
        let Caller { options, control } = self.caller;
        let mut project = options.project_at(self.working_directory.as_deref())?;
        project.control = control.clone();
        Ok(project)
    }

    /// Enters the process's instance, and then the one that the call names, which must lie within it.
    pub(super) fn confine(&mut self, named: Option<Id>) -> Result<Option<Confinement>> {
        let instances = [self.caller.options.instance, named];
        if instances == [None, None] {
            return Ok(None);
        }
        let (mut project, mut confinement) = (self.open()?, None);
        for id in instances.into_iter().flatten() {
            confinement = Some(Confinement::of(&project, id)?);
            project.enter(id);
        }
        self.project = project.into();
        Ok(confinement)
    }

    pub fn warn(&self, warning: impl Display) {
        self.warnings.borrow_mut().push(warning.to_string());
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.take();
        if let Some(project) = self.project.get() {
            project.warn_of_broken_shared_files();
            warnings.extend(project.take_warnings());
        }
        warnings
    }
}
