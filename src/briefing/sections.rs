//! What each section of the briefing could say, the most deserving first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::budget::{BriefingItem, KindCounts, Need, Section};
use super::committed::last_readable;
use super::from_git::GitFacts;
use super::lines::{bullet, mode_line, section_items};
use super::relevant::{self, Relevant};
use super::remarks::Remarks;
use super::request::BriefingRequest;
use crate::catalog::{Catalog, EntryView, Filter, file_order, newest_first};
use crate::format::{Document, Layout};
use crate::index::BrokenFile;
use crate::memory::journal;
use crate::memory::project_memory::urgency_of;
use crate::memory::state;
use crate::model::field::{CONTEXT, STATUS};
use crate::model::limits::PRIORITY_CHARS;
use crate::model::{Id, Kind, Result, Status, Storage, Time, Urgency};
use crate::rendering::{EntryLine, Length};
use crate::store::PROJECT_MEMORY;
use crate::triggers::has_triggers;
use crate::workspace::Call;

/// More items than this would not fit the largest budget, so they are only counted.
const MAX_ITEMS: usize = 600;

const EXCERPT_CHARS: usize = 600;
const RECENT_DAYS: f64 = 7.0;
const DURABLE_KINDS: [Kind; 3] = [Kind::Memory, Kind::Note, Kind::Manual];

pub fn gather(call: &Call, request: &BriefingRequest) -> Result<Vec<Section>> {
    let catalog = Catalog::of(call);
    // The first question brings the index up to date, which takes about as long as git does.
    let (git, broken) = GitFacts::gather_during(call, || catalog.broken_files(Kind::ALL));
    let broken = broken?;
    let stand_ins = last_readable(call, &broken);
    let recovered_files = stand_ins
        .iter()
        .map(|document| document.file.display_path.clone())
        .collect();
    let mut builder = SectionBuilder {
        call,
        catalog: catalog.with_stand_ins(stand_ins.clone())?,
        stand_ins,
        remarks: Remarks {
            git,
            recovered_files,
        },
        request,
        relevant: HashSet::new(),
        placed: request.except.iter().copied().collect(),
        placed_texts: HashSet::new(),
    };
    let task = request
        .task
        .as_deref()
        .filter(|task| !task.trim().is_empty());
    let modified = &builder.remarks.git.modified;
    let relevant = relevant::find(call, &builder.catalog, task, &request.files, modified)?;
    builder.relevant = relevant.entries.iter().map(|view| view.id).collect();
    // An entry stands in the first section that wants it.
    let mut sections = vec![
        builder.problems(&broken)?,
        builder.priority()?,
        builder.directives()?,
        builder.working()?,
        builder.goals()?,
        builder.in_progress()?,
        builder.project_facts(),
        builder.news()?,
    ];
    sections.push(builder.memories(relevant, task.is_some())?);
    Ok(sections)
}

struct SectionBuilder<'a> {
    call: &'a Call,
    catalog: Catalog<'a>,
    /// The committed versions that stand in for broken files.
    stand_ins: Vec<Arc<Document>>,
    remarks: Remarks,
    request: &'a BriefingRequest,
    relevant: HashSet<Id>,
    placed: HashSet<Id>,
    placed_texts: HashSet<String>,
}

