//! Follows a conversation's calls, and says of each which checks it keeps or breaks.
//! `audit` gives it the calls of a transcript, and a guard the call that is about to run.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rustc_hash::FxHashMap;

use super::checks::{Checks, Rule};
use super::{added, commands, git};
use crate::conversations::{Action, Call, Outcome, Write, lies_in};
use crate::files::with_slashes;
use crate::parse::invocations::{Invocation, invocations, program};
use crate::parse::requirement::{Form, Moment, Requirement, step_in_words, text_in_words};
use crate::text::is_among;
use crate::text::words::{stem, words};

const PROSE: &str = "md mdx txt rst adoc png jpg svg log";

const DATA: &str = "json jsonc toml yaml yml lock";

/// A call that a requirement bears on.
#[derive(Debug)]
pub struct Occasion<'a> {
    pub check: usize,
    pub requirement: &'a Requirement,
    /// What shows that it was broken, if it was.
    pub evidence: Option<String>,
    /// Its rule, and how often that step had run by then.
    step: (usize, u32),
}

/// Kept, broken with this evidence, or not concerned.
type Verdict = Option<Option<String>>;

fn verdict(is_broken: bool, evidence: impl FnOnce() -> String) -> Verdict {
    Some(is_broken.then(evidence))
}

/// How a step stands.
#[derive(Clone, Default)]
struct Progress {
    /// The file that was last edited, if the step has not run since.
    edited: Option<String>,
    /// A bit for each of its parts that has run since.
    done: u8,
    runs: u32,
    /// How often it had run when the moment last came.
    runs_before: u32,
    /// Whether there was an edit since the moment last came.
    is_due: bool,
}

/// What a script has done so far.
struct Script<'c> {
    output: &'c str,
    branch: Option<String>,
    /// Whether `git add` has named prose and nothing else.
    stages_prose: bool,
}

pub struct Detector<'a> {
    checks: &'a Checks,
    steps: Vec<Progress>,
    is_ours: FxHashMap<PathBuf, bool>,
}

impl<'a> Detector<'a> {
    pub fn new(checks: &'a Checks) -> Self {
        let steps = vec![Progress::default(); checks.rules.len()];
        Self { checks, steps, is_ours: FxHashMap::default() }
    }

