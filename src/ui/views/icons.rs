//! Line icons on a grid of 24. Each stands beside a word, so screen readers pass over it.

use maud::{Markup, Render, html};

#[derive(Clone, Copy)]
pub enum Icon {
    Inbox,
    Search,
    Notepad,
    Pulse,
    Target,
    Check,
    Plus,
    Shield,
}

impl Render for Icon {
    fn render(&self) -> Markup {
        let outline = match self {
            Self::Inbox => "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
            Self::Search => "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5",
            Self::Notepad => "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
            Self::Pulse => "M2 12h5l3-8 4 16 3-8h5",
            Self::Target => "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
            Self::Check => "M5 13l4 4L19 7",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Shield => "M12 3l8 3v6c0 4-3 8-8 9c-5-1-8-5-8-9V6z",
        };
        html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(outline) {} } }
    }
}
