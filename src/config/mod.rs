//! Settings: the user's config.json, then the project's, checked once into a [`Config`].

pub mod approvals;
mod keys;
mod merged;
mod settings;
mod worker;

pub use keys::SettingKey;
pub use merged::Config;
pub use settings::{FILE, Settings, Sharing, check_format, is_plain_name};
pub use worker::Agent;
