//! What each part of the briefing could say, the most deserving first.

use std::collections::HashSet;
use std::sync::Arc;

use super::Wish;
use super::budget::{Item, Need, Part};
use super::lines::{bullet, entry_item, section_items};
use crate::format::Layout;
use crate::memory::anchors::Anchor;
use crate::memory::journal::{self, Layers};
use crate::memory::project_memory::urgency_of;
use crate::memory::{Contents, Project, Standing, in_order, state};
use crate::model::field::FILES;
use crate::model::{Entry, Home, Id, Kind, Result, Time, Urgency};
use crate::recall::{Query, search};

/// More items than this would not fit the largest budget, so they are only counted.
const MOST_ITEMS: usize = 600;
const HITS: usize = 30;
const RECENT_DAYS: f64 = 7.0;

pub fn gather(project: &Project, wish: &Wish) -> Result<Vec<Part>> {
    let contents = project.contents(Kind::ALL);
    let mut source = Source {
        project,
        contents: &contents,
        standing: Standing::of(project),
        placed: HashSet::new(),
    };
    // An entry stands in the first part that wants it.
    Ok(vec![
        source.problems(),
        source.priority(),
        source.directives(),
        source.working(),
        source.goals(),
        source.in_progress(),
        source.project_facts(),
        source.fitting(wish)?,
    ])
}

struct Source<'a> {
    project: &'a Project,
    contents: &'a Contents,
    standing: Arc<Standing>,
    placed: HashSet<Id>,
}