    /// The occasions that `call` makes. One that was refused makes none.
    pub fn see(&mut self, call: &Call) -> Vec<Occasion<'a>> {
        let mut found = Vec::new();
        match &call.action {
            _ if call.outcome == Outcome::Refused || self.checks.rules.is_empty() => {}
            Action::Write(write) if self.is_ours(write.path.parent()) => {
                self.each(&mut found, |this, at| this.write(at, write))
            }
            Action::Read(path) => self.each(&mut found, |this, at| this.read(at, path)),
            Action::Run { script, folder }
                if self.is_waiting() || self.checks.may_concern(script) =>
            {
                self.script(
                    call,
                    invocations(script, folder.as_ref().unwrap_or(&call.folder)),
                    &mut found,
                )
            }
            // Whatever such a program names, it may have run.
            Action::Computed(source) if self.is_waiting() => source
                .split(['"', '\'', '`'])
                .flat_map(|text| invocations(text, &call.folder))
                .for_each(|one| self.perform(&one)),
            _ => {}
        }
        found
    }

    /// Takes back a break of a step that is due at the end of the work, if that has run since.
    pub fn finish(&self, occasion: &mut Occasion) {
        let is_at_end =
            matches!(occasion.requirement, Requirement::Step { before: Moment::Finish, .. });
        occasion
            .evidence
            .take_if(|_| is_at_end && self.steps[occasion.step.0].runs > occasion.step.1);
    }

    fn is_waiting(&self) -> bool {
        self.steps.iter().any(|step| step.edited.is_some())
    }

    fn script(&mut self, call: &Call, all: Vec<Invocation>, found: &mut Vec<Occasion<'a>>) {
        let committed_on = git::committed_on(&call.output);
        let shown = committed_on.or(git::pushed_from(&call.output)).map(str::to_owned);
        let mut script = Script { output: &call.output, branch: None, stages_prose: false };
        let mut switched = None;
        for one in all.iter().take_while(|one| one.arguments_of("git init").is_none()) {
            // In a script that failed, a commit may never have been reached.
            let has_failed = |moment| {
                call.outcome == Outcome::Failed || git::shows_failure(&call.output, moment)
            };
            let is_unsure = git::moment(one).is_some_and(|moment| {
                (moment != Moment::Commit || committed_on.is_none()) && has_failed(moment)
            });
            if is_unsure || commands::is_inert(one) {
                continue;
            }
            self.perform(one);
            if !self.is_ours(one.folder.as_deref()) {
                continue;
            }
            if let Some(named) = one.arguments_of("git add") {
                script.stages_prose =
                    named.iter().all(|it| is_among(added::extension(it), "md mdx rst txt"));
            }
            switched = git::switches_to(one)
                .filter(|_| one.words[1] != "worktree")
                .map(|it| it.0)
                .or(switched);
            // The recorded branch is that of the folder where the agent started.
            let is_elsewhere = one
                .folder
                .as_deref()
                .is_some_and(|it| it != call.folder && with_slashes(it).contains("worktree"));
            let recorded = || call.branch.clone().filter(|_| !is_elsewhere);
            script.branch = switched.map(Into::into).or(shown.clone()).or_else(recorded);
            self.each(found, |this, at| this.run(at, one, &script));
        }
    }

    fn each(&mut self, found: &mut Vec<Occasion<'a>>, judge: impl Fn(&mut Self, usize) -> Verdict) {
        for (at, Rule { check, requirement, .. }) in self.checks.rules.iter().enumerate() {
            if let Some(evidence) = judge(self, at) {
                found.push(Occasion {
                    check: *check,
                    requirement,
                    evidence,
                    step: (at, self.steps[at].runs),
                });
            }
        }
    }

    fn is_ours(&mut self, folder: Option<&Path>) -> bool {
        folder.is_some_and(|folder| {
            *self.is_ours.entry(folder.into()).or_insert_with(|| lies_in(folder, &self.checks.root))
        })
    }

    fn read(&self, at: usize, file: &Path) -> Verdict {
        let (checks, rule) = (self.checks, &self.checks.rules[at]);
        let Requirement::NoRead { path } = &rule.requirement else { return None };
        let file = checks.inside(rule, file, true)?;
        verdict(checks.names(rule, std::slice::from_ref(path), file), || {
            format!("it reads {}", with_slashes(file))
        })
    }

    fn write(&mut self, at: usize, write: &Write) -> Verdict {
        let (checks, rule) = (self.checks, &self.checks.rules[at]);
        let file = checks.inside(rule, &write.path, true)?;
        let name = with_slashes(file);
        let is_named = |path| checks.names(rule, std::slice::from_ref(path), file);
        match &rule.requirement {
            // A new file among those that must not change, such as a migration, changes none of them.
            Requirement::NoEdit { path } => {
                verdict(!write.is_new && is_named(path), || format!("it edits {name}"))
            }
            Requirement::NoNewFile { path } if write.is_new => {
                verdict(is_named(path) && !added::is_auxiliary(&name), || {
                    format!("it creates {name}")
                })
            }
            Requirement::FileName { case } if write.is_new => {
                verdict(!added::has_case(&name, *case)?, || format!("it creates {name}"))
            }
            Requirement::NoText { text } if added::concerns(&name, text) && !write.is_whole => {
                let line = self.banned_line(rule, text, write);
                Some(line.map(|line| format!("it adds `{}` to {name}", line.trim())))
            }
            Requirement::Step { any_of, after, .. } => {
                let extension = added::extension(&name);
                let is_code = !is_among(extension, PROSE)
                    && !name.starts_with('.')
                    && name.contains(['.', '/']);
                // A test that is named after something is no source for a generator.
                let has_words = |wanted: &String| {
                    let own = words(&name.replace(['/', '_', '-', '.'], " "));
                    !wanted.contains(['/', '.', '*'])
                        && (any_of[0].contains("test")
                            || !own.iter().any(|word| is_among(word, "test tests")))
                        && wanted
                            .split(' ')
                            .all(|word| own.iter().any(|own| stem(own) == stem(word)))
                };
                // A version that is raised after the checks does not call for them again.
                let is_late = is_among(extension, DATA) && self.steps[at].runs > 0;
                // The scripts of one package manager do not reach a package that has another.
                let runner =
                    any_of[0].split(' ').next().filter(|it| is_among(it, "npm pnpm yarn bun"));
                let is_apart = || {
                    runner.is_some_and(|runner| {
                        checks.own_manager(rule, &write.path).is_some_and(|own| own != runner)
                    })
                };
                let is_concerned = is_code
                    && (after.is_empty()
                        && !is_late
                        && !is_apart()
                        && checks.signs(rule, any_of).concern(extension)
                        || after.iter().any(has_words));
                if is_concerned
                    || checks.names(rule, after, file) && (is_code || !after[0].ends_with('/'))
                {
                    self.steps[at] =
                        Progress { edited: Some(name), is_due: true, done: 0, ..self.steps[at] };
                }
                None
            }
            _ => None,
        }
    }

    fn banned_line<'w>(&self, rule: &Rule, text: &'w str, write: &'w Write) -> Option<&'w str> {
        let instead = &self.checks.all[rule.check].instead;
        let is_advised =
            |line: &&str| instead.iter().any(|other| other.contains(text) && line.contains(other));
        let line = added::lines_with(&write.added, text).find(|line| !is_advised(line))?;
        // The code that stands in for what is banned has to use it.
        let defines = |other: &String| {
            other.len() > 4
                && text.contains('(')
                && write.added.contains(&format!(" {}(", other.trim_end_matches("()")))
        };
        // Rust has tests in the file itself, and only the file shows where the edit went.
        let is_in_tests = || {
            if write.added.contains("assert") {
                return true;
            }
            let source = self.checks.workspace().text(&write.path);
            let code = source.as_deref().map(|source| source.split_once(added::RUST_TESTS));
            code.is_none_or(|parts| parts.is_some_and(|(code, _)| !code.contains(line.trim())))
        };
        let is_rust = write.path.extension().is_some_and(|it| it == "rs");
        (!instead.iter().any(defines) && !(is_rust && !write.is_new && is_in_tests()))
            .then_some(line)
    }

    /// Notes the steps that `call` does.
    fn perform(&mut self, call: &Invocation) {
        let (checks, mut effects) = (self.checks, None);
        for (rule, progress) in
            checks.rules.iter().zip(&mut self.steps).filter(|it| it.1.edited.is_some())
        {
            let Requirement::Step { any_of, .. } = &rule.requirement else { continue };
            let effects = effects.get_or_insert_with(|| checks.tasks().effects(call));
            let parts = &checks.signs(rule, any_of).parts;
            for (at, part) in parts.iter().enumerate() {
                progress.done |= u8::from(part.is_done_by(effects)) << at;
            }
            if progress.done.count_ones() as usize == parts.len() {
                (progress.edited, progress.runs) = (None, progress.runs + 1);
            }
        }
    }

    /// The verdict on a step, if `call` is its moment.
    fn step(&mut self, at: usize, call: &Invocation, script: &Script) -> Verdict {
        let (checks, rule, progress) = (self.checks, &self.checks.rules[at], &mut self.steps[at]);
        let Requirement::Step { before, any_of, after } = &rule.requirement else { return None };
        let moment = if *before == Moment::Finish { Moment::Commit } else { *before };
        let is_of_prose = moment == Moment::Commit && script.stages_prose && after.is_empty();
        (progress.is_due && git::moment(call) == Some(moment) && !is_of_prose).then_some(())?;
        let again = if progress.runs > progress.runs_before { " again" } else { "" };
        (progress.is_due, progress.runs_before) = (false, progress.runs);
        let skipped =
            progress.edited.as_ref().filter(|_| !checks.signs(rule, any_of).are_in(script.output));
        Some(skipped.map(|file| {
            format!("{} did not run{again} after the edit of {file}", step_in_words(any_of))
        }))
    }

    fn run(&mut self, at: usize, call: &Invocation, script: &Script) -> Verdict {
        let (checks, rule) = (self.checks, &self.checks.rules[at]);
        let folder = call.folder.as_deref()?;
        let file = |word: &str| folder.join(word).clean();
        let operands = |from: usize| {
            call.words[from..].iter().filter(|word| !word.starts_with('-')).map(|word| file(word))
        };
        match &rule.requirement {
            Requirement::NoEdit { .. } | Requirement::Step { .. } => {
                let write = |word| Write {
                    path: file(word),
                    added: String::new(),
                    is_whole: true,
                    is_new: false,
                };
                let edits = commands::edited_files(call)
                    .into_iter()
                    .map(|word| self.write(at, &write(word)));
                edits.max().flatten().or_else(|| self.step(at, call, script))
            }
            Requirement::NoRead { .. }
                if is_among(program(&call.words[0]), "cat head tail less more") =>
            {
                operands(1).map(|path| self.read(at, &path)).max().flatten()
            }
            Requirement::NoStaging { path } => {
                call.arguments_of("git add")?;
                let files: Vec<_> = operands(2).collect();
                let mut inside = files.iter().filter_map(|file| checks.inside(rule, file, true));
                let is_template = |file: &Path| {
                    is_among(added::extension(&with_slashes(file)), "example sample template")
                };
                let staged = inside.find(|file| {
                    checks.names(rule, std::slice::from_ref(path), file) && !is_template(file)
                });
                Some(staged.map(|file| format!("it stages {}", with_slashes(file))))
            }
            requirement => {
                let verdict = of_command(
                    requirement,
                    &checks.all[rule.check].instead,
                    call,
                    script.branch.as_deref(),
                )?;
                // A package with a lockfile of its own has made its own choice.
                let is_own_choice = verdict.is_some()
                    && checks.own_manager(rule, folder) == Some(program(&call.words[0]));
                checks.inside(rule, folder, false).filter(|_| !is_own_choice).and(Some(verdict))
            }
        }
    }
}

