//! Writes conflict markers.

use std::ops::Range;

use super::conflict::Conflict;

/// Starts a marker whose size is still open. No file that is merged has a NUL.
const DRAFT: char = '\0';

/// Puts both versions between drafts of markers, for [`with_marker_size`] to complete. With a
/// `conflict`, their labels say what each side did.
pub fn enclose(ours: &str, theirs: &str, conflict: Option<&Conflict>) -> String {
    let ours = with_final_newline(ours);
    let theirs = with_final_newline(theirs);
    match conflict {
        Some(conflict) => format!(
            "{DRAFT}< ours {}\n{ours}{DRAFT}=\n{theirs}{DRAFT}> theirs {}\n",
            conflict.ours, conflict.theirs
        ),
        None => format!("{DRAFT}< ours\n{ours}{DRAFT}=\n{theirs}{DRAFT}> theirs\n"),
    }
}

/// Turns the drafts that [`enclose`] wrote into markers of `size` characters.
pub fn with_marker_size(drafted: &str, size: usize) -> String {
    let mut text = String::with_capacity(drafted.len());
    for line in drafted.split_inclusive('\n') {
        if let Some(draft) = line.strip_prefix(DRAFT)
            && let Some((sign, label)) = draft.split_at_checked(1)
        {
            text += &sign.repeat(size);
            text += label;
        } else {
            text += line;
        }
    }
    text
}

/// Ends the last line, which would otherwise run into the marker after it.
pub fn with_final_newline(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') {
        text.into()
    } else {
        format!("{text}\n")
    }
}

/// Makes one text from two that differ only in their conflicts.
///
/// Keeping either side of the markers gives that text back, in JSON perhaps with a trailing comma.
pub fn enclose_differences(
    ours: &str,
    theirs: &str,
    conflicts: &[Conflict],
    is_json: bool,
) -> String {
    let patch = diffy::DiffOptions::new()
        .set_context_len(0)
        .create_patch(ours, theirs);
    let has_hunk_per_conflict = conflicts.len() == patch.hunks().len();
    let lines: Vec<&str> = ours.split_inclusive('\n').collect();
    let mut text = String::new();
    let mut copied = 0;
    for (index, hunk) in patch.hunks().iter().enumerate() {
        let replaced = replaced_range(hunk);
        text += &lines[copied..replaced.start].concat();
        copied = replaced.end;

        let inserted = inserted_lines(hunk);
        let mut our_lines = &lines[replaced];
        let mut their_lines = inserted.as_slice();
        if is_json && let Some(line) = shared_first_line(our_lines, their_lines) {
            text += line;
            our_lines = &our_lines[1..];
            their_lines = &their_lines[1..];
        }
        let conflict = has_hunk_per_conflict.then(|| &conflicts[index]);
        text += &enclose(&our_lines.concat(), &their_lines.concat(), conflict);
    }
    text + &lines[copied..].concat()
}

/// Returns the indices of the old lines that a hunk replaces.
fn replaced_range(hunk: &diffy::Hunk<str>) -> Range<usize> {
    let old = hunk.old_range();
    // Hunks count lines from 1, and an empty range names the line before it.
    let start = if old.is_empty() {
        old.start()
    } else {
        old.start() - 1
    };
    start..start + old.len()
}

fn inserted_lines<'a>(hunk: &diffy::Hunk<'a, str>) -> Vec<&'a str> {
    let mut inserted = Vec::new();
    for line in hunk.lines() {
        if let diffy::Line::Insert(line) = line {
            inserted.push(*line);
        }
    }
    inserted
}

/// Returns a hunk's first line, with its comma, if the sides differ there in that comma alone.
///
/// Deleting a list's last item takes the comma from the one above, which is no conflict.
fn shared_first_line<'a>(ours: &[&'a str], theirs: &[&'a str]) -> Option<&'a str> {
    const LINE_TAIL: [char; 2] = [',', '\n'];
    let our_line = *ours.first()?;
    let their_line = *theirs.first()?;
    if ours.len() == theirs.len()
        || our_line.trim_end_matches(LINE_TAIL) != their_line.trim_end_matches(LINE_TAIL)
    {
        return None;
    }
    if our_line.len() > their_line.len() {
        Some(our_line)
    } else {
        Some(their_line)
    }
}
