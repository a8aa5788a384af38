//! The catalogue of rules, for a terminal and as the manual's page.

use super::{BOLD, Screen, only_if, paint, style_of};
use crate::check::rules::{ExampleFile, GROUPS, Rule, group_rank};
use crate::text::secrets::redact;
use crate::text::terminal::{escape, escape_lines};

/// Every rule on a line, by group.
pub fn catalogue(rules: &[Rule], screen: &Screen) -> String {
    let margin = " ".repeat(24);
    let title_of = |rule: &Rule| match rule.file.as_ref().and_then(|file| file.parent()) {
        Some(folder) => format!("Custom: from {}", screen.path(folder)),
        None => GROUPS.get(group_rank(&rule.id)).map_or("Other", |group| group.1).into(),
    };
    let groups = rules.chunk_by(|a, b| title_of(a) == title_of(b)).map(|group| {
        let lines = group.iter().map(|rule| {
            let severity = paint(style_of(rule.severity), format!("{:7}", rule.severity));
            let summary = screen.wrapped(&rule.summary, &margin);
            format!("  {:11}  {severity}  {}", rule.id, summary.trim_start())
        });
        format!("{}\n{}\n", paint(BOLD, title_of(&group[0])), lines.collect::<String>())
    });
    groups.collect::<String>() + "`whyrule rules ID` shows one rule with its SQL.\n"
}

pub fn one(rule: &Rule, screen: &Screen) -> String {
    let (id, severity) = (paint(BOLD, &rule.id), paint(style_of(rule.severity), rule.severity));
    let mut text = format!("{id} {severity}\n{}", screen.wrapped(&rule.summary, ""));
    text.extend(rule.file.iter().map(|file| format!("From {}\n", screen.path(file))));
    let code = |text: &str, margin| textwrap::indent(&escape_lines(&redact(text)), margin);
    for (title, body) in sections(rule) {
        text += &format!("\n{}\n{}", paint(BOLD, title), screen.wrapped(body, "  "));
    }
    for (title, files) in [("Before", &rule.example.before), ("After", &rule.example.after)] {
        text += &only_if(!files.is_empty(), format!("\n{}\n", paint(BOLD, title)));
        for file in files {
            text += &format!("  {}\n", escape(&caption(file, "")));
            text += &only_if(!file.text.is_empty(), code(&file.text, "    | ") + "\n");
        }
    }
    text + &format!("\n{}\n{}\n", paint(BOLD, "SQL"), code(&rule.sql, "  "))
}

/// The page docs/reference/rules.md.
pub fn markdown(rules: &[Rule]) -> String {
    let mut page = String::from(
        "# Rules\n\nThis page is generated from the rules' files in `src/check/rules/builtin/`.\n\n\
         [Concepts](../concepts.md#findings) defines the severities, and `whyrule rules ID` prints a rule's SQL.\n\n| Rule | Severity | Reports |\n| --- | --- | --- |\n",
    );
    for Rule { id, severity, summary, .. } in rules {
        page += &format!("| [{id}](#{}) | {severity} | {summary} |\n", id.to_lowercase());
    }
    for rule in rules {
        page += &format!("\n## {}\n\n{}.\n\n", rule.id, rule.summary);
        page.extend(sections(rule).map(|(title, body)| format!("- **{title}.** {body}\n")));
        for (title, files) in [("Before", &rule.example.before), ("After", &rule.example.after)] {
            for file in files {
                let code = only_if(!file.text.is_empty(), format!("\n````\n{}````\n", file.text));
                page += &format!("\n{title}, {}\n{code}", caption(file, "`"));
            }
        }
    }
    page
}

fn sections(rule: &Rule) -> impl Iterator<Item = (&'static str, &String)> {
    let bodies = [&rule.mechanic, &rule.fix, &rule.limits, &rule.evidence];
    ["Why", "Fix", "Limits", "Evidence"]
        .into_iter()
        .zip(bodies)
        .filter(|(_, body)| !body.is_empty())
}

fn caption(file: &ExampleFile, quote: &str) -> String {
    let note = only_if(!file.note.is_empty(), format!(" ({})", file.note));
    format!("{quote}{}{quote}{note}", file.path)
}
