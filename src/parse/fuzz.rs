//! Runs the parsers over seeded random text made of the fragments that they care about.
//! `WHYRULE_FUZZ_CASES` sets how many cases to try.

use super::{claude_markdown, config, document, globs, import_attempts, suppressions};
use crate::model::Source;
use crate::text::{secrets, words};

const FRAGMENTS: &str = "\n|\n|\n\n|\r\n|\r| | |  |\t|    |---|---\n|paths: |paths:\n  - |globs:|- |1. |> |# |```|```sh\n|~~~|`|``|\
    <!--|-->|<a>|</a_b>|<pre|<prefs>|<|>|@|@a.md|@./|\\|\\ |*|**|_|[|]|(|)|](|![|{|}|,|:|: |\"|'|!|#|/|.|..|&a |*a|&amp;|=|\
    é|日本|。|😀|İ|ß|\u{FEFF}|\u{202E}|\u{E0041}|\u{85}|\u{0}|a|src/|x.ts|2|80 |Never |Always use |don't |, not | over | unless |\
    spaces|tabs|npm run |pnpm --filter |make -C |cd | && |$(|├── |│   |└── |sk-|q7Lm2Zx9Rt4Vb8Nc1Kd5|API_KEY=|://|\
    -----BEGIN PRIVATE KEY-----|<!-- whyrule-disable|-next-line |使用|不要|しない";

fn case(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let fragments: Vec<_> = FRAGMENTS.split('|').chain(["|", "|---|\n"]).collect();
    let opening = ["", "", "---\n", "---\npaths: "][random.usize(..4)];
    (0..random.usize(1..40))
        .fold(opening.to_owned(), |text, _| text + random.choice(&fragments).unwrap())
}

fn parse_every_way(text: &str) {
    assert_eq!(secrets::redact(text).len(), text.len());
    words::words(text);
    drop(config::parse(text));
    globs::Exclude::new(text);
    let source = Source::from_text(text);
    let text = source.text.as_str();
    let parsed = document(&source, &[text.floor_char_boundary(text.len() / 2)]);
    assert!(parsed.instructions.is_sorted_by_key(|item| item.span.start), "items are out of order");
    assert!(
        parsed
            .instructions
            .iter()
            .all(|item| text.get(item.span.clone()).is_some() && item.line <= item.end_line)
    );

    let block = parsed.frontmatter.as_ref().filter(|block| block.is_recognised());
    let scan = claude_markdown::scan(text, block.map_or(0, |block| block.span.end));
    assert!(scan.comments.is_sorted_by(|a, b| a.end <= b.start), "comments overlap");
    assert!(scan.imports.iter().all(|import| text[import.span.clone()].starts_with('@')));
    for field in block.iter().flat_map(|block| &block.fields) {
        let patterns = globs::paths_patterns(field, &source);
        globs::Matcher::new(patterns.iter().flat_map(|pattern| &pattern.globs))
            .covering("src/x.ts");
    }
    assert!(
        import_attempts::attempts(text)
            .flat_map(|attempt| attempt.readings)
            .all(|reading| text.get(reading.span).is_some())
    );
    suppressions::parse(&source);
    super::tool_calls::script(text);
}

#[test]
fn a_brace_before_a_high_code_point_does_not_crash_the_shell_grammar() {
    let commands = super::shell::commands("make {\u{E0041} {1..\u{10FFFF}}");
    assert_eq!(commands[0].words[0], "make");
}

#[test]
fn no_text_breaks_a_parser() {
    let cases = std::env::var("WHYRULE_FUZZ_CASES").map_or(3_000, |count| count.parse().unwrap());
    let breaks = |text: &String| std::panic::catch_unwind(|| parse_every_way(text)).is_err();
    let mut broken: Vec<_> = (0..cases).map(case).filter(breaks).take(200).collect();
    broken.sort_by_key(String::len);
    assert!(broken.is_empty(), "{:#?}", &broken[..broken.len().min(12)]);
}
