//! What a client sends to the hook.

use crate::hook::{Payload, event_of};
use crate::shell::{self, Access, SimpleCommand, patched_files};
use crate::triggers::{CommandTrigger, ErrorTrigger, Output};

/// An event means the same with a byte order mark.
pub fn hook_event(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let text = text.trim_start_matches('\u{FEFF}');
    let moment = |text: &str| {
        let payload = Payload::parse(text.as_bytes()).ok()??;
        Some(event_of(&payload)?.moment)
    };
    assert_eq!(moment(text), moment(&format!("\u{FEFF}{text}")));
}

/// Any text can be parsed or refused, and in quotes behind `echo` it runs nothing. As an error,
/// it is found in an output that quotes it.
pub fn shell_line(input: &[u8]) {
    let line = String::from_utf8_lossy(input).replace('\0', "");
    for command in shell::parse(&line).unwrap_or_default() {
        command.files();
    }
    let _ = CommandTrigger::parse(&line);
    let mention = format!("echo '{}'", line.replace('\'', ""));
    let commands = shell::parse(&mention).unwrap_or_default();
    assert!(commands.iter().all(|command| command.program == "echo"));
    assert_eq!(commands.iter().flat_map(SimpleCommand::files).count(), 0);

    if let Ok(trigger) = ErrorTrigger::parse(&line) {
        let output = Output::new(&line);
        assert!(trigger.matches(&output) && output.heads().contains(trigger.head()));
    }
}

/// Any text is a patch, and as the content of an added file it comes through whole.
pub fn patch(input: &[u8]) {
    let text = String::from_utf8_lossy(input).replace('\r', "");
    patched_files(&text);
    let content: String = text.lines().flat_map(|line| [line, "\n"]).collect();
    let lines: String = text.lines().flat_map(|line| ["+", line, "\n"]).collect();
    let files = patched_files(&format!(
        "*** Begin Patch\n*** Add File: a\n{lines}*** End Patch\n"
    ));
    assert!(matches!(&files[..], [file] if file.access == Access::Overwrite(Some(content))));
}
