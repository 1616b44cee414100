//! Which code answers each address. A GET reaches only `screens/`, and a POST only `actions/`.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::actions::{self, Rejection};
use super::changes::ChangeCounter;
use super::params::Params;
use super::site::{Site, Visit};
use super::views::feedback::{self, Done};
use super::views::layout::{self, PageFrame, Screen};
use super::{entry_form, response, screens};
use crate::model::{Error, Result};

pub struct Routes {
    site: Site,
    changes: ChangeCounter,
}

fn screen(name: &str, visit: &Visit) -> Result<Screen> {
    match name {
        "" => screens::attention::show(visit),
        "browse" => screens::browse::show(visit),
        "new" => screens::browse::show_new(visit),
        "entry" => screens::entry::show(visit),
        "notepad" => screens::notepad::show(visit),
        "activity" => screens::activity::show(visit),
        "work" => screens::work::show(visit),
        _ => Err(Error::not_found("There is no such page.")),
    }
}

fn action(name: &str, visit: &Visit) -> Result<Done, Rejection> {
    match name {
        "do/remember" => actions::entries::remember(visit),
        "do/edit" => actions::entries::edit(visit),
        "do/tag" => actions::entries::tag(visit),
        "do/forget" => actions::removal::forget(visit),
        "do/bring-back" => actions::removal::bring_back(visit),
        "do/withdraw" => actions::removal::withdraw(visit),
        "do/revert" => actions::entries::revert(visit),
        "do/move" => actions::entries::move_to(visit),
        "do/set-status" => actions::entries::set_status(visit),
        "do/verify" => actions::review::verify(visit),
        "do/tell-apart" => actions::review::tell_apart(visit),
        "do/fix" => actions::review::fix(visit),
        "do/approve" => actions::review::approve(visit),
        "do/priority" => actions::notepad::priority(visit),
        "do/add" => actions::notepad::add(visit),
        "do/section" => actions::notepad::section(visit),
        _ => Err(Error::not_found("There is no such action.").into()),
    }
}

impl Routes {
    pub fn new(site: Site) -> Result<Self> {
        let changes = ChangeCounter::start(&site.open_call()?);
        Ok(Self { site, changes })
    }

    pub fn get(&self, name: &str, params: &Params) -> Response {
        let can_write = !self.site.is_read_only;
        let mut frame = PageFrame {
            root: &self.site.root,
            can_write,
            stamp: String::new(),
            warnings: Vec::new(),
        };
        let call = match self.site.open_call() {
            Ok(call) => call,
            Err(error) => return failed_screen(&frame, &error),
        };
        // Taken first, so that a change during the reading is not missed.
        frame.stamp = self.changes.stamp(&call);
        if name == "changes" {
            return frame.stamp.into_response();
        }
        let shown = screen(
            name,
            &Visit {
                call: &call,
                params,
                can_write,
            },
        );
        frame.warnings = call.take_warnings();
        match shown {
            Ok(screen) => response::html(StatusCode::OK, layout::page(&frame, &screen)),
            Err(error) => failed_screen(&frame, &error),
        }
    }

    pub fn post(&self, name: &str, params: &Params) -> Response {
        if self.site.is_read_only {
            let error =
                Error::denied("This page was started with --read-only, so nothing was changed.");
            return refused(None, &error);
        }
        let call = match self.site.open_call() {
            Ok(call) => call,
            Err(error) => return refused(None, &error),
        };
        match action(
            name,
            &Visit {
                call: &call,
                params,
                can_write: true,
            },
        ) {
            Ok(done) => response::html(
                StatusCode::OK,
                feedback::notice(&done, &call.take_warnings()),
            ),
            Err(Rejection::Conflict(both)) => response::html(StatusCode::CONFLICT, both),
            Err(Rejection::Failed(error)) => {
                refused(entry_form::field_at_fault(&call, params, &error), &error)
            }
        }
    }
}

fn failed_screen(frame: &PageFrame, error: &Error) -> Response {
    response::html(
        response::status_of(error),
        layout::page(frame, &layout::failure(error)),
    )
}

fn refused(field: Option<&str>, error: &Error) -> Response {
    response::html(
        response::status_of(error),
        feedback::problem(field, &error.message),
    )
}
