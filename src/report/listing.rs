//! `list` and `context`: the files in load order, and the text that they send.

use super::findings::loads;
use super::{BOLD, DIM, Screen, paint};
use crate::agents::Context;
use crate::engine::{ListedFile, Report};
use crate::model::Arrival;
use crate::text::counted;
use crate::text::terminal::escape_lines;

/// The files under a heading for each arrival.
pub fn files(report: &Report, screen: &Screen) -> String {
    if report.files.is_empty() {
        return format!("No instruction files found for {}.\n", screen.path(&report.root));
    }
    let mut text = String::new();
    for (arrival, heading) in [
        (Arrival::Launch, "At launch, in order"),
        (Arrival::OnDemand, "On demand"),
        (Arrival::Never, "Never"),
    ] {
        let files: Vec<_> = report.files.iter().filter(|file| file.arrival == arrival).collect();
        let names: Vec<_> = files.iter().map(|file| name(file, screen)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(60);
        if !files.is_empty() {
            text += &format!("{}\n", paint(BOLD, heading));
        }
        for (file, name) in files.iter().zip(names) {
            let size = match file.arrival {
                Arrival::Never if file.lines == 0 => String::new(),
                Arrival::Never => counted(file.lines, "line"),
                _ if file.sent_lines < file.lines => {
                    format!("{} of {}", file.sent_lines, counted(file.lines, "line"))
                }
                _ => counted(file.lines, "line"),
            };
            text +=
                format!("  {name:width$}  {}", paint(DIM, format!("{:12}  {size}", file.scope)))
                    .trim_end();
            text += "\n";
            if let Some(reason) = &file.reason {
                text += &paint(DIM, screen.wrapped(reason, "      "));
            }
        }
        text += if files.is_empty() { "" } else { "\n" };
    }
    text + &format!(
        "{} at launch ({} bytes).\n",
        loads(report.summary.lines_at_launch),
        report.summary.bytes_at_launch
    )
}

fn name(file: &ListedFile, screen: &Screen) -> String {
    let indent = if file.arrival == Arrival::Never { 0 } else { 2 * usize::from(file.hops) };
    let target = if file.path == file.real_path {
        String::new()
    } else {
        format!(" -> {}", screen.path(&file.real_path))
    };
    format!("{:indent$}{}{target}", "", screen.path(&file.path))
}

/// Each file's text under its path.
pub fn context(context: &Context, screen: &Screen) -> String {
    let sections = [("at launch", &context.launch), ("on demand", &context.on_demand)];
    let files = sections.iter().flat_map(|(when, files)| {
        files.iter().map(move |sent| {
            format!(
                "{}\n{}\n",
                paint(BOLD, format!("==> {} ({when}) <==", screen.path(&sent.path))),
                escape_lines(&sent.text)
            )
        })
    });
    let text = files.collect::<Vec<_>>().join("\n");
    if text.is_empty() { "No instructions reach the model.\n".into() } else { text }
}
