//! What a note says about itself in people's and other tools' words: its subject, its date, and
//! whether it still holds. The fields stay as they were typed, and all this is read from them.

mod dating;
mod head;
mod keys;
mod retirement;
mod subject;

pub use dating::{DateField, date_fields, time_in_fields};
pub use head::stated_date;
pub use keys::is_known_key;
pub use subject::MARKDOWN_EXTENSIONS;
