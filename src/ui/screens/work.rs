//! Work: goals, runs, modes and graphs.

use crate::catalog::{Catalog, Filter};
use crate::memory::{journal, state};
use crate::model::{Kind, Result, Status};
use crate::reasoning::saved_graphs;
use crate::runs::atlas::Task;
use crate::ui::site::Visit;
use crate::ui::views::layout::Screen;
use crate::ui::views::work::{WorkPage, screen};

const MAX_ACTIVE_GOALS: usize = 50;
/// Of ended goals, of runs and of graphs.
const MAX_RECENT: usize = 10;

pub fn show(visit: &Visit) -> Result<Screen> {
    let call = visit.call;
    let catalog = Catalog::of(call);
    catalog.warn_of_broken_files(&[Kind::Goal, Kind::Task])?;

    let mut goals = journal::active_goals(call)?;
    goals.truncate(MAX_ACTIVE_GOALS);
    let recent_goals = catalog.list(&Filter::stored(&[Kind::Goal]), MAX_RECENT)?;
    let goal_count = recent_goals.total();
    let newest_first = recent_goals.entries.into_iter().rev();
    goals.extend(newest_first.filter(|goal| journal::status_of(goal) != Status::Active));

    let recent_runs = catalog.list(&Filter::stored(&[Kind::Task]), MAX_RECENT)?;
    let mut runs = Vec::new();
    for view in recent_runs.entries.iter().rev() {
        match Task::find(call, view.id) {
            Ok(task) => runs.push(task),
            Err(problem) => call.warn(problem),
        }
    }

    let mut modes = state::stored(call, None)?;
    modes.retain(|(_, state)| state.is_active());
    let page = WorkPage {
        goals,
        goal_count,
        runs,
        run_count: recent_runs.total(),
        modes,
        graphs: saved_graphs(call, MAX_RECENT)?,
    };
    Ok(screen(&page, visit.can_write))
}
