//! Who calls, and what a tool gets to work with.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::offer::Offer;
use crate::memory::Project;
use crate::model::{Id, Pace, Patient, Result};
use crate::runs::subagents::Confinement;

pub struct Caller {
    pub offer: Arc<Offer>,
    pub pace: Arc<dyn Pace>,
}

impl Caller {
    pub fn new(offer: Arc<Offer>) -> Self {
        Self {
            offer,
            pace: Arc::new(Patient),
        }
    }
}

pub struct Call<'a> {
    pub caller: &'a Caller,
    pub(super) working_directory: Option<PathBuf>,
    project: OnceCell<Project>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Call<'a> {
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
        let Caller { offer, pace } = self.caller;
        let mut project = offer.project_at(self.working_directory.as_deref())?;
        project.pace = pace.clone();
        Ok(project)
    }

    /// Enters the process's instance, and then the one that the call names, which must lie within it.
    pub(super) fn confine(&mut self, named: Option<Id>) -> Result<Option<Confinement>> {
        let instances = [self.caller.offer.instance, named];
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
