//! Colour, for a terminal only.

use std::env;
use std::fmt::Display;
use std::io::IsTerminal;
use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};

use crate::model::on_one_line;

pub const ID: Style = AnsiColor::Yellow.on_default();
pub const KIND: Style = AnsiColor::Cyan.on_default();
pub const ALERT: Style = AnsiColor::Red.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const HEADING: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| {
    std::io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
});

/// Returns `text` on one line and safe to print, and styled if stdout shows colour.
pub fn paint(style: Style, text: impl Display) -> String {
    let text = on_one_line(&text.to_string());
    if *HAS_COLOUR {
        format!("{style}{text}{style:#}")
    } else {
        text
    }
}
