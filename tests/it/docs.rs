//! The manual and the examples, run as they are written.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::sandbox::Sandbox;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A sandbox whose project is a copy of one of the examples.
fn example(name: &str) -> Sandbox {
    let (sandbox, source) =
        (Sandbox::with(&[("../home/code/README", "")]), in_project("examples").join(name));
    for file in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        sandbox.write(
            file.path().strip_prefix(&source).unwrap().to_str().unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    sandbox
}

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(in_project("docs"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let pages = docs.chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(in_project));
    pages.filter(|page| page.extension().is_some_and(|found| found == "md")).collect()
}

/// The text of each fence in `language`, with its page.
fn fences(language: &str) -> Vec<(PathBuf, String)> {
    let of_page = |page: PathBuf| {
        let text = fs::read_to_string(&page).unwrap();
        let events: Vec<_> = Parser::new(&text).collect();
        let fences = events.windows(2).filter_map(|pair| match pair {
            [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), Event::Text(code)]
                if &**name == language =>
            {
                Some(code.to_string())
            }
            _ => None,
        });
        fences.map(|code| (page.clone(), code)).collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(of_page).collect()
}

/// Runs a line that calls whyrule, and returns all that it printed.
fn run_line(sandbox: &Sandbox, line: &str) -> Option<String> {
    let line = line
        .strip_prefix("whyrule")
        .or(line.strip_prefix("cargo run --").filter(|rest| rest.starts_with(' ')))?;
    let words =
        shlex::split(&line.replace("~/", "../home/").replace("examples/broken", ".")).unwrap();
    let arguments: Vec<_> = words
        .iter()
        .map(String::as_str)
        .take_while(|word| !matches!(*word, ">" | "|" | "&&"))
        .collect();
    let run = sandbox.run(&arguments);
    assert!(
        run.code >= 0
            && !["error:", "panicked", "unknown command"]
                .iter()
                .any(|fault| run.stderr.contains(fault)),
        "whyrule{line}: {run:?}"
    );
    Some(run.stdout + &run.stderr)
}

#[test]
fn each_command_in_the_manual_runs() {
    let ran = fences("sh").into_iter().map(|(_, code)| {
        let sandbox = example("broken");
        code.replace("\\\n", " ").lines().filter_map(|line| run_line(&sandbox, line)).count()
    });
    assert!(ran.sum::<usize>() > 15);
}

#[test]
fn each_transcript_in_the_manual_is_what_is_printed() {
    for (page, transcript) in fences("console") {
        let name = transcript.strip_prefix("$ cd examples/").and_then(|rest| rest.lines().next());
        let sandbox = example(name.unwrap_or("broken"));
        for (command, shown) in transcript.split("$ ").filter_map(|step| step.split_once('\n')) {
            let printed = run_line(&sandbox, command).unwrap_or_default();
            assert!(
                shown.split("...\n").all(|part| printed.contains(part.trim_end())),
                "{}: {command}\n{printed}",
                page.display()
            );
        }
    }
}

#[test]
fn the_ten_queries_return_rows() {
    let sandbox = example("broken");
    let settings = r#"{"permissions": {"allow": ["Bash(ls:*)"]},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}"#;
    let skill = "---\nname: ship\ndescription: Ships\nallowed-tools: Bash\n---\nShip it.\n";
    sandbox.write(".claude/settings.json", settings).write(".claude/agents/ship.md", skill);
    sandbox.write(".claude/skills/ship/SKILL.md", skill).run(&["index"]);
    let queries: Vec<_> =
        fences("sql").into_iter().filter(|(page, _)| page.ends_with("sql.md")).collect();
    assert_eq!(queries.len(), 10);
    for (_, query) in queries {
        assert!(sandbox.json(&["sql", &query])[0].is_object(), "{query}");
    }
}

#[test]
fn each_configuration_in_the_manual_is_accepted() {
    let configs =
        fences("toml").into_iter().filter(|(_, text)| text.starts_with("# .whyrule.toml"));
    let configs: Vec<_> = configs.collect();
    assert!(configs.len() > 1);
    for (page, config) in configs {
        let run = example("clean").write(".whyrule.toml", config).run(&[]);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{}", page.display());
    }
}

/// Each link on `page` into the project, as its file and the anchor after it.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let text = fs::read_to_string(page).unwrap();
    let link = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
            (!file.contains("://")).then(|| (path_clean::clean(target), anchor.to_owned()))
        }
        _ => None,
    };
    Parser::new_ext(&text, pulldown_cmark::Options::ENABLE_TABLES).filter_map(link).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_kept = |character: char| character.is_alphanumeric() || "-_".contains(character);
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|character| !is_kept(character), "")
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn each_link_in_the_manual_leads_somewhere_and_each_page_has_one() {
    let mut unlinked = pages();
    unlinked.retain(|page| *page != in_project("README.md"));
    for page in pages() {
        for (target, anchor) in links(&page) {
            let is_there = target.exists() && (anchor.is_empty() || has_heading(&target, &anchor));
            assert!(is_there, "{}: {}#{anchor}", page.display(), target.display());
            unlinked.retain(|other| *other != target || *other == page);
        }
    }
    assert_eq!(unlinked, [] as [PathBuf; 0]);
}

/// The indented lines under the paragraph of `command`'s help that starts with `title`.
fn sample_in_help(command: &str, title: &str) -> String {
    let help = Sandbox::empty().run(&[command, "--help"]).stdout;
    let lines = help.lines().skip_while(|line| !line.starts_with(title)).skip(1);
    lines.map_while(|line| Some(format!("{}\n", line.strip_prefix("  ")?))).collect()
}

#[test]
fn the_formats_in_the_help_work() {
    let sandbox = example("clean");
    sandbox.write("CLAUDE.local.md", "- Deploy with the yarn plugin.\n");
    let config = sample_in_help("check", "Configuration");
    assert!(config.contains("fail-on"));
    sandbox.write(".whyrule.toml", config).write("../own.sql", sample_in_help("rules", "A policy"));
    assert_eq!(sandbox.briefly(&["--checks", "../own.sql"]), ["ACME001 error CLAUDE.local.md:1"]);
}

#[test]
fn the_clean_example_is_silent_and_the_broken_one_is_not() {
    assert_eq!(example("clean").briefly(&[]), [""; 0]);
    let broken = example("broken");
    insta::assert_snapshot!("check", broken.run(&["--agent", "claude"]).stdout);
    insta::assert_snapshot!("list", broken.run(&["list", "--agent", "claude"]).stdout);
}
