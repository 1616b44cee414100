//! Which slots hold a term. This is the only module that knows tantivy's index.
//!
//! Slots are numbered in the order in which they are added. A batch of them is one segment, built
//! in memory on the calling thread, so that an idle server has no thread of the index's.

use std::collections::HashMap;
use std::sync::Arc;

use tantivy::directory::RamDirectory;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexSettings, InvertedIndexReader, SegmentReader, TantivyDocument, Term};

/// A segment costs more to set up than a search takes, so this many slots wait in a plain map.
const MAX_WAITING: u32 = 512;
/// Only sizes the writer's first hash table, which grows.
const WRITER_BYTES: usize = 4 << 20;
const TERMS: Field = Field::from_field_id(0);

#[derive(Clone, Copy)]
pub struct Posting {
    pub slot: u32,
    pub count: u32,
}

#[derive(Default)]
pub struct Postings {
    /// Each with the number of its first slot.
    segments: Vec<(u32, Arc<InvertedIndexReader>)>,
    waiting: HashMap<String, Vec<Posting>>,
    first_waiting: u32,
    end: u32,
}

impl Postings {
    /// Takes in the slots below `end`. `terms_of` gives a slot's terms, with spaces between.
    pub fn extend_to(
        &mut self,
        end: u32,
        mut terms_of: impl FnMut(u32) -> String,
    ) -> tantivy::Result<()> {
        if end - self.first_waiting > MAX_WAITING {
            let segment = segment((self.first_waiting..end).map(terms_of))?;
            self.segments
                .extend(segment.map(|segment| (self.first_waiting, segment)));
            (self.waiting, self.first_waiting) = (HashMap::new(), end);
        } else {
            (self.end..end).for_each(|slot| self.add_waiting(slot, &terms_of(slot)));
        }
        self.end = end;
        Ok(())
    }

    fn add_waiting(&mut self, slot: u32, terms: &str) {
        for term in terms.split_ascii_whitespace() {
            let postings = self.waiting.entry(term.into()).or_default();
            match postings.last_mut().filter(|last| last.slot == slot) {
                Some(last) => last.count += 1,
                None => postings.push(Posting { slot, count: 1 }),
            }
        }
    }

    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// In the order of the slots.
    pub fn of(&self, term: &str) -> tantivy::Result<Vec<Posting>> {
        let (key, mut found) = (Term::from_field_text(TERMS, term), Vec::new());
        for (first, segment) in &self.segments {
            let blocks = segment.read_block_postings(&key, IndexRecordOption::WithFreqs)?;
            let Some(mut blocks) = blocks else { continue };
            found.reserve(blocks.doc_freq() as usize);
            while !blocks.docs().is_empty() {
                let block = blocks.docs().iter().zip(blocks.freqs());
                found.extend(block.map(|(doc, &count)| Posting {
                    slot: first + doc,
                    count,
                }));
                blocks.advance();
            }
        }
        found.extend(self.waiting.get(term).into_iter().flatten());
        Ok(found)
    }
}

fn segment(
    slots: impl Iterator<Item = String>,
) -> tantivy::Result<Option<Arc<InvertedIndexReader>>> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    schema.add_text_field(
        "terms",
        TextOptions::default().set_indexing_options(indexing),
    );
    let settings = IndexSettings {
        docstore_compress_dedicated_thread: false,
        ..Default::default()
    };
    let mut writer = (Index::builder().schema(schema.build()).settings(settings))
        .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)?;
    for terms in slots {
        let mut document = TantivyDocument::new();
        document.add_text(TERMS, terms);
        writer.add_document(document)?;
    }
    let segments = writer.finalize()?.searchable_segments()?;
    segments
        .first()
        .map(|it| SegmentReader::open(it)?.inverted_index(TERMS))
        .transpose()
}
