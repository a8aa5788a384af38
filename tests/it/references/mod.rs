//! Stale paths and commands. In each memory file here, the lines that must be reported end in `!!`,
//! followed by some words of the message. All other lines must stay silent.

mod listing;
mod manifests;
mod near_misses;
mod paths;
mod runners;
mod vanished;
mod working;

use crate::sandbox::{Sandbox, list, text};

/// Checks a project of `files` and empty `paths`, whose first file is marked as described above.
#[track_caller]
fn expect(rule: &str, files: &[(&str, &str)], paths: &str) {
    let (memory, marked) = files[0];
    let lines = marked.lines().map(|line| {
        line.split_once(" !!").map_or((line, None), |(line, words)| (line, Some(words.trim())))
    });
    let (lines, marks): (Vec<_>, Vec<_>) = lines.unzip();
    let sandbox = Sandbox::with(&files[1..]);
    for path in paths.split_whitespace() {
        sandbox.write(path, "");
    }
    for (start, line_end) in [("", "\n"), ("\u{FEFF}", "\r\n")] {
        sandbox.write(memory, format!("{start}{}", lines.join(line_end)));
        let report = sandbox.json(&["check"]);
        let stale: Vec<_> = list(&report["findings"])
            .iter()
            .filter(|found| matches!(text(&found["rule"]), "ENFORCE004" | "ENFORCE005"))
            .collect();
        let mut wrong = Vec::new();
        for ((number, line), mark) in (1..).zip(&lines).zip(&marks) {
            let here: Vec<_> = stale.iter().filter(|found| found["line"] == number).collect();
            let is_right = match (mark, &here[..]) {
                (None, []) => true,
                (Some(words), [found]) => {
                    found["rule"] == rule
                        && text(&found["message"]).contains(words)
                        && line.contains(text(&found["subject"]))
                }
                _ => false,
            };
            let messages: Vec<_> = here.iter().map(|found| text(&found["message"])).collect();
            wrong.extend((!is_right).then(|| format!("{line}: wanted {mark:?}, got {messages:?}")));
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}