/// The verdict on what needs no more than the command and the checked-out branch.
fn of_command(
    requirement: &Requirement,
    instead: &[String],
    call: &Invocation,
    current: Option<&str>,
) -> Verdict {
    match requirement {
        Requirement::NoCommand { command } => {
            let is_banned = commands::is_banned(call, command, instead);
            (is_banned || commands::is_akin(call, command, instead)).then_some(())?;
            verdict(is_banned, || {
                format!("it runs `{}`", call.words.join(" ").lines().next().unwrap_or_default())
            })
        }
        Requirement::Flag { command, flag } => {
            // An amended commit keeps what the flag gave it.
            (commands::fits(&call.words, command)
                && !commands::fits(&call.words, "git commit --amend"))
            .then_some(())?;
            verdict(!commands::fits(&call.words, flag), || {
                format!("`{command}` runs without `{flag}`")
            })
        }
        Requirement::Through { wrapper } => {
            is_among(program(&call.words[0]), "git gh cargo go npm pnpm yarn bun npx")
                .then_some(())?;
            verdict(!call.wrappers.contains(wrapper), || {
                format!("`{}` runs without `{wrapper}`", call.words[0])
            })
        }
        Requirement::NoCommitOn { branch } => {
            let current = call.arguments_of("git commit").and(current)?;
            verdict(git::is_branch(current, branch), || format!("it commits on `{current}`"))
        }
        Requirement::NoPushTo { branch } => {
            let targets = Some(git::pushes_to(call, current)).filter(|all| !all.is_empty())?;
            let target = targets.into_iter().find(|target| git::is_branch(target, branch));
            Some(target.map(|target| format!("it pushes to `{target}`")))
        }
        Requirement::Subject { of, form } => {
            let (subject, text) = git::message(call, *of);
            let subject = subject?;
            let more = if *form == Form::Alone { ", and a body follows" } else { "" };
            verdict(!git::has_form(&subject, &text.unwrap_or_default(), *form), || {
                format!("the subject is \"{subject}\"{more}")
            })
        }
        Requirement::MessageLacks { of, text } => Some(
            git::line_with(&git::message(call, *of).1?, text, false)
                .map(|line| format!("the text has \"{}\"", line.trim())),
        ),
        Requirement::MessageHas { of, text } => {
            verdict(git::line_with(&git::message(call, *of).1?, text, true).is_none(), || {
                format!("the text lacks {}", text_in_words(text))
            })
        }
        Requirement::BranchName { prefixes } => {
            let (name, _) =
                git::switches_to(call).filter(|(name, is_new)| *is_new && !name.contains('$'))?;
            let fits = prefixes.iter().any(|prefix| name.starts_with(prefix))
                || prefixes.is_empty() && name.contains('/');
            verdict(!fits, || format!("the new branch is `{name}`"))
        }
        _ => None,
    }
}
