//! What each part of the briefing could say, the most deserving first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::BriefingRequest;
use super::budget::{Need, Section};
use super::from_git::{FromGit, last_readable};
use super::lines::{bullet, entry_item, section_items};
use super::remarks::Remarks;
use crate::anchors::{Anchor, AnchorChecker};
use crate::format::Layout;
use crate::memory::journal::{self, Verdicts};
use crate::memory::project_memory::urgency_of;
use crate::memory::{Contents, Liveness, in_order, state};
use crate::model::field::{FILES, STATUS};
use crate::model::{Entry, Id, Kind, Result, Status, Storage, Time, Urgency};
use crate::search::{Query, search};
use crate::workspace::Call;

/// More items than this would not fit the largest budget, so they are only counted.
const MAX_ITEMS: usize = 600;
const HITS: usize = 30;
const RECENT_DAYS: f64 = 7.0;

pub fn gather(call: &Call, wish: &BriefingRequest) -> Result<Vec<Section>> {
    let (git, mut contents) = FromGit::beside(call, || call.contents(Kind::ALL));
    let stand_ins = last_readable(call, &contents);
    let recovered: HashSet<_> = stand_ins
        .iter()
        .map(|it| it.file.display_path.clone())
        .collect();
    contents.shared.extend(stand_ins);
    let liveness = match recovered.is_empty() {
        true => Liveness::of(call),
        false => Liveness::among(call, &contents),
    };
    let (checker, verdicts) = (AnchorChecker::new(call), Verdicts::among(&contents));
    let remarks = Remarks {
        liveness,
        checker,
        verdicts,
        git,
        recovered,
    };
    let mut source = SectionBuilder {
        call,
        contents: &contents,
        remarks,
        placed: HashSet::new(),
    };
    // An entry stands in the first part that wants it.
    let mut parts = vec![
        source.problems(),
        source.priority(),
        source.directives(),
        source.working(),
        source.goals(),
        source.in_progress(),
        source.project_facts(),
    ];
    parts.extend(source.news_and_fitting(wish)?);
    Ok(parts)
}

struct SectionBuilder<'a> {
    call: &'a Call,
    contents: &'a Contents,
    remarks: Remarks,
    placed: HashSet<Id>,
}

