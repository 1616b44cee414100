//! Who calls, what they are offered, and what a tool gets to work with.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::table::{Effect, Spec, TOOLS, Toolset};
use crate::memory::Project;
use crate::model::{Id, Pace, Patient, Result};
use crate::runs::subagents::Confinement;
use crate::store::{find_root, find_root_within};

/// What a process was started with.
#[derive(Clone, Debug)]
pub struct Offer {
    pub root: Option<PathBuf>,
    /// Whether no call may leave `root`.
    pub is_root_fixed: bool,
    pub toolsets: Vec<Toolset>,
    pub is_read_only: bool,
    /// Makes every call one within this subagent instance.
    pub instance: Option<Id>,
}

impl Offer {
    pub fn everything(root: Option<PathBuf>) -> Self {
        Self {
            root,
            is_root_fixed: false,
            toolsets: Toolset::ALL.into(),
            is_read_only: false,
            instance: None,
        }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static Spec> {
        let confinement = self.instance.map(|id| Confinement::of(&self.project()?, id));
        let is_allowed = move |name| {
            confinement.as_ref().is_none_or(|it| it.as_ref().is_ok_and(|it| it.allows(name)))
        };
        TOOLS.iter().filter(move |spec| self.includes(spec) && is_allowed(spec.row.name))
    }

    pub fn includes(&self, spec: &Spec) -> bool {
        spec.row.toolsets.iter().any(|toolset| self.toolsets.contains(toolset))
            && (!self.is_read_only || spec.row.effect == Effect::Reads)
    }

    /// The flags of `serve` that give another process these tools and no more.
    pub fn tool_flags(&self) -> Vec<String> {
        let names: Vec<_> = self.toolsets.iter().map(|toolset| toolset.name()).collect();
        let read_only = self.is_read_only.then(|| "--read-only".into());
        ["--tools".into(), names.join(",")].into_iter().chain(read_only).collect()
    }

    /// The project of a call that names none.
    pub fn project(&self) -> Result<Project> {
        self.project_at(None)
    }

    /// Settles which project is served, and keeps every call within it.
    pub fn with_fixed_root(self) -> Result<Self> {
        let root = find_root(None, self.root.as_deref())?;
        Ok(Self { root: Some(root), is_root_fixed: true, ..self })
    }

    fn project_at(&self, asked: Option<&Path>) -> Result<Project> {
        Project::open(&match self.root.as_deref() {
            Some(served) if self.is_root_fixed => find_root_within(asked, served)?,
            flag => find_root(asked, flag)?,
        })
    }
}

pub struct Caller {
    pub offer: Arc<Offer>,
    pub pace: Arc<dyn Pace>,
}

impl Caller {
    pub fn new(offer: Arc<Offer>) -> Self {
        Self { offer, pace: Arc::new(Patient) }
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
