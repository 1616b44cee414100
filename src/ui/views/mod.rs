//! HTML. A view is handed all that it shows, and changes nothing. `maud` escapes every value.

pub mod activity;
pub mod attention;
pub mod browse;
mod code;
mod editor;
pub mod entry;
pub mod feedback;
mod forms;
mod graph;
mod guard;
mod icons;
pub mod layout;
mod markdown;
pub mod notepad;
mod parts;
mod plain;
pub mod review_card;
pub mod work;
