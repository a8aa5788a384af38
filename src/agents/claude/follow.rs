//! Loads one file and, depth first, all that it imports.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::body;
use super::session::Session;
use crate::agents::file_names::files_under;
use crate::agents::rule_files::RuleFormat;
use crate::files::{LARGEST_FILE, ProbeKind};
use crate::model::{Cause, Fate, Level, Load, Refusal, Role, Scope, Trigger};
use crate::text::file_names::extension;

const MOST_HOPS: u8 = 4;
const IMPORTED_EXTENSIONS: &str = "md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini \
    cfg conf config properties env lock log diff patch html htm css scss sass less js jsx ts tsx mjs cjs mts \
    cts vue svelte astro py pyi pyw rb erb rake go rs java kt kts scala gradle c h cpp cc cxx hpp hxx cs swift \
    sh bash zsh fish ps1 bat cmd sql graphql gql proto php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs \
    lhs elm ml mli f f90 f95 for cmake make makefile sbt ejs hbs pug jade";

/// One round of loading: the launch, or what one read sets off. No file loads twice in a round.
#[derive(Default)]
pub struct Round {
    /// The folder under which a read brings the next files; `None` at launch.
    pub trigger: Option<PathBuf>,
    /// What turns the next files off, whatever they hold.
    pub refusal: Option<Refusal>,
    seen: FxHashSet<PathBuf>,
}

impl Round {
    /// A launch round in which only what has really been sent counts as seen.
    pub fn after<'a>(loads: impl Iterator<Item = &'a Load>) -> Self {
        let sent = loads.filter(|load| matches!(load.fate, Fate::Launch));
        Self { seen: sent.map(|load| load.path.clone()).collect(), ..Self::default() }
    }

    pub fn on_read_under(folder: &Path) -> Self {
        Self { trigger: Some(folder.to_owned()), ..Self::default() }
    }
}

/// What a file hands down to its imports.
#[derive(Clone, Copy, PartialEq)]
enum Origin<'a> {
    Memory,
    AgentsMd,
    /// With the folder that `paths` is relative to.
    Rule(&'a Path),
}

