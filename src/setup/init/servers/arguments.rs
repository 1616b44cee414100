//! The words after the program's name in a server's entry.

const FLAG: &str = "--tools";

/// Returns `arguments` with `--tools` set to `toolsets`, or as they are without any.
pub fn with_toolsets(mut arguments: Vec<String>, toolsets: Option<&str>) -> Vec<String> {
    let Some(toolsets) = toolsets else {
        return arguments;
    };
    let joined = format!("{FLAG}=");
    match arguments
        .iter()
        .position(|word| word == FLAG || word.starts_with(&joined))
    {
        Some(at) if arguments[at] != FLAG => arguments[at] = joined + toolsets,
        Some(at) if at + 1 < arguments.len() => arguments[at + 1] = toolsets.into(),
        Some(_) => arguments.push(toolsets.into()),
        None => arguments.extend([FLAG.into(), toolsets.into()]),
    }
    arguments
}
