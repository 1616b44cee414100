//! The examples' stories, told against the built binary.

#[path = "../../examples/debugging/story.rs"]
mod debugging;
#[path = "../../examples/guard/story.rs"]
mod guard;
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
fn the_guard_example_stops_the_second_slip_alone() {
    let scratch = Scratch::new();
    scratch.write("README.md", "");
    let mut out = Vec::new();
    guard::tell(
        &scratch.root,
        &mut scratch.serve(),
        || scratch.command(&[]),
        &mut out,
    )
    .unwrap();
    let out = String::from_utf8(out).unwrap();
    for part in [
        "npm install zod\n(the command runs)",
        "standing correction",
        "npm install left-pad\nThis call was not run",
        "pnpm add left-pad\n(the command runs)",
    ] {
        assert!(out.contains(part), "{out}");
    }
}

/// Bayes' rule as docs/reasoning.md gives it: each observation is worth odds of 3 to 1.
/// `net_support` is the number of those that support, less those that contradict.
fn posterior(prior: f64, net_support: i32) -> f64 {
    let odds = prior / (1.0 - prior) * 3_f64.powi(net_support);
    odds / (1.0 + odds)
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
    // The pool's odds of 2:3 are tripled twice, to 6:1, and 6/7 is 0.86.
    let pool = posterior(0.4, 2);
    // The gateway's odds of 3:2 fall to a third, 1:2, and 1/3 is 0.33.
    let gateway = posterior(0.6, -1);
    assert_eq!(format!("{pool:.2} {gateway:.2}"), "0.86 0.33");
    for part in [
        "Best supported: The connection pool",
        &format!("{pool:.2}, from a prior of 0.40"),
        &format!("{gateway:.2}, from a prior of 0.60"),
        "- Against: The gateway",
        "not counted:\n- ",
    ] {
        assert!(after.contains(part), "{after}");
    }
}
