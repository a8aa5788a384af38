//! Splits files into their rules, and finds all that can be said of those without comparing.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::check::rules;
use crate::files::Workspace;
use crate::job::Job;
use crate::model::{
    Agent, Arrival, Content, Error, Finding, Kind, Level, Load, Need, Resolution, Result, Role,
    RuleClass, Sketch, Snapshot, Statement, Survey, Tag, lossy_path, short_id,
};
use crate::parse::kinds::{self, names};
use crate::privacy::{self, Audience};
use crate::store::{Database, text_of};
use crate::{agents, project};

const MOST_FLAGS_OF_A_RULE: usize = 1_000;
/// A file in which fewer rules than one in so many name a path or command of the project is a general
/// guide, and the identifiers in it belong to libraries.
const RULES_FOR_EACH_REFERENCE: usize = 25;

type Names = FxHashMap<u32, Vec<String>>;

/// One rule of a file.
#[derive(Debug, Clone, Serialize)]
pub struct ProfiledRule {
    /// What [`crate::Whyrule::remix`] picks it by. Equal wordings have equal ids.
    pub id: String,
    /// Its file.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// What it says.
    pub text: String,
    /// Its class; `None` if telling takes a comparison, and too few repositories are indexed.
    pub class: Option<RuleClass>,
    /// The name or id of its kind.
    pub kind: Option<String>,
    /// What rules of its kind say, if that has a name.
    pub about: Option<String>,
    /// How many indexed repositories have a rule of its kind.
    pub repos: Option<u32>,
    /// The project's own files, commands and settings that it names.
    pub names: Vec<String>,
    /// The ids of the safety findings on its lines.
    pub flags: Vec<String>,
    #[serde(skip)]
    pub(crate) sketch: Sketch,
}

#[derive(Debug)]
pub(crate) struct ProfiledFile {
    pub root: PathBuf,
    pub path: PathBuf,
    pub content: Content,
    /// All its instructions, by ordinal.
    pub statements: Vec<Statement>,
    pub rules: Vec<ProfiledRule>,
    /// What the safety rules find in it.
    pub flags: Vec<Finding>,
}

/// The shared instruction files of a project.
pub(crate) struct OwnFiles {
    /// Those that speak for it: the ones that arrive at launch, or else the nearest that it has.
    pub main: Vec<PathBuf>,
    /// Those that are not for one folder alone, whichever agent they are for.
    pub general: Vec<PathBuf>,
    /// The first that arrives at launch.
    pub host: Option<PathBuf>,
}

pub(crate) fn own_files(job: &Job, root: &Path) -> OwnFiles {
    let workspace = Workspace::new(root, &job.environment);
    let surveys = [agents::survey(&workspace, root, Agent::Claude)];
    let private = privacy::classify(&workspace, root, &surveys, Default::default());
    let mut loads: Vec<_> = surveys[0].loads.iter().collect();
    loads.retain(|load| {
        matches!(load.level, Level::Project | Level::Nested)
            && load.role != Role::Setting
            && load.source.is_some()
            && Audience::Public.may_see(private.get(&load.path))
            && load.is_prose()
    });
    let rank = |load: &Load| (load.level, load.arrival() != Arrival::Launch);
    let best = loads.iter().copied().map(rank).min();
    let paths = |is_wanted: &dyn Fn(&Load) -> bool| {
        Vec::from_iter(loads.iter().filter(|load| is_wanted(load)).map(|load| load.path.clone()))
    };
    OwnFiles {
        main: paths(&|load| Some(rank(load)) == best),
        general: paths(&|load| load.level == Level::Project),
        host: paths(&|load| load.arrival() == Arrival::Launch).into_iter().next(),
    }
}

