//! The examples' stories, told against the built binary.

#[path = "../../examples/hand_edit/story.rs"]
mod hand_edit;

use crate::support::Scratch;

#[test]
fn the_hand_edit_example_ends_with_everyones_work() {
    let (scratch, mut out) = (Scratch::new(), Vec::new());
    hand_edit::tell(&scratch.root, &mut scratch.serve(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let (_, last_read) = out.split_once("\n4. ").unwrap();
    for part in ["port 8080", "cold cache", "only fails in CI", "warming the cache"] {
        assert!(last_read.contains(part), "{out}");
    }
}
