//! Whether a word is a path, going by its spelling alone.

use crate::model::Shape;
use crate::text::words::words;
use crate::text::{WordList, is_among};

static SOURCE_EXTENSIONS: WordList = WordList::new(
    "ts tsx js jsx mjs cjs mts cts vue svelte astro py pyi rs go java kt \
    kts scala swift c h cc cpp hpp cs fs rb php ex exs erl hs ml clj lua dart zig nim jl sh bash zsh \
    ps1 bat sql proto graphql css scss less html erb razor xaml tf sol nix gd",
);
static OTHER_EXTENSIONS: WordList = WordList::new(
    "md mdx mdc rst adoc txt json jsonc json5 jsonl yaml yml toml ini cfg \
    conf xml csv tsv lock mk cmake gradle properties csproj sln slnx props plist prisma ipynb png jpg \
    jpeg gif svg ico webp pdf j2 hbs tmpl tpl example sample dockerfile tex bib db sqlite log wasm",
);
static PLAIN_NAMES: WordList =
    WordList::new("Makefile Dockerfile justfile Justfile Gemfile Rakefile Procfile LICENSE");
static LIBRARIES: WordList = WordList::new(
    "node next nuxt vue react express three d3 chart nest ember angular alpine \
    decimal big fuse highcharts solid p5 video moment day pdf highlight auth discord ethers web3 socket llama whisper transformers",
);
/// Words that are only ever made up.
static MADE_UP_WORDS: WordList = WordList::new(
    "foo bar baz qux xxx xxxx xx xyz yyy yyyy nnn nnnn nn 123 1234 12345 my your some something \
    whatever myapp myproject myfile mymodule mypackage yourapp placeholder specific filename",
);
/// Names that stand for any file or folder.
static MADE_UP_NAMES: WordList = WordList::new(
    "a b x y n out output input module feature component project repo file file1 file2 name script example path dir folder directory \
    feature-name project-name repo-name package-name module-name component-name skill-name \
    plugin-name test-name test-file file-name service-name app-name task-name test-example",
);

/// The extension of the file at `path`, if it is a well-known one.
fn extension(path: &str) -> Option<&str> {
    let (_, extension) = path.rsplit_once('.')?;
    (SOURCE_EXTENSIONS.has(extension) || OTHER_EXTENSIONS.has(extension)).then_some(extension)
}

/// The extension of the file at `path`, if it is that of source code.
pub fn source_extension(path: &str) -> Option<&str> {
    extension(path).filter(|extension| SOURCE_EXTENSIONS.has(extension))
}

/// The path that `word` spells, and its shape. Of a glob or a template, that is the folder it starts in.
pub fn path_in(word: &str) -> Option<(String, Shape)> {
    if word.len() > 300 || !word.contains(['/', '.']) || word.contains("://") {
        return None;
    }
    let word = word.split(['#', ':']).next().filter(|path| {
        let rest = &word[path.len()..];
        rest.is_empty() || extension(path).is_some() && !rest.contains(['/', ' '])
    })?;
    // Go writes a package and all below it as `pkg/...`.
    let word = word.strip_suffix("...").filter(|package| package.starts_with("./")).unwrap_or(word);
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+@()[]*{},<>".contains(c);
    let is_other = word.starts_with(['@', '-', '(', '[', '+']) || word.ends_with("/v*");
    if is_other || !word.chars().all(is_plain) {
        return None;
    }
    let path = match word.find(['*', '{', '<']) {
        Some(glob) => &word[..=word[..glob].rfind('/')?],
        None => word,
    };
    let mut parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let name = parts.pop()?;
    let is_odd = |part: &str| {
        let is_call = part.find('(').is_some_and(|at| at > 0);
        is_call || part.contains(',') || part.contains("...") && !part.contains("[...")
    };
    let is_host = |part: &str| {
        let ending = part.rsplit_once('.').filter(|(host, _)| !host.is_empty());
        ending.is_some_and(|(_, top)| is_among(top, "com org net io dev ai app co sh gov edu in"))
    };
    if path.contains("//")
        || !name.contains(char::is_alphabetic)
        || is_odd(name)
        || parts.iter().any(|part| is_odd(part) || extension(part).is_some())
        || is_host(parts.first().unwrap_or(&if path.ends_with('/') { name } else { "" }))
    {
        return None;
    }
    let is_file = extension(name).is_some() || PLAIN_NAMES.has(name);
    let shape = match (parts.is_empty(), path.ends_with('/')) {
        (true, true) => Shape::FolderName,
        (false, true) => Shape::Folder,
        (false, false) if is_file => Shape::File,
        (false, false) => Shape::Slug,
        (true, false) if is_file && !is_library_or_ending(name) => Shape::FileName,
        (true, false) => return None,
    };
    Some((path.trim_end_matches('/').to_owned(), shape))
}

/// `Node.js` and `.test.ts` are spelt like files.
fn is_library_or_ending(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    name.starts_with('.')
        && !stem.ends_with("rc")
        && !is_among(extension, "example sample yml yaml")
        || stem.is_empty()
        || is_among(stem, "_test _spec")
        || matches!(extension, "js" | "cpp") && LIBRARIES.has(&stem.to_lowercase())
}

/// Whether the name of a path, script or package is plainly made up.
pub fn is_placeholder(path: &str) -> bool {
    let is_made_up = |part: &str| {
        let stem = part.split('.').next().unwrap_or(part);
        let words = words(stem);
        stem.contains('[')
            || MADE_UP_NAMES.has(&words.join("-"))
            || words.iter().any(|word| MADE_UP_WORDS.has(word) || word.starts_with("yyyy"))
            || words.windows(2).any(|pair| {
                pair[1] == "name"
                    && is_among(&pair[0], "entity feature component module model resource")
                    || pair[0] == "path" && pair[1] == "to"
                    || pair[1] == "case" && is_among(&pair[0], "snake camel pascal kebab")
            })
            || matches!(&words[..], [first, _, ..] if is_among(first, "new snake camel pascal kebab"))
            || matches!(&words[..], [_, .., last] if is_among(last, "x 1 2 here name description"))
    };
    // `ROOT/run.js` starts with the name of a variable.
    let top = path.split_once('/').map_or("", |(top, _)| top);
    let is_variable = top.len() > 3 && top.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    is_variable || path.contains("path/to") || path.split('/').any(is_made_up)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_words_that_look_like_them() {
        for (word, path, shape) in [
            ("src/a.py::test_b", "src/a.py", Shape::File),
            ("a.rs:12-14", "a.rs", Shape::FileName),
            ("src/api/**/*.ts", "src/api", Shape::Folder),
            ("app/(shop)/page.tsx", "app/(shop)/page.tsx", Shape::File),
            ("docs/", "docs", Shape::FolderName),
            ("owner/repo", "owner/repo", Shape::Slug),
        ] {
            assert_eq!(path_in(word), Some((path.into(), shape)));
        }
        for word in
            ["Next.js", "*.ts", ".d.ts", "a.io/b.html", "node/x:22", "a.ts/b.ts", "res.json()"]
        {
            assert_eq!(path_in(word), None, "{word}");
        }
    }

    #[test]
    fn made_up_names_are_known_by_whole_words() {
        assert!(
            ["src/MyButton.tsx", "tests/test_foo.py", "path/to/a"].into_iter().all(is_placeholder)
        );
        assert!(!["src/mysql.ts", "src/toolbar.ts", "news/"].into_iter().any(is_placeholder));
    }
}