/// Reads the files at these real paths as part of the project at `root`, whether they load or not.
pub(crate) fn read(job: &Job, root: &Path, files: &[PathBuf]) -> Result<Vec<ProfiledFile>> {
    let workspace = Workspace::new(root, &job.environment);
    let mut survey = Survey::new(Agent::Claude);
    for path in files {
        let source = workspace.source(path).map_err(|cause| Error::at(path, cause))?;
        let load = Load::named(path.clone(), Role::Memory, Level::Project);
        survey.loads.push(Load { source: Some(source), ..load });
    }
    let mut project = project::Project::new(workspace);
    let snapshot = project.gather(vec![survey], Default::default(), &[]);
    let workspace = project.workspace;
    let database = Database::in_memory()?;
    database.insert(&snapshot)?;
    let mut flags = Vec::new();
    for rule in rules::tagged(Tag::Unsafe) {
        flags.extend(rules::run(&database, rule, rules::DEFAULT_OVERLAP, MOST_FLAGS_OF_A_RULE)?);
    }
    flags.sort_by_key(|flag| flag.line);
    let stems = LazyCell::new(|| {
        let entries = workspace.inventory().folders().iter().flat_map(|at| &at.entries);
        FxHashSet::from_iter(entries.filter_map(|entry| Path::new(&entry.name).file_stem()))
    });
    // A class is often called as its file is.
    let names_file = |name: &str| {
        let stem = Path::new(name.split('(').next().unwrap_or(name)).file_stem();
        stem.is_some_and(|stem| stems.contains(stem))
    };
    let mut read = Vec::new();
    for (index, file) in snapshot.files.iter().enumerate() {
        let text =
            database.value("SELECT text_id FROM file WHERE path = ?1", [text_of(&file.path)]);
        let Some((content, text)) = file.content.clone().zip(text?.flatten()) else { continue };
        let statements = database.statements(text, 0..=u32::MAX)?;
        let flags = flags.extract_if(.., |flag| flag.path == file.path).collect();
        let (root, path) = (root.into(), file.path.clone());
        let mut file = ProfiledFile { root, path, content, statements, rules: Vec::new(), flags };
        file.split(references(&snapshot, index), &project_name(&snapshot), names_file);
        read.push(file);
    }
    job.note(workspace.problems());
    Ok(read)
}

impl ProfiledFile {
    /// Whether it is the file of the root or of a folder of code. Hidden folders hold borrowed guides too.
    fn speaks_for_its_folder(&self) -> bool {
        let folder = self.path.parent().and_then(|folder| folder.strip_prefix(&self.root).ok());
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        folder.is_some_and(|folder| !folder.iter().any(is_hidden))
    }

    fn split(&mut self, mut references: Names, project: &str, names_file: impl Fn(&str) -> bool) {
        let mut sketches = kinds::sketches(&self.statements);
        sketches.retain(|sketch| sketch.gist.is_some());
        let is_own_guide = references.len() * RULES_FOR_EACH_REFERENCE >= sketches.len()
            || self.speaks_for_its_folder();
        for sketch in sketches {
            let instruction = &self.content.document.instructions[sketch.ordinal as usize];
            let mut names = references.remove(&sketch.ordinal).unwrap_or_default();
            // A list of dependencies names what others have made.
            if names.is_empty() && sketch.name.as_deref() != Some("stack") {
                let is_order = self.statements[sketch.ordinal as usize].is_order;
                let unusual = names::unusual(instruction, project, is_order).into_iter();
                let own = unusual.filter(|name| is_own_guide || names_file(name));
                names.extend(own.map(String::from));
            }
            names.dedup();
            let mut lines = instruction.line..=instruction.end_line;
            if instruction.kind == Kind::Code && sketch.name.as_deref() == Some("layout") {
                let rest = self.content.document.instructions[sketch.ordinal as usize..].iter();
                let last = rest.take_while(|next| next.block == instruction.block).last();
                lines = instruction.line..=last.unwrap_or(instruction).end_line;
            }
            let flags = self.flags.iter().filter(|flag| lines.contains(&flag.line));
            self.rules.push(ProfiledRule {
                id: short_id(sketch.wording),
                path: self.path.clone(),
                line: *lines.start(),
                end_line: *lines.end(),
                text: instruction.text.clone(),
                class: (!names.is_empty()).then_some(RuleClass::VerySpecific),
                kind: sketch.name.clone(),
                about: sketch.name.as_deref().and_then(kinds::about),
                repos: None,
                names,
                flags: flags.map(|flag| flag.rule.clone()).collect(),
                sketch,
            });
        }
    }
}

/// The paths and commands of the project's own that each instruction of one file mentions, by ordinal.
fn references(snapshot: &Snapshot, file: usize) -> Names {
    let mut found = Names::default();
    for path in &snapshot.files[file].references.paths {
        let exists = !matches!(path.found.resolution, Resolution::Missing | Resolution::Unknown);
        if exists && !names::is_usual_path(&path.mention.path) {
            found.entry(path.mention.at.ordinal).or_default().push(path.mention.path.clone());
        }
    }
    for command in &snapshot.files[file].references.commands {
        let is_own = match command.lookup.need {
            Need::Builtin | Need::Program => false,
            Need::Script | Need::Target | Need::Recipe | Need::Task | Need::Alias => {
                !names::is_usual_script(&command.lookup.name)
            }
            _ => !names::is_usual_path(&command.lookup.name),
        };
        if is_own && command.lookup.defined {
            let at = &command.mention.at;
            found.entry(at.ordinal).or_default().push(at.written.clone());
        }
    }
    found
}

/// The project's name: that of its remote, or else of its folder.
fn project_name(snapshot: &Snapshot) -> String {
    let remote = snapshot.remote.as_deref().map(|remote| remote.trim_end_matches(".git"));
    remote.map_or(&*snapshot.root, Path::new).file_name().unwrap_or_default().display().to_string()
}