impl Session<'_> {
    /// The memory file at `path`, if there is one, and its imports.
    pub(super) fn file(
        &self,
        path: PathBuf,
        role: Role,
        level: Level,
        round: &mut Round,
    ) -> Vec<Load> {
        let origin = if role == Role::AgentsMd { Origin::AgentsMd } else { Origin::Memory };
        self.follow(Load::named(path, role, level), origin, round)
    }

    /// The rules in `folder` and their imports, scoped or not.
    pub(super) fn rules(
        &self,
        folder: &Path,
        base: &Path,
        level: Level,
        round: &mut Round,
    ) -> Vec<Load> {
        // A folder in the project is listed even where its rules do not load, to explain them.
        let may_enter = |real: &Path| {
            self.may_leave_for(real, level, round) || real.starts_with(self.workspace.root())
        };
        let is_rule = |path: &PathBuf| {
            RuleFormat::CLAUDE.is_rule(path)
                || path == folder
                || self.workspace.probe(path).is_folder()
        };
        let paths = files_under(self.workspace, folder, may_enter).into_iter().filter(is_rule);
        let rules = paths.map(|path| Load::named(path, Role::Rule, level));
        rules.flat_map(|rule| self.follow(rule, Origin::Rule(base), round)).collect()
    }

    /// Whether a link or import may lead to `path`.
    fn may_leave_for(&self, path: &Path, level: Level, round: &Round) -> bool {
        path.starts_with(self.start)
            || level == Level::User
            || (round.trigger.is_none() && self.is_approved())
    }

    fn follow(&self, mut load: Load, origin: Origin, round: &mut Round) -> Vec<Load> {
        let probe = self.workspace.probe(&load.found_as);
        let is_missing = probe.kind == ProbeKind::Absent
            || (load.role == Role::Import
                && matches!(probe.kind, ProbeKind::Folder | ProbeKind::BrokenLink));
        if is_missing || round.seen.contains(&probe.real) {
            return Vec::new();
        }
        load.path = probe.real;
        let admitted = self.admit(&load, probe.kind, round).and_then(|()| {
            round.seen.insert(load.path.clone());
            self.open(&mut load)
        });
        if let Err(refusal) = admitted {
            return vec![Load { fate: Fate::Never(refusal), ..load }];
        }
        let Some(source) = load.source.clone() else { return Vec::new() };
        let body = self.body(&source);
        if let Origin::Rule(base) = origin {
            let patterns = RuleFormat::CLAUDE.patterns(body.frontmatter.as_ref(), &source);
            load.scope =
                (!patterns.is_empty()).then(|| Scope { base: base.into(), patterns }.into());
        }
        if round.trigger.is_some() || load.scope.is_some() {
            let folder = round.trigger.clone().unwrap_or_else(|| self.start.into());
            load.fate = Fate::OnDemand(vec![Trigger { folder, scope: load.scope.clone() }]);
            if origin == Origin::AgentsMd {
                body::cut_nested_agents_md(&mut load);
            } else {
                body::cut_on_demand(&mut load);
            }
        }
        let mut loads = vec![load];
        for import in &body.scan.imports {
            let (holder, line) = (&loads[0], source.lines.number_at(import.span.start));
            let path = self.workspace.resolve(&import.path, holder.folder());
            let target = Load::named(path, Role::Import, holder.level).imported_by(holder, line);
            loads.extend(self.follow(target, origin, round));
        }
        loads
    }

    /// Whether the file may load, going by its path alone.
    fn admit(&self, load: &Load, kind: ProbeKind, round: &Round) -> Result<(), Refusal> {
        let (found, real) = (load.found_as.as_path(), load.path.as_path());
        let is_linked_rule = load.role == Role::Rule && found != real;
        let may_reach = |path: &Path| self.may_leave_for(path, load.level, round);
        let refuse = |cause, reason: String| {
            Err(Refusal { culprit: load.importer.clone(), ..Refusal::new(cause, reason) })
        };
        let outside = || {
            let remedy =
                if round.trigger.is_none() { "only after approval" } else { "never on demand" };
            format!("outside the start folder, which Claude Code follows {remedy}")
        };

        if kind == ProbeKind::BrokenLink {
            return Err(self.places.reader.broken_link(found));
        }
        if let Some(refusal) = &round.refusal {
            return Err(refusal.clone());
        }
        if load.role == Role::Import && !(may_reach(found) && may_reach(real)) {
            return refuse(Cause::External, format!("the import leads {}", outside()));
        }
        if is_linked_rule && !may_reach(real) {
            let reason =
                format!("{} is a link that leads {}", self.workspace.name(found), outside());
            return refuse(Cause::LinkedOutside, reason);
        }
        if load.hops > MOST_HOPS {
            let reason =
                "it is five imports away, and Claude Code follows four; import it nearer the top";
            return refuse(Cause::TooDeep, reason.into());
        }
        let named =
            if is_linked_rule { Some(real) } else { (load.role == Role::Import).then_some(found) };
        if let Some(skipped) = named.and_then(skipped_extension) {
            let reason =
                format!("Claude Code does not load .{skipped} files; rename it to .md or .txt");
            return refuse(Cause::Extension, reason);
        }
        let named = if is_linked_rule { real } else { found };
        let exclusion = || self.filters.exclusion(found).or_else(|| self.filters.exclusion(named));
        let denial = || self.filters.denial(found).or_else(|| self.filters.denial(real));
        let filter = match load.level {
            Level::Managed => None,
            Level::User => exclusion(),
            _ => exclusion().or_else(denial),
        };
        filter.map_or(Ok(()), Err)
    }

    /// Reads the file, and notes what is stripped from it.
    pub(super) fn open(&self, load: &mut Load) -> Result<(), Refusal> {
        let source =
            self.workspace.source(&load.path).map_err(|cause| Refusal::unreadable(&cause))?;
        if source.size > LARGEST_FILE {
            let reason = format!(
                "it has {} bytes, and Claude Code skips a file over 4 MiB whole; split it",
                source.size
            );
            return Err(Refusal::new(Cause::Oversized, reason));
        }
        load.losses = self.body(&source).losses.clone();
        load.source = Some(source);
        if body::is_blank(load) {
            let reason = "nothing is left of it once frontmatter and comments are removed";
            return Err(Refusal::new(Cause::Empty, reason));
        }
        Ok(())
    }
}

/// The extension of `path`, if it is one that Claude Code does not import.
pub fn skipped_extension(path: &Path) -> Option<String> {
    let found = extension(&path.file_name()?.to_string_lossy())?.to_lowercase();
    (!IMPORTED_EXTENSIONS.split_whitespace().any(|known| known == found)).then_some(found)
}
