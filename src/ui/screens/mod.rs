//! The handlers of GET, one a screen. Each asks the operations, and hands their answers to a view.

pub mod activity;
pub mod attention;
pub mod browse;
pub mod entry;
pub mod notepad;
pub mod work;
