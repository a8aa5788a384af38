//! How code in any language uses a name, going by the line that it stands on.

use super::identifiers::is_variable;
use super::names::source_extension;
use crate::model::Usage;
use crate::text::words::words;
use crate::text::{WordList, is_among};

static DECLARING: WordList = WordList::new(
    "fn def defp defmacro func fun function class struct enum trait interface type typealias const let \
     var val static mod module macro_rules! record object protocol namespace #define TABLE EXISTS message",
);
static MODIFIERS: WordList =
    WordList::new("public private protected internal async static override abstract readonly get");
/// A longer line is generated.
const LONGEST_LINE: usize = 500;

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The ways in which code spells `name`. Parsers of arguments derive `--dry-run` from `dry_run`.
pub fn spellings(name: &str) -> Vec<String> {
    let Some(flag) = name.strip_prefix("--") else { return vec![name.into()] };
    let flag = flag.strip_prefix("no-").filter(|rest| rest.len() > 3).unwrap_or(flag);
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let pascal: String = flag.split('-').filter(|word| !word.is_empty()).map(capitalised).collect();
    let mut all = vec![flag.into(), flag.replace('-', "_"), [&flag[..1], &pascal[1..]].concat()];
    all.dedup();
    all
}

/// How the file at `path` uses `name`, which it spells at `found`. `None` in a comment or a longer word.
pub fn usage(path: &str, text: &[u8], found: std::ops::Range<usize>, name: &str) -> Option<Usage> {
    let (before, after) = (&text[..found.start], &text[found.end..]);
    if before.last().into_iter().chain(after.first()).any(|&byte| is_in_name(byte)) {
        return None;
    }
    let above = &before[before.len().saturating_sub(LONGEST_LINE)..];
    let below = &after[..after.len().min(LONGEST_LINE)];
    let Some(language) = source_extension(path) else {
        // In a longer string of JSON, a name is part of some prose, such as an agent's log.
        let is_prose = path.ends_with(".json")
            && !(before.ends_with(b"\"")
                || after.starts_with(b"\"")
                || is_variable(name)
                || name.starts_with("--"));
        return (!is_prose).then_some(Usage::Used);
    };
    let (above, below) = (String::from_utf8_lossy(above), String::from_utf8_lossy(below));
    let (above, left) = above.rsplit_once('\n').unwrap_or(("", &above));
    let is_indented = left.starts_with([' ', '\t']);
    let (left, right) = (left.trim_start(), below.lines().next().unwrap_or_default().trim_end());
    if ["//", "# ", "/*", "* ", "-- "].iter().any(|mark| left.starts_with(mark)) {
        return None;
    }
    let is_quoted = left.trim_end_matches('-').ends_with(['"', '\'', '`']);
    let last = left.split_whitespace().next_back().filter(|_| left.ends_with(' ')).unwrap_or("");
    let is_member =
        left.split_whitespace().all(|word| MODIFIERS.has(word) || word.starts_with("pub"))
            && (left.is_empty() || left.ends_with(' '));
    let is_assigned =
        right.starts_with(" = ") || right.starts_with(':') && !right.starts_with("::");
    let is_defined = if name.starts_with("--") {
        let near = [above.rsplit('\n').next().unwrap_or_default(), left].concat().to_lowercase();
        let declares = ["option(", "add_argument(", "#[arg", "#[clap", "flags()", "flag."];
        declares.iter().any(|mark| near.contains(mark))
            && (is_quoted || is_member || left.contains("--"))
    } else {
        let is_import = ["import ", "use ", "from "].iter().any(|word| left.starts_with(word))
            || last == "type" && (right.is_empty() || right.starts_with(','))
            || right.contains("require(");
        let is_method = right.starts_with(['(', '<'])
            && (left.starts_with("func (") && left.ends_with(") ")
                || left.split(' ').next().is_some_and(|word| MODIFIERS.has(word))
                    && !left.contains(['=', '(', '.'])
                || left.is_empty()
                    && right.ends_with('{')
                    && !right.ends_with(", {")
                    && !right.ends_with("({")
                    && !right.contains("=>")
                    && right.contains(')'));
        let just_before =
            left[left.ceil_char_boundary(left.len().saturating_sub(16))..].to_lowercase();
        let is_read = is_variable(name) && just_before.contains("env") && !path.contains("test");
        // A script's plain values are often named after the option of a library that they are for.
        let is_private = is_among(language, "ts tsx js jsx") && !left.starts_with("export");
        let is_local = is_among(last, "const let var val")
            && !is_variable(name)
            && !left.split(' ').any(|word| MODIFIERS.has(word))
            && (is_indented || is_private && !right.contains("=>"));
        // A key that is given a value may be a library's. One that is given a type is the project's own.
        let is_typed = is_member
            && match language {
                "rs" => left.starts_with("pub") && right.starts_with(": "),
                "ts" | "tsx" => {
                    right.starts_with("?: ") || right.starts_with(": ") && right.ends_with(';')
                }
                // Without a default, it may be a line of a docstring.
                "py" => right.starts_with(": ") && right.contains(" = ") && !right.ends_with(','),
                _ => false,
            };
        let is_attribute = !path.contains("test")
            && (is_typed || is_among(left, "self. this.") && right.starts_with(" = "));
        let is_local = is_local || is_among(language, "svelte vue") && !left.starts_with("export");
        let is_constant = is_variable(name) && is_member && is_assigned;
        !is_import && !is_among(language, "sh bash zsh") && (is_read || is_constant || is_attribute)
            || !is_import && (DECLARING.has(last) && !is_local || is_method)
    };
    Some(match () {
        () if is_defined => Usage::Defined,
        () if is_member && (is_assigned || right.starts_with("?:")) => Usage::Field,
        () if is_quoted && right.starts_with(['"', '\'', '`', '.']) => Usage::Quoted,
        () => Usage::Used,
    })
}

