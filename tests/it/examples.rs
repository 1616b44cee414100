//! The examples' stories, told against the built binary.

#[path = "../../examples/debugging/story.rs"]
mod debugging;
#[path = "../../examples/hand_edit/story.rs"]
mod hand_edit;

use crate::support::Scratch;

#[test]
fn the_hand_edit_example_ends_with_everyones_work() {
    let scratch = Scratch::new();
    let mut out = Vec::new();
    hand_edit::tell(&scratch.root, &mut scratch.serve(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let (_, last_read) = out.split_once("\n4. ").unwrap();
    for part in [
        "port 8080",
        "cold cache",
        "only fails in CI",
        "warming the cache",
    ] {
        assert!(last_read.contains(part), "{out}");
    }
}

#[test]
fn the_debugging_example_changes_its_mind_as_worked_out_by_hand() {
    let scratch = Scratch::new();
    let mut out = Vec::new();
    debugging::tell(&mut scratch.serve(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let (before, after) = out.split_once("== After").unwrap();
    assert!(
        before.contains("Likeliest by its prior alone: The payment gateway"),
        "{before}"
    );
    for part in [
        "Best supported: The connection pool",
        "0.86, from a prior of 0.40",
        "0.33, from a prior of 0.60",
        "- Against: The gateway",
        "not counted:\n- ",
    ] {
        assert!(after.contains(part), "{after}");
    }
}
