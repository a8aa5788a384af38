//! A rule file: a header of `-- key: value` comments, then one `SELECT`.

use std::path::PathBuf;

use serde::Serialize;

use crate::model::{Agent, Severity, Tag, Verdict};
use crate::text::secrets::redact;

/// One check, with its manual.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// Its id, such as `IMPORT001`.
    pub id: String,
    /// The severity of a row that names none.
    pub severity: Severity,
    /// The agents of which one must be modelled for it to run; with none, it always runs.
    pub agents: Vec<Agent>,
    /// What it finds, in one line.
    pub summary: String,
    /// The agent's behaviour that makes that a fault.
    pub mechanic: String,
    /// How to mend a row that names no fix.
    pub fix: String,
    /// The recordings or documentation that it rests on.
    pub evidence: String,
    /// What it leaves alone or cannot see.
    pub limits: String,
    /// A project that it fires on, and the change that silences it.
    pub example: Example,
    /// What its findings make of an instruction in `why`, and the mildest severity that does so.
    #[serde(skip)]
    pub(crate) verdict: Option<(Verdict, Severity)>,
    /// How its findings are passed on.
    #[serde(skip)]
    pub(crate) tags: Vec<Tag>,
    /// The rules whose finding makes one of this rule's, on the same lines, needless.
    #[serde(skip)]
    pub(crate) unless: Option<String>,
    /// The query.
    pub sql: String,
    /// The file that it was read from, unless it is built in.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "lossy_file")]
    pub file: Option<PathBuf>,
    /// The line of its file on which the query starts.
    #[serde(skip)]
    pub line: usize,
}

fn lossy_file<S: serde::Serializer>(file: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    file.as_ref().map(|file| file.to_string_lossy()).serialize(out)
}

fn keyword<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.trim().parse().map_err(|_| format!("`{}` is no value of this key", word.trim()))
}

/// Whether `id` can stand in a suppression, a list of ids and a CI annotation as it is.
fn is_id(id: &str) -> bool {
    id.len() <= 40
        && id.starts_with(|first: char| first.is_ascii_alphabetic())
        && id
            .split(['-', '_'])
            .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The files of a small project before and after its mending.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The project that the rule fires on.
    pub before: Vec<ExampleFile>,
    /// The files that change.
    pub after: Vec<ExampleFile>,
}

/// One file of an example: `-- before PATH: NOTE`, then its lines, each after `--` and three spaces.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExampleFile {
    /// Its path in the project.
    pub path: String,
    /// What text cannot show: `deleted`, `a link to X`, `a folder`, `in UTF-16`, `with hidden text`,
    /// `repeated N times`, `as first committed` or `as committed later`.
    pub note: String,
    /// Its text.
    pub text: String,
}

impl Rule {
    /// Whether it has anything to say about the agents of `snapshot`.
    pub(crate) fn applies_to(&self, snapshot: &crate::model::Snapshot) -> bool {
        self.agents.is_empty() || self.agents.iter().any(|&agent| snapshot.survey(agent).is_some())
    }

    /// Reads a rule file, or returns the line and nature of its fault.
    pub fn parse(file: &str) -> Result<Self, (usize, String)> {
        const FORM: &str = "a header line must be `-- key: value`, or go on after three spaces";
        let mut fields: Vec<(usize, &str, &str, String)> = Vec::new();
        let line_at = |offset: usize| file[..offset].matches('\n').count() + 1;
        let mut length = file.len() - file.trim_start().len();
        let header = file[length..].split_inclusive('\n').take_while(|line| line.starts_with("--"));
        for (number, line) in (line_at(length)..).zip(header) {
            length += line.len();
            let line = line[2..].trim_end();
            let more = line.strip_prefix("   ").or(line.is_empty().then_some(""));
            match (more, fields.last_mut(), line.split_once(':')) {
                (Some(more), Some((.., body)), _) => body.extend([more, "\n"]),
                (None, _, Some((key, value))) => {
                    fields.push((number, key.trim(), value.trim(), "".into()))
                }
                _ => return Err((number, FORM.into())),
            }
        }

        let sql = file[length..].trim_start();
        let line = line_at(file.len() - sql.len());
        let mut rule = Self { sql: sql.trim_end().into(), line, ..Self::default() };
        for (line, key, value, body) in fields {
            rule.set(key, value, body).map_err(|fault| (line, fault))?;
        }
        let required = [("an id", &rule.id), ("a summary", &rule.summary), ("a query", &rule.sql)];
        match required.iter().find(|(_, value)| value.is_empty()) {
            Some((missing, _)) => Err((1, format!("the rule needs {missing}"))),
            None => Ok(rule),
        }
    }

    /// Takes in one header line, with the lines that go on from it as `body`.
    fn set(&mut self, key: &str, value: &str, body: String) -> Result<(), String> {
        const ID: &str = "an id is up to 40 letters, digits and single `-` or `_`, such as ACME001";
        const SEVERITY: &str = "the severity must be error, warning or note";
        let prose = body.lines().fold(value.to_owned(), |text, more| text + " " + more.trim());
        let prose = prose.trim().to_owned();
        let file = |path: &str| ExampleFile { path: path.into(), note: value.into(), text: body };
        match key.split_once(' ').unwrap_or((key, "")) {
            ("id", "") if is_id(value) => self.id = value.to_ascii_uppercase(),
            ("id", "") => return Err(ID.into()),
            ("severity", "") => self.severity = value.parse().map_err(|_| SEVERITY)?,
            ("agents", "") => {
                for name in value.split(',') {
                    self.agents.extend(Agent::named(name.trim())?);
                }
            }
            ("verdict", "") => {
                let (name, least) = value.split_once(" from ").unwrap_or((value, "note"));
                self.verdict = Some((keyword(name)?, keyword(least)?));
            }
            ("tags", "") => self.tags = value.split(',').map(keyword).collect::<Result<_, _>>()?,
            ("unless", "") => self.unless = Some(prose),
            ("summary", "") => self.summary = prose,
            ("mechanic", "") => self.mechanic = prose,
            ("fix", "") => self.fix = prose,
            ("evidence", "") => self.evidence = prose,
            ("limits", "") => self.limits = prose,
            ("before", path) => self.example.before.push(file(path)),
            ("after", path) => self.example.after.push(file(path)),
            _ => return Err(format!("`{key}` is not a header key")),
        }
        Ok(())
    }

    /// The same as read from `file`, with any secret in its header masked.
    pub(crate) fn read_from(mut self, file: PathBuf) -> Self {
        let Self { summary, mechanic, fix, evidence, limits, .. } = &mut self;
        for text in [summary, mechanic, fix, evidence, limits] {
            *text = redact(text).into_owned();
        }
        Self { file: Some(file), ..self }
    }
}
