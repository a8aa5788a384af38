//! The pages of the reference that are made from the binary's own output.
//! `UPDATE_DOCS=1 cargo test --test it generated_pages` writes them all again.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, list, text};

fn assert_current(name: &str, page: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, page).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap() == page;
    assert!(is_current, "{name} is old; run: UPDATE_DOCS=1 cargo test --test it generated_pages");
}

/// The commands in the groups of `--help`, in their order there.
fn grouped_commands(help: &str) -> Vec<&str> {
    let groups = help.lines().take_while(|line| *line != "Options:");
    groups.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect()
}

#[test]
fn commands() {
    let sandbox = Sandbox::empty();
    let help = sandbox.run(&["--help"]).stdout;
    let commands = grouped_commands(&help);
    let links: Vec<_> = commands.iter().map(|name| format!("[{name}](#{name})")).collect();
    let mut page = format!(
        "# Commands\n\nThis page is generated from `whyrule --help`. [Output](output.md) has the exit codes and the JSON.\n\n\
         ```text\n{help}```\n\n{}\n",
        links.join(" · ")
    );
    for name in commands {
        let own = sandbox.run(&[name, "--help"]).stdout;
        page += &format!("\n## {name}\n\n```text\n{own}```\n");
    }
    assert_current("commands.md", &page);
}

#[test]
fn views() {
    let mut page = String::from(
        "# Views\n\nThis page is generated from `whyrule sql --schema`. [SQL](sql.md) has queries to start from.\n",
    );
    for view in list(&Sandbox::empty().json(&["sql", "--schema"])) {
        let columns: Vec<_> = list(&view["columns"]).iter().map(text).collect();
        let (name, about) = (text(&view["name"]), text(&view["about"]));
        page += &format!("\n## {name}\n\n{about}\n\nColumns: `{}`\n", columns.join("`, `"));
        let notes = list(&view["notes"]).iter().map(|note| format!("- {}\n", text(note)));
        let notes: String = notes.collect();
        if !notes.is_empty() {
            page += &format!("\n{notes}");
        }
    }
    assert_current("views.md", &page);
}

#[test]
fn rules() {
    assert_current("rules.md", &Sandbox::empty().run(&["rules", "--markdown"]).stdout);
}

#[test]
fn each_command_stands_in_one_group() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["man", "pages"]);
    let pages = fs::read_dir(sandbox.path("pages")).unwrap().map(|page| page.unwrap().file_name());
    let name = |page: &str| Some(page.strip_prefix("whyrule-")?.strip_suffix(".1")?.to_owned());
    let mut all: Vec<_> = pages.filter_map(|page| name(page.to_str()?)).collect();
    let help = sandbox.run(&["--help"]).stdout;
    let mut grouped = grouped_commands(&help);
    all.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, all);
}
