//! The vectors that a process keeps between searches, by shard and slot.

use super::engine::VectorCell;

/// A project has up to eight shards, and a shard gets a new epoch when it is built anew.
const MAX_EPOCHS: usize = 64;

/// A slot's entry never changes within an epoch, so its vector holds for as long as the slot lives.
#[derive(Default)]
pub struct SlotVectors {
    /// The most recently used last.
    epochs: Vec<EpochVectors>,
}

struct EpochVectors {
    epoch: u64,
    /// By slot. `None` for one that is not searchable, or that no search has met yet.
    cells: Vec<Option<VectorCell>>,
}

impl SlotVectors {
    /// Returns the cells of an epoch's first `slots` slots. To make room for a new epoch, it drops
    /// the one that was used longest ago.
    pub fn cells(&mut self, epoch: u64, slots: usize) -> &mut [Option<VectorCell>] {
        let mut cells = match self.epochs.iter().position(|known| known.epoch == epoch) {
            Some(index) => self.epochs.remove(index).cells,
            None => Vec::new(),
        };
        if cells.len() < slots {
            cells.resize(slots, None);
        }
        if self.epochs.len() >= MAX_EPOCHS {
            self.epochs.remove(0);
        }
        let last = self.epochs.len();
        self.epochs.push(EpochVectors { epoch, cells });
        &mut self.epochs[last].cells[..slots]
    }

    /// Drops every vector, which cancels the jobs that have not begun.
    pub fn clear(&mut self) {
        self.epochs.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_epoch_keeps_its_cells_as_it_grows() {
        let mut vectors = SlotVectors::default();
        vectors.cells(7, 1)[0] = Some(VectorCell::default());
        assert!(matches!(vectors.cells(7, 2), [Some(_), None]));
        assert!(matches!(vectors.cells(8, 1), [None]));
    }

    #[test]
    fn the_epoch_that_was_used_longest_ago_makes_room() {
        let mut vectors = SlotVectors::default();
        for epoch in 0..MAX_EPOCHS as u64 {
            vectors.cells(epoch, 1)[0] = Some(VectorCell::default());
        }
        vectors.cells(0, 1);
        vectors.cells(u64::MAX, 1);
        assert!(matches!(vectors.cells(0, 1), [Some(_)]));
        assert!(matches!(vectors.cells(2, 1), [Some(_)]));
        assert!(matches!(vectors.cells(1, 1), [None]));
    }
}
