//! Notepad and project.

use crate::catalog::{Catalog, Filter};
use crate::memory::{notepad, project_memory};
use crate::model::{Kind, Result};
use crate::ui::site::Visit;
use crate::ui::views::layout::Screen;
use crate::ui::views::notepad::{NotepadPage, screen};

/// Of each list. Browse has the rest.
const MAX_ENTRIES: usize = 30;

pub fn show(visit: &Visit) -> Result<Screen> {
    let catalog = Catalog::of(visit.call);
    let newest = |kind| catalog.list(&Filter::live(&[kind]), MAX_ENTRIES);
    let page = NotepadPage {
        priority: notepad::whole_priority(visit.call),
        working: newest(Kind::Working)?,
        manual: newest(Kind::Manual)?,
        directives: newest(Kind::Directive)?,
        notes: newest(Kind::Note)?,
        sections: project_memory::sections(visit.call),
    };
    Ok(screen(&page, visit.can_write))
}
