//! The commands and diagrams in one fence.

use std::ops::Range;

use super::finder::{Context, Finder, MOST_MENTIONS, about};
use super::programs::{commands_in, inputs, makes_files, may_read, starts_runner};
use super::wording::{Cues, Wording};
use super::{names, trees};
use crate::model::{CommandMention, Cue, Instruction, Markup, Mention, Stance};
use crate::parse::markdown::{PLAIN, SHELLS};
use crate::text::{WordList, is_among};

/// Fences in which only a line with a prompt is a command, if any has one.
static CONSOLES: WordList = WordList::new("console terminal shell-session");
/// Of the `cd`s in a fence, and of the commands that make files, only the last few count.
const REMEMBERED: usize = 8;
/// What can excuse a command. An example of a command should work as well as any other.
const COMMAND_CUES: &[Cue] = &[Cue::Absent, Cue::Elsewhere, Cue::Optional, Cue::Forbidden];
/// What can also excuse a command that names a file.
const FILE_CUES: &[Cue] = &[Cue::Planned, Cue::Created, Cue::Example];

/// What earlier commands have done to the shell that later ones run in.
#[derive(Default)]
pub struct ShellState {
    moves: Vec<String>,
    pinned: bool,
    /// The commands that made files or folders.
    writers: Vec<String>,
}

impl ShellState {
    /// Whether a recent command names a file or folder that these `words` use.
    fn has_made(&self, words: &[String]) -> bool {
        let operands = (0..)
            .zip(words)
            .filter(|(at, word)| word.contains(['/', '.']) || *at > 0 && words[0] == "cd");
        let names = operands.filter_map(|(_, word)| word.trim_end_matches('/').rsplit('/').next());
        let recent = || self.writers.iter().rev().take(REMEMBERED);
        names.filter(|name| name.len() > 2).any(|name| recent().any(|it| it.contains(name)))
    }
}

