//! Programs that run another command: `sudo`, `env`, `bash -c` and their kind.

use super::command::SimpleCommand;

pub enum Inner<'a> {
    Words(&'a [String]),
    Script(String),
}

struct Wrapper {
    program: &'static str,
    /// The options that take the next word as their value.
    valued_options: &'static [&'static str],
    /// How many words stand between the options and the command.
    operands: usize,
}

const fn wrapper(
    program: &'static str,
    valued_options: &'static [&'static str],
    operands: usize,
) -> Wrapper {
    Wrapper {
        program,
        valued_options,
        operands,
    }
}

/// Runners such as `npx` and `uv run` are not here: to use one is often the very lesson.
const WRAPPERS: [Wrapper; 13] = [
    wrapper(
        "sudo",
        &[
            "-u", "-g", "-h", "-p", "-C", "-D", "-U", "--user", "--group",
        ],
        0,
    ),
    wrapper("doas", &["-u", "-C"], 0),
    wrapper("env", &["-u", "-C", "--unset", "--chdir"], 0),
    wrapper("time", &["-f", "-o"], 0),
    wrapper("nice", &["-n"], 0),
    wrapper("nohup", &[], 0),
    wrapper("setsid", &[], 0),
    wrapper("stdbuf", &["-i", "-o", "-e"], 0),
    wrapper("timeout", &["-s", "-k", "--signal", "--kill-after"], 1),
    wrapper("command", &[], 0),
    wrapper("exec", &["-a"], 0),
    wrapper("watch", &["-n"], 0),
    wrapper(
        "xargs",
        &["-I", "-n", "-P", "-L", "-d", "-a", "-E", "-s"],
        0,
    ),
];
const SHELLS: [&str; 5] = ["bash", "sh", "zsh", "dash", "ksh"];

/// Returns what a command runs in its turn, if anything.
pub fn inner(command: &SimpleCommand) -> Option<Inner<'_>> {
    let args = command.args.as_slice();
    match command.program.as_str() {
        program if SHELLS.contains(&program) => script_of_shell(command).map(Inner::Script),
        "eval" => Some(Inner::Script(args.join(" "))),
        // It only says where the program is.
        "command"
            if args
                .first()
                .is_some_and(|arg| arg.eq_ignore_ascii_case("-v")) =>
        {
            None
        }
        "find" => {
            let start = args
                .iter()
                .position(|arg| arg == "-exec" || arg == "-execdir")?;
            args[start + 1..]
                .split(|arg| arg == ";" || arg == "+")
                .next()
                .map(Inner::Words)
        }
        program => {
            let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.program == program)?;
            wrapper.command_in(args).map(Inner::Words)
        }
    }
}

impl Wrapper {
    fn command_in<'a>(&self, mut args: &'a [String]) -> Option<&'a [String]> {
        while let Some(arg) = args.first()
            && (arg.starts_with('-') || arg.contains('='))
        {
            let length = 1 + usize::from(self.valued_options.contains(&arg.as_str()));
            args = args.get(length..)?;
        }
        args.get(self.operands..).filter(|words| !words.is_empty())
    }
}

/// Returns the text after `-c`, or else the input of a shell that is given no file.
fn script_of_shell(shell: &SimpleCommand) -> Option<String> {
    let is_option = |arg: &&String| arg.starts_with('-');
    let has_c = |arg: &String| arg.starts_with('-') && !arg.starts_with("--") && arg.contains('c');
    if let Some(position) = shell.args.iter().position(has_c) {
        return shell.args[position..]
            .iter()
            .find(|arg| !is_option(arg))
            .cloned();
    }
    shell
        .input
        .clone()
        .filter(|_| shell.args.iter().all(|arg| is_option(&arg)))
}
