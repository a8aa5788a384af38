//! What an edit adds: banned text, or a file with a name of the wrong form.

use crate::parse::requirement::Case;
use crate::text::is_among;

const SOURCE: &str = "ts tsx js jsx mjs cjs mts vue svelte astro py rs go java kt swift rb php cs c h cpp cc hpp dart scala ex css scss";
const SCRIPTS: &str = "ts tsx js jsx mjs cjs mts vue svelte astro";
const COMPONENTS: &str = "tsx jsx vue svelte astro";
/// What stands after this in a Rust file is its tests.
pub const RUST_TESTS: &str = "#[cfg(test)]";

pub fn extension(name: &str) -> &str {
    name.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |it| it.1)
}

/// Whether the file at `name` is a test, a script or a tool's own, where conventions are looser.
pub fn is_auxiliary(name: &str) -> bool {
    let mut words = name.split(['/', '.', '_', '-']);
    name.starts_with('.')
        || words.any(|word| {
            is_among(
                word,
                "test tests spec e2e scripts fixtures examples bench benches stories config",
            )
        })
}

/// Whether a ban on `text` bears on the file at `name`.
pub fn concerns(name: &str, text: &str) -> bool {
    let languages = match text {
        _ if text.ends_with('-') => COMPONENTS,
        "any" | "var" | "null" | "enum" => SCRIPTS,
        _ => SOURCE,
    };
    is_among(extension(name), languages) && !is_auxiliary(name)
}

/// The lines of `added` that have `text` as code: not inside a longer name, a string, a comment or a test.
pub fn lines_with<'a>(added: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let lines =
        added.lines().take_while(|line| !line.contains(RUST_TESTS) && !line.contains("test]"));
    lines.filter(move |line| has_code(line, text))
}

fn has_code(line: &str, text: &str) -> bool {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_directive = text.starts_with(['@', '#']) || text.starts_with("eslint-");
    line.match_indices(text).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + text.len()..]);
        // `unwrap()` is a method, and `print()` is not.
        let is_member =
            before.ends_with('.') && !text.starts_with("unwrap") && !text.starts_with("expect");
        let is_part = text.starts_with(is_name) && (before.ends_with(is_name) || is_member)
            || text.ends_with(is_name) && after.starts_with(is_name);
        let is_comment = before.contains("//")
            || before.contains("# ")
            || before.trim_start().starts_with(['*', '/']);
        let is_quoted =
            ['"', '\'', '`'].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
        let follows = |marks: &[&str]| marks.iter().any(|mark| before.ends_with(mark));
        let is_meant = match text {
            "any" => follows(&[": ", "as ", "<"]),
            // Other code's nulls have to be tested for, and React asks for some.
            "null" => follows(&[" = ", "?? ", "| "]) && !line.contains("useRef"),
            "var" | "enum" => after.starts_with(' ') && before.trim().len() < 14,
            _ => true,
        };
        // A CSS class stands in a string.
        !is_part && is_meant && (!is_quoted || text.ends_with('-')) && (is_directive || !is_comment)
    })
}

/// Whether the file at `name` is named in `case`, if that is asked of such a file.
pub fn has_case(name: &str, case: Case) -> Option<bool> {
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
    let stem = file.split('.').next().filter(|stem| stem.starts_with(char::is_alphabetic))?;
    let is_capital = stem.starts_with(char::is_uppercase);
    let is_own = !is_auxiliary(name) && !stem.starts_with("use") && stem != "index";
    let is_component = is_among(extension(file), COMPONENTS)
        && folders.split('/').any(|folder| folder == "components")
        && !folders.ends_with("/ui");
    match case {
        Case::Pascal => (is_own && is_component).then_some(is_capital),
        // Components and classes often have a rule of their own.
        Case::Kebab => (is_own && !is_capital && is_among(extension(file), SCRIPTS))
            .then(|| !stem.contains(|letter: char| letter.is_uppercase() || letter == '_')),
    }
}
