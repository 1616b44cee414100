//! Goals, runs, modes and reasoning.

use maud::{Markup, html};
use serde_json::Value;

use super::icons::Icon;
use super::layout::{Screen, Tab};
use super::{forms, graph, parts};
use crate::catalog::EntryView;
use crate::memory::journal::{rank_of, status_of};
use crate::memory::state::{ModeState, StateKey};
use crate::model::{Status, digest, excerpt};
use crate::reasoning::SavedGraph;
use crate::runs::atlas::plan::PlanItem;
use crate::runs::atlas::{Progress, Task};
use crate::ui::params::Params;

pub struct WorkPage {
    /// The active ones first.
    pub goals: Vec<EntryView>,
    pub goal_count: usize,
    pub runs: Vec<Task>,
    pub run_count: usize,
    pub modes: Vec<(StateKey, ModeState)>,
    pub graphs: Vec<SavedGraph>,
}

pub fn screen(page: &WorkPage, can_write: bool) -> Screen {
    let goals = html! {
        @if page.goals.is_empty() {
            (parts::nothing("No goals yet. An agent sets one with `set_goal`."))
        } @else {
            ul.card.flush.rows { @for view in &page.goals { (goal(view, can_write)) } }
        }
        @if page.goal_count > page.goals.len() { p { a href="browse?kind=goal" { "Browse all " (page.goal_count) " goals" } } }
    };
    let runs = html! {
        @if page.runs.is_empty() { (parts::nothing("No runs yet. An agent starts one with `execute_atlas_task`.")) }
        @for task in &page.runs { (run(task)) }
        @if page.run_count > page.runs.len() { p { a href="browse?kind=task" { "Browse all " (page.run_count) " runs" } } }
    };
    let modes = html! {
        @if page.modes.is_empty() {
            (parts::nothing("No mode is active."))
        } @else {
            ul.card.flush.rows { @for (key, state) in &page.modes { (mode(key, state)) } }
        }
    };
    let graphs = html! {
        @if page.graphs.is_empty() { (parts::nothing("No graphs yet. An agent makes one with `asr_got_query`.")) }
        @for (position, saved) in page.graphs.iter().enumerate() {
            details.card.panel id={"graph-" (digest(&saved.path)[..12])} open[position == 0] {
                summary { strong { (excerpt(saved.question(), 120)) } span.meta { (parts::moment(saved.time)) } }
                (graph::picture(saved))
            }
        }
    };
    let body = html! {
        (parts::heading("Work", "What agents are working towards, and how far they are.", &html! {}))
        (parts::section("goals", "Goals", "", &goals))
        (parts::section("runs", "ATLAS runs", "", &runs))
        (parts::section("modes", "Active modes", "", &modes))
        (parts::section("graphs", "Reasoning", "", &graphs))
    };
    Screen::new(Tab::Work, "Work", body)
}

fn goal(view: &EntryView, can_write: bool) -> Markup {
    let status = status_of(view);
    let button = |status: Status, label| {
        let values = Params::default().with("id", view.id).with("status", status);
        forms::button("set-status", &values, "", label)
    };
    html! {
        li id={"row-" (view.id)} .editable {
            div.shown {
                a.summary href=(parts::entry_address(view.id)) { (parts::title_of(view)) }
                div.meta { (parts::status_badge(status)) span { "priority " (rank_of(view).0) } (parts::date(view.time)) (parts::tags(view)) }
            }
            @if can_write {
                div.buttons {
                    @if status == Status::Active {
                        (button(Status::Completed, "Complete")) (button(Status::Abandoned, "Abandon"))
                    } @else {
                        (button(Status::Active, "Reopen"))
                    }
                }
            }
        }
    }
}

fn run(task: &Task) -> Markup {
    let status = task.status();
    let done = task
        .items
        .iter()
        .filter(|item| item.progress == Progress::Completed)
        .count();
    let is_under_way = matches!(status, Status::Waiting | Status::Running);
    let due = task.due().filter(|_| is_under_way).map(|item| item.stage);
    html! {
        details.card.panel id={"run-" (task.entry.id)} open[is_under_way] {
            summary {
                strong { (parts::title_of(&task.entry)) }
                span.meta { (parts::status_badge(status)) span { (done) " of " (task.items.len()) " steps" } (parts::date(task.entry.time)) }
            }
            ol.steps { @for (position, item) in task.items.iter().enumerate() { (step(position + 1, item, due == Some(item.stage))) } }
            p { a href=(parts::entry_address(task.entry.id)) { "Details" } }
        }
    }
}

fn step(number: usize, item: &PlanItem, is_due: bool) -> Markup {
    let state = if is_due { "due" } else { item.progress.name() };
    html! {
        li class=(state) {
            span.marker aria-hidden="true" { @if item.progress == Progress::Completed { (Icon::Check) } @else { (number) } }
            div {
                div.meta { strong { (item.stage) } span { (state) } (parts::moment(item.time)) }
                @if item.progress != Progress::Pending { (parts::json(&item.answer)) }
            }
        }
    }
}

fn mode(key: &StateKey, state: &ModeState) -> Markup {
    let mut values = state.values.clone();
    values.retain(|name, _| name != "_meta" && name != "active");
    html! {
        li {
            div {
                div.meta {
                    strong { (key.mode) }
                    @if let Some(session) = &key.session { code { (excerpt(session, 40)) } }
                    @if state.is_stale() { span.badge.warn { "untouched for over a day" } }
                    (parts::moment(Some(state.updated)))
                }
                @if !values.is_empty() { (parts::json(&Value::Object(values))) }
            }
        }
    }
}
