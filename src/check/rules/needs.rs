//! Compiling a rule costs far more than running it, and in a healthy project most have nothing to
//! look at. So a built-in query starts from the rows that it is about: the first view of its first
//! step. The plain conditions on that view are tried first, on the table behind it if they can be.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::rule::Rule;
use super::run::run;
use crate::files::lock;
use crate::model::{Agent, Finding, Result};
use crate::store::Database;

/// The rules that take long to compile and have rows to start from in most projects, commonest first.
const USUALLY_RUN: &str =
    "ENFORCE004 CONFLICT005 CONFLICT001 CONFLICT002 CONFLICT004 LOAD003 LOAD013";

/// Compiles what is certain to be run, and then what is likely to be, until `is_late`.
pub fn prepare(database: &Database, rules: &[Rule], is_late: impl Fn() -> bool) -> Result<()> {
    // A rule for other agents is compiled only if a project turns out to have them.
    let usual = rules.iter().filter(|rule| rule.agents.iter().all(|&it| it == Agent::Claude));
    let certain = usual.map(|rule| probe(database, rule).unwrap_or_else(|| rule.sql.clone()));
    let likely = USUALLY_RUN.split(' ').filter_map(|id| rules.iter().find(|rule| rule.id == id));
    for sql in certain.chain(likely.map(|rule| rule.sql.clone())).take_while(|_| !is_late()) {
        database.connection().prepare_cached(&sql)?;
    }
    Ok(())
}

/// Like [`run`], but without compiling a rule that has no rows to start from.
pub fn run_if_needed(
    database: &Database,
    rule: &Rule,
    overlap: f64,
    most: usize,
) -> Result<Vec<Finding>> {
    if let Some(probe) = probe(database, rule)
        && !database.connection().prepare_cached(&probe)?.exists([])?
    {
        // So every test also checks that no probe is too narrow.
        debug_assert_eq!(run(database, rule, overlap, 1)?, [], "{} was passed over", rule.id);
        return Ok(Vec::new());
    }
    run(database, rule, overlap, most)
}

/// The query that says whether `rule` has any rows to start from.
fn probe(database: &Database, rule: &Rule) -> Option<String> {
    static PROBES: Mutex<BTreeMap<String, Option<String>>> = Mutex::new(BTreeMap::new());
    lock(&PROBES).entry(rule.id.clone()).or_insert_with(|| derive(database, &rule.sql)).clone()
}

fn derive(database: &Database, sql: &str) -> Option<String> {
    let step = if sql.starts_with("WITH") { sql.split_once('(')?.1 } else { sql };
    let step = split(step, &["GROUP", "UNION", "ORDER"])[0];
    let clauses = split(step, &["FROM", "WHERE"]);
    let mut from = clauses.get(1)?.split_whitespace();
    let (view, alias) = (from.next()?, from.next().filter(|word| word.len() == 1).unwrap_or("x"));
    let filter = *clauses.get(2)?;
    let all = if split(filter, &["OR"]).len() > 1 { vec![filter] } else { split(filter, &["AND"]) };
    let tables = [view.strip_suffix('s'), view.strip_suffix("es"), Some(view)];
    tables.into_iter().flatten().find_map(|table| {
        let whole = database.connection().prepare_cached(&format!("SELECT * FROM {table}")).ok()?;
        let columns = Vec::from_iter(whole.column_names());
        let is_known = |word: &str| {
            let name = word.strip_prefix(alias).and_then(|rest| rest.strip_prefix('.'));
            !word.contains(char::is_lowercase) || columns.contains(&name.unwrap_or(word))
        };
        let is_plain = |condition: &&str| {
            let mut unquoted = condition.split('\'').step_by(2);
            unquoted.all(|code| code.split(|c| !is_name(c)).all(is_known))
        };
        let plain = Vec::from_iter(all.iter().copied().filter(is_plain)).join("AND");
        (!plain.is_empty()).then(|| format!("SELECT 1 FROM {table} {alias} WHERE {plain}"))
    })
}

fn is_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.".contains(character)
}

/// Splits `sql` at each of `keywords` that is not nested, and ends it at a bracket that it did not open.
fn split<'a>(sql: &'a str, keywords: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0);
    while let Some(first) = sql[at..].chars().next().filter(|&first| first != ')' || depth > 0) {
        let rest = &sql[at..];
        let length = match first {
            '\'' => rest[1..].find('\'').map(|end| end + 2),
            '-' if rest.starts_with("--") => rest.find('\n'),
            _ if is_name(first) => rest.find(|c| !is_name(c)),
            _ => Some(first.len_utf8()),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        depth += i32::from(matches!(token, "(" | "CASE")) - i32::from(matches!(token, ")" | "END"));
        if depth == 0 && keywords.contains(&token) {
            parts.push(&sql[start..at]);
            start = at + token.len();
        }
        at += token.len();
    }
    parts.push(&sql[start..at]);
    parts
}

#[test]
fn a_probe_keeps_only_the_conditions_that_every_row_must_meet() {
    let database = Database::in_memory().unwrap();
    let sql = "WITH a AS (SELECT (SELECT 1 FROM files) FROM loads l WHERE l.cause = 'a AND (' \
               AND name = 'b' AND CASE WHEN hops AND scoped THEN f.x END GROUP BY 1) SELECT 1";
    let probe = derive(&database, sql).unwrap();
    assert_eq!(crate::text::squeeze(&probe), "SELECT 1 FROM load l WHERE l.cause = 'a AND ('");
    assert_eq!(derive(&database, "SELECT 1 FROM loads WHERE hops AND scoped OR lower(name)"), None);
}
