//! Who calls, what they are offered, and what a tool gets to work with.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::table::{Effect, Spec, TOOLS, Toolset};
use crate::memory::Project;
use crate::model::Result;
use crate::store::find_root;

/// What a process was started with.
#[derive(Clone, Debug)]
pub struct Offer {
    pub root: Option<PathBuf>,
    pub toolsets: Vec<Toolset>,
    pub is_read_only: bool,
}

impl Offer {
    pub fn everything(root: Option<PathBuf>) -> Self {
        Self { root, toolsets: Toolset::ALL.into(), is_read_only: false }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static Spec> {
        TOOLS.iter().filter(|spec| self.includes(spec))
    }

    pub fn includes(&self, spec: &Spec) -> bool {
        spec.row.toolsets.iter().any(|toolset| self.toolsets.contains(toolset))
            && (!self.is_read_only || spec.row.effect == Effect::Reads)
    }

    /// The project of a call that names none.
    pub fn project(&self) -> Result<Project> {
        Project::open(&find_root(None, self.root.as_deref())?)
    }
}

pub struct Caller {
    pub offer: Arc<Offer>,
}

impl Caller {
    pub fn new(offer: Arc<Offer>) -> Self {
        Self { offer }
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
        Self { caller, working_directory, project, warnings }
    }

    pub fn project(&self) -> Result<&Project> {
        if let Some(project) = self.project.get() {
            return Ok(project);
        }
        let flag = self.caller.offer.root.as_deref();
        let project = Project::open(&find_root(self.working_directory.as_deref(), flag)?)?;
        Ok(self.project.get_or_init(|| project))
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
