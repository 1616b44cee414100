//! Large stores, written directly in the format of docs/files.md, since `import` syncs each file.

use std::fs;
use std::path::Path;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use crate::support::corpus::Corpus;
use crate::support::project::{FIRST_TIME, Project};

/// The size at which the program starts another journal file.
const JOURNAL_FILE_BYTES: usize = 64 << 10;
const SLUG_WORDS: usize = 5;
/// Longer than a tick of the file system's clock. A file younger than that is read again each time.
pub const SETTLING_TIME: Duration = Duration::from_millis(200);

/// When a store's entries were written.
#[derive(Clone, Copy)]
pub enum Age {
    /// From the start of 2026, over as long as 100,000 entries take at one a minute.
    Old,
    /// Within the last 7 days, so that each is a candidate for the briefing.
    Recent,
}

impl Age {
    pub fn label(self) -> &'static str {
        match self {
            Self::Old => "old",
            Self::Recent => "recent",
        }
    }

    /// Returns `count` evenly spread times, in order.
    fn times(self, count: usize) -> impl Iterator<Item = DateTime<Utc>> {
        let span = match self {
            Self::Old => TimeDelta::minutes(100_000),
            Self::Recent => TimeDelta::days(6),
        };
        let first = match self {
            Self::Old => DateTime::from_timestamp(FIRST_TIME, 0).unwrap(),
            Self::Recent => Utc::now() - span,
        };
        let count = i32::try_from(count).unwrap();
        (0..count).map(move |number| first + span / count * number)
    }
}

pub fn with_memory_files(corpus: &mut Corpus, count: usize) -> Project {
    let project = Project::new();
    let folder = project.store_path("memories");
    fs::create_dir_all(&folder).unwrap();
    for (number, time) in Age::Old.times(count).enumerate() {
        let id = id_of(number);
        let time = time.format("%Y-%m-%dT%H:%M:%SZ");
        let text = corpus.text();
        let slug: Vec<_> = text.split(' ').take(SLUG_WORDS).collect();
        let name = format!("{}-{id}.md", slug.join("-"));
        let content = format!("---\nid: {id}\nstatus: active\ntime: {time}\n---\n\n{text}\n");
        fs::write(folder.join(name), content).unwrap();
    }
    std::thread::sleep(SETTLING_TIME);
    project
}

/// The store has a Priority Context too, as the speed benchmark's has.
pub fn with_journal(corpus: &mut Corpus, count: usize, age: Age) -> Project {
    let project = Project::new();
    let mut content = String::new();
    for (number, time) in age.times(count).enumerate() {
        let heading = time.format("### %Y-%m-%d %H:%M:%S UTC - observation");
        let text = corpus.text();
        content += &format!("{heading}\n{text}\n<!-- id: {} -->\n\n", id_of(number));
        if content.len() >= JOURNAL_FILE_BYTES || number + 1 == count {
            let path = format!("journal/{}-{number:08}.md", time.format("%Y-%m/%Y-%m-%d"));
            write_file(&project.store_path(path), &content);
            content.clear();
        }
    }
    let notepad = "## Priority Context\n\nRelease on Friday\n";
    write_file(&project.store_path("notepad.md"), notepad);
    std::thread::sleep(SETTLING_TIME);
    project
}

/// Returns distinct ids of 12 digits that are in no order, like the program's random ones.
fn id_of(number: usize) -> u64 {
    const SMALLEST: u64 = 100_000_000_000;
    const RANGE: u64 = 900_000_000_000;
    // It shares no factor with the range, so no id comes twice.
    const STRIDE: u64 = 556_230_589_879;
    SMALLEST + number as u64 * STRIDE % RANGE
}

pub fn write_file(path: &Path, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