impl Finder<'_> {
    /// Reads the instructions of one fence, of which the first has the ordinal `first`.
    pub(super) fn fence(&mut self, items: &[Instruction], first: usize) {
        let language = items[0].language.as_str();
        let is_shell = SHELLS.has(language);
        if !is_shell && !language.is_empty() && !PLAIN.has(language) {
            return;
        }
        let (mut places, mut lines) = (Vec::new(), Vec::new());
        for (ordinal, item) in (first..).zip(items) {
            for number in item.line..=item.end_line {
                // The pieces of a very long line are no commands.
                let line =
                    self.source.line(number).filter(|line| line.len() <= item.span.len() + 200);
                places.extend(line.map(|_| (ordinal as u32, number)));
                lines.extend(line);
            }
        }
        let context = self.context(&items[0]);
        let is_drawn = lines.iter().any(|line| trees::is_branch(line));
        if is_drawn || !is_shell {
            self.tree(&lines, &places, &context, is_drawn);
        }
        if !is_drawn {
            self.script(&lines, &places, &context, language);
        }
    }

    fn tree(&mut self, lines: &[&str], places: &[(u32, u32)], context: &Context, is_drawn: bool) {
        let nodes = trees::nodes(lines);
        let is_tree = is_drawn || nodes.iter().any(|node| node.parent.is_some());
        let mut said: Vec<Cues> = Vec::new();
        for node in nodes {
            let inherited =
                node.parent.map_or(about(node.written, context.cues), |parent| said[parent]);
            said.push(inherited | Wording::read(node.remark).as_comment());
            if !is_tree && !commands_in(lines[node.index].trim(), false).is_empty() {
                continue;
            }
            let markup = if is_tree { Markup::Tree } else { Markup::Fence };
            let at = context.mention(places[node.index], node.written, markup);
            self.path(
                at,
                node.path,
                node.shape,
                said[said.len() - 1] | Cues::taking(Stance::Listed),
            );
        }
    }

    fn script(&mut self, lines: &[&str], places: &[(u32, u32)], context: &Context, language: &str) {
        let is_shell = SHELLS.has(language);
        let lines: Vec<_> =
            lines.iter().map(|line| line.trim_start_matches(['>', ' ', '\t'])).collect();
        let is_prompted = |line: &&str| line.starts_with("$ ");
        let is_transcript = CONSOLES.has(language) && lines.iter().any(is_prompted);
        let first = lines.iter().find(|line| !line.is_empty() && !line.starts_with('#'));
        let may_have_output = first.is_some_and(is_prompted);
        let (mut shell, mut above, mut next) = (ShellState::default(), Cues::default(), 0);
        while let Some(line) = lines.get(next).filter(|_| self.found.count() < MOST_MENTIONS) {
            let at = next;
            next += 1;
            if at > 0 && places[at].1 > places[at - 1].1 + 1 {
                (shell.pinned, above) = (false, Cues::default());
            }
            if line.is_empty() || line.starts_with('#') {
                above = above | comment_cues(line);
                continue;
            }
            let mut text = line.strip_prefix("$ ").unwrap_or(line).to_owned();
            while let Some(more) = lines.get(next).filter(|_| text.trim_end().ends_with('\\')) {
                text.extend(["\n", more]);
                next += 1;
            }
            if let Some(end) = heredoc_end(&text) {
                next += lines[next..].iter().take_while(|line| line.trim() != end).count() + 1;
                shell.writers.push(text.clone());
            }
            let is_output = is_transcript || may_have_output && !starts_runner(line);
            if is_prompted(line) || !is_output {
                let beside = text.split_once(" #").map(|(_, comment)| comment_cues(comment));
                let cues = context.cues | above | beside.unwrap_or_default();
                let at = context.mention(places[at], "", Markup::Fence);
                self.command_line(&text, &at, cues, is_shell, &mut shell);
            }
            let redirected = text.rsplit_once(" > ").or(text.rsplit_once(" >> "));
            shell.writers.extend(redirected.map(|(_, file)| file.to_owned()));
        }
    }

    /// Adds the commands of one logical line, and the files that they read. False if it has none.
    pub(super) fn command_line(
        &mut self,
        text: &str,
        start: &Mention,
        cues: Cues,
        is_shell: bool,
        shell: &mut ShellState,
    ) -> bool {
        let commands = commands_in(text, is_shell);
        // A line that first tests for a file, as `[ -f x ] && ./x` does, works without it.
        let is_guarded = text.contains("[ -") || text.starts_with("test -");
        let cues = if is_guarded { cues | Cues::of(Cue::Optional) } else { cues };
        let mut outer: Option<(usize, Vec<String>, bool)> = None;
        let mut has_moved = false;
        for (index, command) in commands.iter().enumerate() {
            let span = command.spans[0].start..command.spans[command.spans.len() - 1].end;
            if let Some((_, moves, pinned)) = outer.take_if(|(end, ..)| span.start >= *end) {
                (shell.moves, shell.pinned) = (moves, pinned);
            }
            if let (Some(end), None) = (command.subshell_end, &outer) {
                outer = Some((end, shell.moves.clone(), shell.pinned));
            }
            let first_line = |span: &Range<usize>| text[span.clone()].lines().next().unwrap_or("");
            let place = |span: &Range<usize>| Mention {
                line: start.line + text[..span.start].matches('\n').count() as u32,
                written: first_line(span).trim_end_matches([' ', '\\']).into(),
                moves: shell.moves.clone(),
                ..start.clone()
            };
            let cues =
                if shell.has_made(&command.words) { cues | Cues::of(Cue::Planned) } else { cues };
            let is_move = is_among(&command.words[0], "cd pushd popd");
            let names_file =
                is_move || command.words.iter().take(3).any(|word| word.contains(['/', '.']));
            let of_file =
                about(&text[span.clone()], cues).only(if names_file { FILE_CUES } else { &[] });
            let own = cues.only(COMMAND_CUES);
            let (cue, binds) =
                (own.first().or(of_file.first()), (own | of_file).binding().first().is_some());
            let at = Mention { cue, binds, ..place(&span) };
            let (words, pinned) = (command.words.clone(), shell.pinned);
            self.found.commands.push(CommandMention { at, words, pinned });
            let mut inputs = inputs(&command.words).peekable();
            for (index, word) in command.words.iter().enumerate().skip(1) {
                let markup = match inputs.next_if_eq(&index) {
                    Some(_) => Markup::Argument,
                    // Only history can tell whether another program needs the path.
                    None if word.contains('/') && may_read(&command.words) => Markup::Prose,
                    None => continue,
                };
                let found = names::path_in(word.rsplit('=').next().unwrap_or_default());
                if let Some((path, shape)) = found {
                    self.path(
                        Mention { markup, ..place(&command.spans[index]) },
                        path,
                        shape,
                        cues,
                    );
                }
            }
            if makes_files(&command.words) {
                shell.writers.push(text[span.start..].to_owned());
            }
            if is_move {
                shell.moves.drain(..shell.moves.len().saturating_sub(REMEMBERED));
                shell.moves.push(command.words.get(1).map_or("~", String::as_str).to_owned());
                shell.pinned = true;
                has_moved = index + 1 < commands.len();
            }
        }
        if let Some((_, moves, pinned)) = outer {
            (shell.moves, shell.pinned) = (moves, pinned);
        } else if has_moved {
            // In a list of `cd a && b` lines, each is meant to start afresh.
            shell.pinned = false;
        }
        !commands.is_empty()
    }
}

/// A comment says what its command does, so "remove" or "generate" there excuses nothing.
fn comment_cues(comment: &str) -> Cues {
    let wording = Wording::read(comment);
    wording.as_comment().only(&[Cue::Elsewhere, Cue::Example, Cue::Forbidden])
}

/// The word that ends the here-document which `line` opens.
fn heredoc_end(line: &str) -> Option<&str> {
    let rest = line.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"']);
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|word| !word.is_empty())
}
