//! The memories that go into a step's instructions.

use crate::catalog::{Catalog, Filter, Floor, Work};
use crate::model::{Id, Result};
use crate::rendering::{EntryLine, Length};
use crate::workspace::Call;

const LENGTH: Length = Length {
    whole: 800,
    excerpt: 400,
};

/// Returns a Markdown list of the entries that bear on `prose`, leaving out the run's own.
/// It is empty if none does. A worker's answer is stored in tracked files and may quote these, so
/// private and user memories are left out too.
pub fn recall_lines(call: &Call, prose: &str, limit: usize, run_id: Id) -> Result<String> {
    let work = Work {
        words: prose,
        paths: &[],
        floor: Floor::Step,
    };
    let filter = Filter {
        except_ids: vec![run_id],
        ..Filter::default()
    };
    let mut list = String::new();
    for view in Catalog::without_personal(call)
        .relevant(work, &filter)?
        .iter()
        .take(limit)
    {
        let line = EntryLine {
            view,
            remarks: Vec::new(),
            length: LENGTH,
            words: prose,
        };
        list.push_str(&line.render());
    }
    Ok(list)
}
