//! Conflict markers: writing them, and reading the sides back from a file that has them.

use super::{Conflict, Sides};
use crate::format::escape::marker;

/// Both versions between markers, whose labels say what each side did.
pub fn enclose(ours: &str, theirs: &str, conflict: Option<&Conflict>) -> String {
    let label = |side: &str, deed: Option<&String>| {
        deed.map_or(side.into(), |deed| format!("{side} {deed}"))
    };
    let ended = |text: &str| {
        if text.is_empty() || text.ends_with('\n') {
            text.into()
        } else {
            format!("{text}\n")
        }
    };
    format!(
        "<<<<<<< {}\n{}=======\n{}>>>>>>> {}\n",
        label("ours", conflict.map(|it| &it.ours)),
        ended(ours),
        ended(theirs),
        label("theirs", conflict.map(|it| &it.theirs)),
    )
}

/// One text from two that differ only in their conflicts. Keeping either side of the markers
/// gives that text back, in JSON perhaps with a trailing comma.
pub fn enclose_differences(
    ours: &str,
    theirs: &str,
    conflicts: &[Conflict],
    is_json: bool,
) -> String {
    let patch = diffy::DiffOptions::new()
        .set_context_len(0)
        .create_patch(ours, theirs);
    let lines: Vec<&str> = ours.split_inclusive('\n').collect();
    let (mut text, mut copied) = (String::new(), 0);
    for (place, hunk) in patch.hunks().iter().enumerate() {
        let old = hunk.old_range();
        // An empty range names the line before it.
        let start = if old.is_empty() {
            old.start()
        } else {
            old.start() - 1
        };
        let added = hunk.lines().iter().filter_map(|line| match line {
            diffy::Line::Insert(line) => Some(*line),
            _ => None,
        });
        let conflict = conflicts
            .get(place)
            .filter(|_| conflicts.len() == patch.hunks().len());
        text += &lines[copied..start].concat();
        copied = start + old.len();
        let added = Vec::from_iter(added);
        let (mut ours, mut theirs) = (&lines[start..copied], &added[..]);
        // Deleting a list's last item takes the comma from the one above, which nobody contests.
        if is_json
            && ours.len() != theirs.len()
            && let ([one, our_rest @ ..], [other, their_rest @ ..]) = (ours, theirs)
            && one.trim_end_matches([',', '\n']) == other.trim_end_matches([',', '\n'])
        {
            text += if one.len() > other.len() { one } else { other };
            (ours, theirs) = (our_rest, their_rest);
        }
        text += &enclose(&ours.concat(), &theirs.concat(), conflict);
    }
    text + &lines[copied..].concat()
}

pub struct Marked {
    /// The base has only what stands outside the markers, unless `has_base`.
    pub sides: Sides<String>,
    pub has_base: bool,
}

/// `None` if the text has no markers, or they do not pair up.
pub fn unmark(text: &str) -> Option<Marked> {
    let mut sides = Sides {
        base: String::new(),
        ours: String::new(),
        theirs: String::new(),
    };
    let (mut within, mut count, mut bases) = (None, 0, 0);
    for line in text.split_inclusive('\n') {
        match (within, marker(line.trim_end_matches(['\n', '\r']))) {
            (None, Some('<')) => (within, count) = (Some('<'), count + 1),
            (Some('<'), Some('|')) => (within, bases) = (Some('|'), bases + 1),
            (Some('<' | '|'), Some('=')) => within = Some('='),
            (Some('='), Some('>')) => within = None,
            (_, Some('<' | '>')) => return None,
            (None, _) => [&mut sides.base, &mut sides.ours, &mut sides.theirs]
                .into_iter()
                .for_each(|it| *it += line),
            (Some('<'), _) => sides.ours += line,
            (Some('|'), _) => sides.base += line,
            (Some(_), _) => sides.theirs += line,
        }
    }
    (count > 0 && within.is_none()).then_some(Marked {
        sides,
        has_base: bases == count,
    })
}