impl Source<'_> {
    fn live(&self, wanted: impl Fn(&Entry) -> bool) -> impl Iterator<Item = &Arc<Entry>> {
        let is_live =
            |entry: &Entry| self.standing.is_live(entry) && !journal::is_scaffolding(entry);
        self.contents.entries().filter(move |entry| wanted(entry) && is_live(entry))
    }

    fn newest_first(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<Arc<Entry>> {
        in_order(self.live(wanted)).into_iter().rev().collect()
    }

    fn item(&self, entry: &Entry) -> Item {
        let rivals =
            self.standing.disputed_with(entry.id).iter().map(|id| format!("disputed by {id}"));
        entry_item(entry, rivals.collect())
    }

    fn part(&mut self, heading: &'static str, weight: usize, mut entries: Vec<Arc<Entry>>) -> Part {
        entries.retain(|entry| self.placed.insert(entry.id));
        let beyond = entries.iter().skip(MOST_ITEMS).map(|entry| entry.kind.name()).collect();
        let items = entries.iter().take(MOST_ITEMS).map(|entry| self.item(entry)).collect();
        Part { heading, weight, items, beyond }
    }

    fn problems(&mut self) -> Part {
        let mut disputed = self.newest_first(|it| !self.standing.disputed_with(it.id).is_empty());
        // Rivals stand together.
        disputed.sort_by_key(|it| {
            self.standing.disputed_with(it.id).iter().chain([&it.id]).min().copied()
        });
        let mut part = self.part("Problems and disputes", 3, disputed);
        let config = self.project.config().err().map(|problem| problem.message);
        let broken = config.into_iter().chain(self.contents.problems().map(ToString::to_string));
        part.items.splice(..0, broken.map(|problem| bullet("problem", &problem)));
        essential(part, 2)
    }

    fn priority(&mut self) -> Part {
        self.part(
            "Priority Context",
            4,
            self.live(|it| it.kind == Kind::Priority).cloned().collect(),
        )
    }

    fn directives(&mut self) -> Part {
        let mut directives = self.newest_first(|it| it.kind == Kind::Directive);
        directives.sort_by_key(|directive| urgency_of(directive));
        let high = directives.iter().filter(|it| urgency_of(it) == Urgency::High).count();
        essential(self.part("Directives", 5, directives), high)
    }

    fn working(&mut self) -> Part {
        let entries = self.newest_first(|it| it.kind == Kind::Working);
        essential(self.part("Working Memory, newest first", 3, entries), 1)
    }

    fn goals(&mut self) -> Part {
        self.part("Active goals", 2, Layers::read(self.project, &[Kind::Goal]).active_goals())
    }

    fn in_progress(&mut self) -> Part {
        let mut part = self.part("In progress", 2, Vec::new());
        let states = state::stored(self.project, None).inspect_err(|it| self.project.warn(it));
        for (slot, state) in states.into_iter().flatten().filter(|(_, state)| state.is_active()) {
            let facts =
                ["current_phase", "iteration", "max_iterations", "task_description"].map(|key| {
                    let value = state.values.get(key).filter(|value| !value.is_null())?;
                    Some(format!(
                        "{key} {}",
                        value.as_str().map_or_else(|| value.to_string(), String::from)
                    ))
                });
            let session = slot.session.map(|session| format!("session {session}"));
            let stale =
                state.is_stale().then(|| format!("stale: last written {}", state.updated.date()));
            let facts = facts.into_iter().chain([session, stale]).flatten();
            let line: String = facts.map(|fact| format!(", {fact}")).collect();
            part.items.push(bullet("mode", &format!("Mode {} is active{line}", slot.mode)));
        }
        part
    }

    fn project_facts(&self) -> Part {
        let document = self.contents.shared.iter().find(|it| it.layout == Layout::ProjectMemory);
        let memory = document.and_then(|document| document.json().ok()).unwrap_or_default();
        let sections = ["build", "techStack", "conventions", "structure"].into_iter();
        let items =
            sections.filter_map(|name| Some(section_items(name, memory.get(name)?))).flatten();
        Part { heading: "Build and stack", weight: 2, items: items.collect(), beyond: Vec::new() }
    }

    /// What is anchored to the files, and what search finds for the task, turn about. With no
    /// task, the newest come after those.
    fn fitting(&mut self, wish: &Wish) -> Result<Part> {
        let files = wish.files.iter().map(|file| Anchor::checked(self.project, file));
        let files = files.collect::<Result<Vec<_>>>()?;
        let is_about_them = |entry: &Entry| {
            let anchors = entry.get(FILES).unwrap_or_default();
            anchors.iter().any(|it| files.iter().any(|file| file.overlaps(&Anchor::parse(it))))
        };
        let anchored = if files.is_empty() { Vec::new() } else { self.newest_first(is_about_them) };
        let task = wish.task.as_deref().filter(|task| !task.trim().is_empty());
        let words: Vec<&str> =
            task.into_iter().chain(wish.files.iter().map(String::as_str)).collect();
        let found = self.found(&words.join(" "))?;
        let turns =
            (0..anchored.len().max(found.len())).flat_map(|at| [anchored.get(at), found.get(at)]);
        let mut entries: Vec<_> = turns.flatten().cloned().collect();
        if task.is_none() {
            entries.extend(
                self.newest_first(|it| matches!(it.kind, Kind::Memory | Kind::Note | Kind::Manual)),
            );
            let since = Some(Time::now().days_earlier(RECENT_DAYS));
            entries.extend(
                self.newest_first(|it| it.kind.home() == Home::Journal && it.time >= since),
            );
        }
        let heading = if task.is_some() { "Relevant to this task" } else { "Memories and notes" };
        Ok(essential(self.part(heading, 5, entries), if anchored.is_empty() { 1 } else { 2 }))
    }

    /// Hits of the kinds that have no part of their own, which could otherwise fill the list.
    fn found(&self, words: &str) -> Result<Vec<Arc<Entry>>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let has_own_part = [Kind::Priority, Kind::Working, Kind::Directive, Kind::Goal];
        let kinds = Kind::ALL.iter().filter(|kind| !has_own_part.contains(kind)).copied().collect();
        // A task is prose, in which quotation marks do not ask for a phrase.
        let query = Query { kinds, ..Query::new(words.replace(['"', '“', '”'], " "), HITS) };
        Ok(search(self.project, &query)?.into_iter().map(|hit| hit.entry).collect())
    }
}

fn essential(mut part: Part, count: usize) -> Part {
    part.items.iter_mut().take(count).for_each(|item| item.need = item.need.min(Need::Essential));
    part
}
