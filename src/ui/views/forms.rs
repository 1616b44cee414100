//! Forms and their controls. Every control has a label.

use maud::{Markup, html};

use crate::model::Id;
use crate::ui::params::Params;

pub fn hidden(values: &Params) -> Markup {
    html! { @for (name, value) in values.iter() { input type="hidden" name=(name) value=(value); } }
}

/// A button that posts `values` to an action.
pub fn button(action: &str, values: &Params, class: &str, label: &str) -> Markup {
    html! {
        form.single method="post" action={"do/" (action)} {
            (hidden(values))
            button class=(class) { (label) }
        }
    }
}

pub fn forget_button(id: Id) -> Markup {
    button(
        "forget",
        &Params::default().with("id", id),
        "danger",
        "Forget",
    )
}

/// A form that is folded away behind a button. Its `id` keeps a draft in place across updates.
pub fn folded(id: &str, opener: &str, action: &str, submit: &str, controls: &Markup) -> Markup {
    html! {
        details.fold id=(id) {
            summary.button { (opener) }
            form.stack method="post" action={"do/" (action)} {
                (controls)
                div.buttons {
                    button.primary { (submit) }
                    button type="reset" { "Cancel" }
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub name: &'a str,
    pub label: &'a str,
    pub hint: &'a str,
    pub value: &'a str,
}

impl<'a> Control<'a> {
    pub fn new(name: &'a str, label: &'a str) -> Self {
        Self {
            name,
            label,
            hint: "",
            value: "",
        }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn value(self, value: &'a str) -> Self {
        Self { value, ..self }
    }

    pub fn line(self) -> Markup {
        self.labelled(
            &html! { input type="text" name=(self.name) value=(self.value) autocomplete="off"; },
        )
    }

    pub fn prose(self, rows: usize) -> Markup {
        self.labelled(&html! { textarea name=(self.name) rows=(rows) dir="auto" { (self.value) } })
    }

    pub fn code(self, rows: usize) -> Markup {
        self.labelled(&html! { textarea.mono name=(self.name) rows=(rows) spellcheck="false" { (self.value) } })
    }

    /// Each option is a value and its label.
    pub fn choice(self, options: &[(&str, &str)]) -> Markup {
        self.labelled(&html! {
            select name=(self.name) {
                @for (value, label) in options {
                    option value=(value) selected[self.value == *value] { (label) }
                }
            }
        })
    }

    fn labelled(self, control: &Markup) -> Markup {
        html! {
            label.field {
                span.label { (self.label) @if !self.hint.is_empty() { " " small { (self.hint) } } }
                (control)
            }
        }
    }
}
