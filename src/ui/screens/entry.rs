//! Entry.

use crate::activity::RecentActivity;
use crate::guards::{self, GuardState};
use crate::memory::details::details;
use crate::model::Result;
use crate::review;
use crate::ui::site::Visit;
use crate::ui::views::entry::{EntryPage, screen};
use crate::ui::views::layout::Screen;

pub fn show(visit: &Visit) -> Result<Screen> {
    let call = visit.call;
    let details = details(call, visit.params.required("id")?)?;
    let view = &details.view;
    let awaits_approval = details.guard == Some(GuardState::Unapproved);
    let page = EntryPage {
        anchors: review::anchored_code(call, view),
        approval: guards::approval_request(call, view).filter(|_| awaits_approval),
        tally: RecentActivity::read(call).tally(view.id),
        details,
    };
    Ok(screen(&page, visit.can_write))
}