/// The firmest use that the file at `path` makes of `name`.
pub fn firmest_usage(path: &str, text: &[u8], name: &str) -> Option<Usage> {
    let in_spelling = |spelt: &String| {
        let places = memchr::memmem::find_iter(text, spelt);
        places.filter_map(|at| usage(path, text, at..at + spelt.len(), name)).min()
    };
    spellings(name).iter().filter_map(in_spelling).min()
}

/// Whether a line of this manifest starts the script, target, recipe or task `name`.
pub fn declares(manifest: &str, name: &str) -> bool {
    manifest.contains(&format!("\"{name}\":"))
        || manifest
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix(name))
            .any(|rest| rest.starts_with(" = ") || rest == ":" || rest.starts_with(": "))
}

/// The name that took the place of `name` when a file went from `old` to `new`.
pub fn successor(old: &str, new: &str, name: &str) -> Option<String> {
    let name = name.trim_start_matches("--");
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || name.contains(c);
    let own = words(name);
    let mut fitting = Vec::new();
    let lines = old.lines().filter_map(|line| line.trim().split_once(name)).take(20);
    for (left, right) in
        lines.filter(|(left, right)| !left.ends_with(is_part) && !right.starts_with(is_part))
    {
        let is_telling = (left.len() + right.len()) > 8;
        for rest in new.lines().filter_map(|line| line.trim().strip_prefix(left)) {
            let whole = rest.strip_suffix(right).filter(|_| is_telling);
            let whole = whole.filter(|other| other.chars().all(|c| is_part(c) || ":-".contains(c)));
            let start = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
            let shared = || words(start).iter().filter(|word| own.contains(word)).count();
            let is_alike = !left.is_empty()
                && rest[start.len()..].chars().next() == right.chars().next()
                && 2 * shared() >= own.len().max(2);
            fitting.extend(whole.or(is_alike.then_some(start)).filter(|other| other.len() > 1));
        }
    }
    fitting.sort_unstable();
    fitting.dedup();
    let is_new = |other: &&str| {
        let mut places =
            old.match_indices(*other).map(|(at, _)| (&old[..at], &old[at + other.len()..]));
        places.all(|(left, right)| left.ends_with(is_part) || right.starts_with(is_part))
    };
    let mut fitting = fitting.into_iter().take(1_000).filter(is_new);
    fitting.next().filter(|_| fitting.next().is_none()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_use() {
        for (path, line, name, usage) in [
            ("a.rs", "pub fn load_all() {}", "load_all", Some(Usage::Defined)),
            ("a.go", "func (s *Store) LoadAll() {", "LoadAll", Some(Usage::Defined)),
            ("a.ts", "  async loadAll(id: string) {", "loadAll", Some(Usage::Defined)),
            ("a.py", "key = os.environ['SHOP_KEY']", "SHOP_KEY", Some(Usage::Defined)),
            ("a.rs", "#[arg(long)]\n    dry_run: bool,", "--dry-run", Some(Usage::Defined)),
            ("a.ts", "  staleTime: 5,", "staleTime", Some(Usage::Field)),
            ("a.ts", "import { type PageProps } from 'x';", "PageProps", Some(Usage::Used)),
            ("a.sh", "git push --force-with-lease", "--force-with-lease", Some(Usage::Used)),
            ("a.ts", "  const allRows = 1;", "allRows", Some(Usage::Used)),
            ("a.json", "\"Wrote loadAll today\"", "loadAll", None),
            ("a.rs", "// Unlike load_all, this", "load_all", None),
            ("a.rs", "fn load_all_users() {}", "load_all", None),
        ] {
            assert_eq!(firmest_usage(path, line.as_bytes(), name), usage, "{line}");
        }
    }

    #[test]
    fn a_successor_is_new_and_stands_where_the_name_stood() {
        let old = "fn load_all(db: Db) {}\nfn save(db: Db) {}";
        let after = |new| successor(old, new, "load_all");
        assert_eq!(after("fn fetch(db: Db) {}\nfn save(db: Db) {}").as_deref(), Some("fetch"));
        assert_eq!(after("fn load_each(db: &Db) {}").as_deref(), Some("load_each"));
        assert_eq!(after("fn save(db: Db) {}"), None);
    }
}
