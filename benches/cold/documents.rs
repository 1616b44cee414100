//! The project's own documents and rule files, read in place.

use crate::measures::{against_ripgrep_in, build_index};
use crate::stores::{SETTLING_TIME, write_file};
use crate::support::corpus::Corpus;
use crate::support::project::Project;

const SECTIONS: usize = 8;
const PARAGRAPHS: usize = 4;

/// Each has about 5 KB. The project has no store.
pub fn search(corpus: &mut Corpus, count: usize) {
    let project = Project::new();
    for number in 0..count {
        let mut text = format!("# {}\n\n", corpus.query());
        for _ in 0..SECTIONS {
            text += &format!("## {}\n\n", corpus.query());
            for _ in 0..PARAGRAPHS {
                text += &format!("{}.\n\n", corpus.text());
            }
        }
        let path = format!("docs/part{}/page{number}.md", number % 40);
        write_file(&project.root.join(path), &text);
    }
    project.commit();
    std::thread::sleep(SETTLING_TIME);
    build_index(&project);
    let measure = format!("`search`, {count} documents");
    against_ripgrep_in("docs", &project, corpus, measure, "at least 1");
}
