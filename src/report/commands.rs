//! `commands`: each command under its file, with its status.

use serde_json::{Value, json};

use super::{BOLD, DIM, ERROR, GOOD, Screen, paint};
use crate::check::commands::{CommandStatus, ListedCommand};
use crate::text::counted;
use crate::text::terminal::escape;

fn counts(commands: &[ListedCommand]) -> [usize; 3] {
    [CommandStatus::Verified, CommandStatus::Stale, CommandStatus::Unverifiable]
        .map(|status| commands.iter().filter(|command| command.status == status).count())
}

pub fn text(commands: &[ListedCommand], screen: &Screen) -> String {
    if commands.is_empty() {
        return "No commands found in the instructions.\n".into();
    }
    let mut text = String::new();
    for in_file in commands.chunk_by(|one, next| one.path == next.path) {
        text += &format!("{}\n", paint(BOLD, screen.path(&in_file[0].path)));
        for listed in in_file {
            let style = match listed.status {
                CommandStatus::Verified => GOOD,
                CommandStatus::Stale => ERROR,
                CommandStatus::Unverifiable => DIM,
            };
            let status = paint(style, format!("{:12}", listed.status));
            text += &format!("{:>5}  {status}  {}\n", listed.line, escape(&listed.command));
            if listed.status != CommandStatus::Verified && !listed.is_outside_program {
                let hint =
                    listed.suggestion.as_ref().map(|near| format!("; did you mean `{near}`?"));
                let reason = format!("{}{}", listed.reason, hint.unwrap_or_default());
                text += &screen.note(&reason, &" ".repeat(23));
            }
        }
        text += "\n";
    }
    let [verified, stale, unverifiable] = counts(commands);
    let all = counted(commands.len(), "command");
    text + &format!("{all}: {verified} verified, {stale} stale, {unverifiable} unverifiable.\n")
}

pub fn data(commands: &[ListedCommand]) -> Value {
    let [verified, stale, unverifiable] = counts(commands);
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "summary": { "commands": commands.len(), "verified": verified, "stale": stale, "unverifiable": unverifiable },
        "commands": commands,
    })
}