impl SectionBuilder<'_> {
    fn section(
        &mut self,
        heading: &'static str,
        weight: usize,
        entries: Vec<EntryView>,
    ) -> Section {
        let mut section = Section {
            heading,
            weight,
            items: Vec::new(),
            beyond: KindCounts::new(),
        };
        self.place(&mut section, entries);
        section
    }

    /// Adds those of `entries` that stand in no section yet.
    fn place(&mut self, section: &mut Section, entries: Vec<EntryView>) {
        for view in entries {
            if !self.placed.insert(view.id) || self.is_repeat(&view) {
                continue;
            }
            if section.items.len() < MAX_ITEMS {
                section.items.push(self.item(&view));
            } else {
                *section.beyond.entry(view.kind.name()).or_default() += 1;
            }
        }
    }

    /// Returns whether the same fact stands in the briefing already. Rivals and goals are acted on
    /// by their ids, so each of those is shown.
    fn is_repeat(&mut self, view: &EntryView) -> bool {
        let is_fact = DURABLE_KINDS.contains(&view.kind) || view.kind == Kind::Directive;
        let fields = [view.subject(), view.get(CONTEXT)].map(Option::unwrap_or_default);
        let text = view.text_or_properties();
        let words: Vec<&str> = text.split_whitespace().collect();
        is_fact
            && !self
                .placed_texts
                .insert(format!("{fields:?}{}", words.join(" ")))
            && view.disputed_with.is_empty()
    }

    /// An entry that would take much of the budget comes as an excerpt.
    fn item(&self, view: &EntryView) -> BriefingItem {
        let is_priority = view.kind == Kind::Priority;
        let whole = if is_priority {
            PRIORITY_CHARS.max(self.request.max_chars / 2)
        } else {
            EXCERPT_CHARS.max(self.request.max_chars * 2 / 5)
        };
        let line = EntryLine {
            view,
            remarks: self.remarks.on(view),
            length: Length {
                whole,
                excerpt: if is_priority {
                    PRIORITY_CHARS
                } else {
                    EXCERPT_CHARS
                },
            },
            words: self
                .request
                .task
                .as_deref()
                .filter(|_| !is_priority)
                .unwrap_or_default(),
        };
        let can_wait = has_triggers(view)
            && !self.relevant.contains(&view.id)
            && view.disputed_with.is_empty();
        BriefingItem {
            id: Some(view.id),
            kind: view.kind.name(),
            text: line.render(),
            need: if is_priority {
                Need::Always
            } else if can_wait {
                Need::Spare
            } else {
                Need::Useful
            },
        }
    }

    /// Fills a section up with the newest entries that pass `filter`. The rest are only counted.
    fn place_newest(&mut self, section: &mut Section, filter: Filter) -> Result<()> {
        let filter = Filter {
            except_ids: self.placed.iter().copied().collect(),
            ..filter
        };
        let listing = self
            .catalog
            .list(&filter, MAX_ITEMS - section.items.len())?;
        for (kind, count) in listing.counts {
            let unread = count
                - listing
                    .entries
                    .iter()
                    .filter(|view| view.kind == kind)
                    .count();
            if unread > 0 {
                *section.beyond.entry(kind.name()).or_default() += unread;
            }
        }
        self.place(section, newest_first(listing.entries));
        Ok(())
    }

    fn live(&self, kind: Kind) -> Result<Vec<EntryView>> {
        Ok(newest_first(self.catalog.all(&Filter::live(&[kind]))?))
    }

    fn problems(&mut self, broken: &[BrokenFile]) -> Result<Section> {
        let mut items = Vec::new();
        for problem in self.call.policy().problems() {
            items.push(bullet("problem", &problem.diagnostic.to_string()));
        }
        if let Some(problem) = self.call.store().left_out_problem() {
            items.push(bullet("problem", &problem.to_string()));
        }
        for file in broken {
            let mut message = file.message.clone();
            if self.remarks.recovered_files.contains(&file.display_path) {
                message.push_str(
                    " Until then, its last committed version that can be read stands in.",
                );
            }
            items.push(bullet("problem", &message));
        }
        let mut disputed = newest_first(self.catalog.disputed()?);
        disputed.retain(|view| !view.is_scaffolding());
        // Rivals stand together.
        disputed
            .sort_by_cached_key(|view| view.disputed_with.iter().copied().fold(view.id, Id::min));
        let mut section = self.section("Problems and disputes", 3, disputed);
        section.items.splice(..0, items);
        Ok(section.with_essentials(2))
    }

    fn priority(&mut self) -> Result<Section> {
        let mut entries = self.catalog.all(&Filter::live(&[Kind::Priority]))?;
        entries.sort_by(|one, other| file_order(one, other));
        Ok(self.section("Priority Context", 4, entries))
    }

    fn directives(&mut self) -> Result<Section> {
        let mut directives = self.live(Kind::Directive)?;
        directives.sort_by_key(|directive| urgency_of(directive));
        let high = directives
            .iter()
            .filter(|directive| urgency_of(directive) == Urgency::High)
            .count();
        let rules = Filter {
            applies_always: true,
            ..Filter::live(&[Kind::Memory])
        };
        directives.extend(newest_first(self.catalog.all(&rules)?));
        Ok(self
            .section("Directives", 5, directives)
            .with_essentials(high))
    }

    fn working(&mut self) -> Result<Section> {
        let entries = self.live(Kind::Working)?;
        Ok(self
            .section("Working Memory, newest first", 3, entries)
            .with_essentials(1))
    }

    fn goals(&mut self) -> Result<Section> {
        let mut goals = self.live(Kind::Goal)?;
        goals.retain(|goal| journal::status_of(goal) == Status::Active);
        goals.sort_by_cached_key(|goal| Reverse(journal::rank_of(goal)));
        Ok(self.section("Active goals", 2, goals))
    }

    fn in_progress(&mut self) -> Result<Section> {
        let mut runs = self.live(Kind::Task)?;
        runs.retain(|run| matches!(run.get(STATUS), Some(Status::Waiting | Status::Running)));
        let mut section = self.section("In progress", 2, runs);
        match state::stored(self.call, None) {
            Ok(states) => {
                for (key, state) in states.iter().filter(|(_, state)| state.is_active()) {
                    section.items.push(bullet("mode", &mode_line(key, state)));
                }
            }
            Err(problem) => self.call.warn(problem),
        }
        Ok(section)
    }

    fn project_facts(&self) -> Section {
        let stand_in = self
            .stand_ins
            .iter()
            .find(|document| document.layout == Layout::ProjectMemory);
        let (heading, document) = match stand_in {
            Some(stand_in) => (
                "Build and stack, from an earlier commit",
                Some(stand_in.clone()),
            ),
            None => (
                "Build and stack",
                self.call.store().read(PROJECT_MEMORY).unwrap_or_default(),
            ),
        };
        let items = document.as_deref().map(section_items).unwrap_or_default();
        Section {
            heading,
            weight: 2,
            items,
            beyond: KindCounts::new(),
        }
    }

    /// What others committed lately. An entry that is relevant keeps its rank among those, and
    /// names its author there.
    fn news(&mut self) -> Result<Section> {
        let mut ids = self.remarks.git.news.headlines.clone();
        ids.retain(|id| !self.relevant.contains(id));
        let mut news = self.live_with_ids(Kind::ALL, ids)?;
        news.retain(|view| self.remarks.git.news.author_of(view).is_some());
        let mut news = newest_first(news);
        news.sort_by_key(|view| view.kind.storage() == Storage::Journal);
        Ok(self.section("Committed by others in the last 7 days", 2, news))
    }

    /// What is relevant comes first. With no task, the newest follow it, and last those that a
    /// trigger will bring.
    fn memories(&mut self, relevant: Relevant, has_task: bool) -> Result<Section> {
        let heading = if has_task {
            "Relevant to this task"
        } else {
            "Memories and notes"
        };
        let mut section = self.section(heading, 5, relevant.entries);
        if has_task {
            // Search does not see the stand-in for a broken file.
            let entries = self
                .stand_ins
                .iter()
                .flat_map(|document| document.entries());
            let mut recovered =
                self.live_with_ids(&DURABLE_KINDS, entries.map(|entry| entry.id).collect())?;
            recovered.retain(|view| self.remarks.recovered_files.contains(view.file()));
            self.place(&mut section, newest_first(recovered));
        } else {
            let durable = |has_triggers| Filter {
                has_triggers: Some(has_triggers),
                ..Filter::live(&DURABLE_KINDS)
            };
            self.place_newest(&mut section, durable(false))?;
            let recent = Filter {
                kinds: Kind::of_journal(),
                since: Some(Time::now().days_earlier(RECENT_DAYS)),
                ..Filter::default()
            };
            self.place_newest(&mut section, recent)?;
            self.place_newest(&mut section, durable(true))?;
        }
        Ok(section.with_essentials(relevant.essentials))
    }

    fn live_with_ids(&self, kinds: &[Kind], ids: Vec<Id>) -> Result<Vec<EntryView>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.catalog.all(&Filter {
            ids: Some(ids),
            ..Filter::live(kinds)
        })
    }
}