impl SectionBuilder<'_> {
    fn live(&self, wanted: impl Fn(&Entry) -> bool) -> impl Iterator<Item = &Arc<Entry>> {
        let is_live =
            |entry: &Entry| self.remarks.liveness.is_live(entry) && !journal::is_scaffolding(entry);
        self.contents
            .entries()
            .filter(move |entry| wanted(entry) && is_live(entry))
    }

    fn newest_first(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<Arc<Entry>> {
        in_order(self.live(wanted)).into_iter().rev().collect()
    }

    fn part(
        &mut self,
        heading: &'static str,
        weight: usize,
        mut entries: Vec<Arc<Entry>>,
    ) -> Section {
        entries.retain(|entry| self.placed.insert(entry.id));
        let beyond = entries
            .iter()
            .skip(MAX_ITEMS)
            .map(|entry| entry.kind.name())
            .collect();
        let shown = entries.iter().take(MAX_ITEMS);
        let items = shown
            .map(|entry| entry_item(entry, self.remarks.on(entry)))
            .collect();
        Section {
            heading,
            weight,
            items,
            beyond,
        }
    }

    fn problems(&mut self) -> Section {
        let mut disputed =
            self.newest_first(|it| !self.remarks.liveness.disputed_with(it.id).is_empty());
        // Rivals stand together.
        disputed.sort_by_key(|it| {
            self.remarks
                .liveness
                .disputed_with(it.id)
                .iter()
                .chain([&it.id])
                .min()
                .copied()
        });
        let mut part = self.part("Problems and disputes", 3, disputed);
        let config = self
            .call
            .policy()
            .config()
            .err()
            .map(|problem| problem.message);
        let files = self.contents.problems().map(|problem| {
            match self.remarks.recovered.contains(&problem.path) {
                true => format!(
                    "{problem} Until then, its last committed version that can be read stands in."
                ),
                false => problem.to_string(),
            }
        });
        let broken = config.into_iter().chain(files);
        part.items
            .splice(..0, broken.map(|problem| bullet("problem", &problem)));
        essential(part, 2)
    }

    fn priority(&mut self) -> Section {
        self.part(
            "Priority Context",
            4,
            self.live(|it| it.kind == Kind::Priority).cloned().collect(),
        )
    }

    fn directives(&mut self) -> Section {
        let mut directives = self.newest_first(|it| it.kind == Kind::Directive);
        directives.sort_by_key(|directive| urgency_of(directive));
        let high = directives
            .iter()
            .filter(|it| urgency_of(it) == Urgency::High)
            .count();
        essential(self.part("Directives", 5, directives), high)
    }

    fn working(&mut self) -> Section {
        let entries = self.newest_first(|it| it.kind == Kind::Working);
        essential(self.part("Working Memory, newest first", 3, entries), 1)
    }

    fn goals(&mut self) -> Section {
        let mut goals = self
            .newest_first(|it| it.kind == Kind::Goal && journal::status_of(it) == Status::Active);
        goals.sort_by_cached_key(|goal| Reverse(journal::rank_of(goal)));
        self.part("Active goals", 2, goals)
    }

    fn in_progress(&mut self) -> Section {
        let is_open =
            |it: &Entry| matches!(it.get(STATUS), Some(Status::Waiting | Status::Running));
        let runs = self.newest_first(|it| it.kind == Kind::Task && is_open(it));
        let mut part = self.part("In progress", 2, runs);
        let states = state::stored(self.call, None).inspect_err(|it| self.call.warn(it));
        for (slot, state) in states
            .into_iter()
            .flatten()
            .filter(|(_, state)| state.is_active())
        {
            let facts = [
                "current_phase",
                "iteration",
                "max_iterations",
                "task_description",
            ]
            .map(|key| {
                let value = state.values.get(key).filter(|value| !value.is_null())?;
                Some(format!(
                    "{key} {}",
                    value
                        .as_str()
                        .map_or_else(|| value.to_string(), String::from)
                ))
            });
            let session = slot.session.map(|session| format!("session {session}"));
            let stale = state
                .is_stale()
                .then(|| format!("stale: last written {}", state.updated.date()));
            let facts = facts.into_iter().chain([session, stale]).flatten();
            let line: String = facts.map(|fact| format!(", {fact}")).collect();
            part.items.push(bullet(
                "mode",
                &format!("Mode {} is active{line}", slot.mode),
            ));
        }
        part
    }

    fn project_facts(&self) -> Section {
        let document = self
            .contents
            .shared
            .iter()
            .find(|it| it.layout == Layout::ProjectMemory);
        let memory = document
            .and_then(|document| document.json().ok())
            .unwrap_or_default();
        let sections = ["build", "techStack", "conventions", "structure"].into_iter();
        let items = sections
            .filter_map(|name| Some(section_items(name, memory.get(name)?)))
            .flatten();
        let heading = match document
            .is_some_and(|it| self.remarks.recovered.contains(&it.file.display_path))
        {
            true => "Build and stack, from an earlier commit",
            false => "Build and stack",
        };
        Section {
            heading,
            weight: 2,
            items: items.collect(),
            beyond: Vec::new(),
        }
    }

    /// What others committed lately, and then what fits the work. With no task, the newest come
    /// after what fits.
    fn news_and_fitting(&mut self, wish: &BriefingRequest) -> Result<[Section; 2]> {
        let task = wish.task.as_deref().filter(|task| !task.trim().is_empty());
        let (mut entries, essentials) = self.fitting(task, &wish.files)?;
        // What fits keeps its rank there, and names its author all the same.
        let fits: HashSet<Id> = entries.iter().map(|entry| entry.id).collect();
        let mut news = self
            .newest_first(|it| self.remarks.git.author_of(it).is_some() && !fits.contains(&it.id));
        news.sort_by_key(|entry| entry.kind.storage() == Storage::Journal);
        let news = self.part("Committed by others in the last 7 days", 2, news);

        // Search does not see the stand-in for a broken file.
        entries.extend(self.newest_first(|it| {
            matches!(it.kind, Kind::Memory | Kind::Note | Kind::Manual)
                && (task.is_none() || self.remarks.is_recovered(it))
        }));
        if task.is_none() {
            let since = Some(Time::now().days_earlier(RECENT_DAYS));
            entries.extend(
                self.newest_first(|it| it.kind.storage() == Storage::Journal && it.time >= since),
            );
        }
        let heading = if task.is_some() {
            "Relevant to this task"
        } else {
            "Memories and notes"
        };
        Ok([news, essential(self.part(heading, 5, entries), essentials)])
    }

    /// What is anchored to the files and what search finds, turn about, and how many are essential.
    fn fitting(&self, task: Option<&str>, files: &[String]) -> Result<(Vec<Arc<Entry>>, usize)> {
        let named = files
            .iter()
            .map(|file| Ok(Anchor::checked(self.call, file)?.path));
        let mut anchored = self.anchored_to(&named.collect::<Result<Vec<_>>>()?);
        anchored.extend(self.anchored_to(&self.remarks.git.modified));
        let words = Vec::from_iter(task.into_iter().chain(files.iter().map(String::as_str)));
        let mut found = self.found(&words.join(" "))?;
        found.retain(|entry| self.remarks.liveness.is_live(entry));
        let turns =
            (0..anchored.len().max(found.len())).flat_map(|at| [anchored.get(at), found.get(at)]);
        Ok((
            turns.flatten().cloned().collect(),
            if anchored.is_empty() { 1 } else { 2 },
        ))
    }

    /// Those that name one of `paths` or a file within it, and then those that name a folder above.
    fn anchored_to(&self, paths: &[String]) -> Vec<Arc<Entry>> {
        if paths.is_empty() {
            return Vec::new();
        }
        let named: HashSet<&Path> = paths.iter().map(Path::new).collect();
        let above: HashSet<&Path> = named
            .iter()
            .flat_map(|path| path.ancestors().skip(1))
            .collect();
        let with_anchor = |is_wanted: &dyn Fn(&Path) -> bool| {
            self.newest_first(|entry| {
                let mut files = entry.get(FILES).into_iter().flatten();
                files.any(|file| is_wanted(Path::new(&Anchor::parse(&file).path)))
            })
        };
        let within = with_anchor(&|path| path.ancestors().any(|it| named.contains(it)));
        [within, with_anchor(&|path| above.contains(path))].concat()
    }

    /// Hits of the kinds that have no part of their own, which could otherwise fill the list.
    fn found(&self, words: &str) -> Result<Vec<Arc<Entry>>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let has_own_part = [Kind::Priority, Kind::Working, Kind::Directive, Kind::Goal];
        let kinds = Kind::ALL
            .iter()
            .filter(|kind| !has_own_part.contains(kind))
            .copied()
            .collect();
        let query = Query {
            kinds,
            ..Query::prose(words, HITS)
        };
        Ok(search(self.call, &query)?
            .into_iter()
            .map(|hit| hit.entry)
            .collect())
    }
}

fn essential(mut part: Section, count: usize) -> Section {
    part.items
        .iter_mut()
        .take(count)
        .for_each(|item| item.need = item.need.min(Need::Essential));
    part
}
