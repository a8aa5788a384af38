//! What an instruction requires of tool calls, in a form that can be checked.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One thing that calls can break. An instruction is followed through its rewordings by these.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Requirement {
    /// A program with some of its arguments, flags alone, or `VARIABLE=`.
    NoCommand {
        command: String,
    },
    /// Each use of the command has this flag.
    Flag {
        command: String,
        flag: String,
    },
    /// Common development commands are started through this wrapper.
    Through {
        wrapper: String,
    },
    NoCommitOn {
        branch: String,
    },
    NoPushTo {
        branch: String,
    },
    NoEdit {
        path: String,
    },
    NoRead {
        path: String,
    },
    NoStaging {
        path: String,
    },
    NoNewFile {
        path: String,
    },
    FileName {
        case: Case,
    },
    /// Text that no edit may add to source code.
    NoText {
        text: String,
    },
    /// One of the commands in `any_of` must have run since the last edit.
    Step {
        before: Moment,
        any_of: Vec<String>,
        /// Only an edit of a path counts that fits one of these patterns, or has all the words of one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        after: Vec<String>,
    },
    Subject {
        of: Message,
        form: Form,
    },
    MessageLacks {
        of: Message,
        text: String,
    },
    MessageHas {
        of: Message,
        text: String,
    },
    /// With no prefix given, any will do that ends in a slash.
    BranchName {
        prefixes: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    Commit,
    Push,
    PullRequest,
    /// The end of the work. A commit shows that work was done, and the step may still follow it.
    Finish,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Case {
    Kebab,
    /// Of components only.
    Pascal,
}

/// What a message belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Message {
    Commit,
    PullRequest,
    /// A comment on an issue or pull request.
    Comment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Conventional,
    LowerCase,
    NoFullStop,
    /// Nothing but trailers follows it.
    Alone,
    Longest(usize),
}

/// An instruction that tool calls can break.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Check {
    /// Whether the user's request lifts it.
    #[serde(skip)]
    pub unless_asked: bool,
    /// The commands or code that it recommends in place of what it bans.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instead: Vec<String>,
    /// The folder that it applies in, from the project's root.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// The globs of the files there that it applies to; none for all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globs: Vec<String>,
    pub requires: Vec<Requirement>,
}

/// Stands for a step that is named only by its kind, as in `<test>`.
pub fn kind_of_step(step: &str) -> Option<&str> {
    step.strip_prefix('<')?.strip_suffix('>')
}

/// The text that says that a model wrote a message, however that is worded.
pub const ATTRIBUTION: &str = "<attribution>";

/// Stands for any command that starts a development server.
pub const DEV_SERVER: &str = "<dev server>";

pub fn step_in_words(any_of: &[String]) -> String {
    let one = |step: &String| {
        kind_of_step(step).map_or(format!("`{step}`"), |kind| format!("a {kind} command"))
    };
    any_of.iter().map(one).collect::<Vec<_>>().join(" or ")
}

pub fn text_in_words(text: &str) -> String {
    if text == ATTRIBUTION { "credit to an AI".into() } else { format!("`{text}`") }
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["commit", "push", "pull request", "commit, or soon after"][*self as usize])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["commit", "pull request", "GitHub comment"][*self as usize])
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCommand { command } if command == DEV_SERVER => {
                out.write_str("no command starts a development server")
            }
            Self::NoCommand { command } => write!(out, "no command uses `{command}`"),
            Self::Flag { command, flag } => write!(out, "each `{command}` has `{flag}`"),
            Self::Through { wrapper } => {
                write!(out, "commands of git and of build tools start with `{wrapper}`")
            }
            Self::NoCommitOn { branch } => write!(out, "no commit is made on `{branch}`"),
            Self::NoPushTo { branch } => write!(out, "nothing is pushed to `{branch}`"),
            Self::NoEdit { path } => write!(out, "no edit changes `{path}`"),
            Self::NoRead { path } => write!(out, "`{path}` is not read"),
            Self::NoStaging { path } => write!(out, "no `git add` names `{path}`"),
            Self::NoNewFile { path } => write!(out, "no new file is like `{path}`"),
            Self::FileName { case: Case::Kebab } => {
                out.write_str("no new script's name is in camelCase or snake_case")
            }
            Self::FileName { case: Case::Pascal } => {
                out.write_str("each new component's file is named in PascalCase")
            }
            Self::NoText { text } => write!(out, "no edit adds `{text}` to source code"),
            Self::Step { before, any_of, after } => {
                let of = if after.is_empty() {
                    "code".into()
                } else {
                    format!("a path like `{}`", after.join("` or `"))
                };
                write!(
                    out,
                    "{} runs between the last edit of {of} and each {before}",
                    step_in_words(any_of)
                )
            }
            Self::Subject { of, form } => match form {
                Form::Conventional => {
                    write!(out, "each {of}'s subject has the form `type(scope): text`")
                }
                Form::LowerCase => write!(out, "each {of}'s subject starts in lower case"),
                Form::NoFullStop => write!(out, "no {of}'s subject ends in a full stop"),
                Form::Alone => write!(out, "each {of}'s message has one line"),
                Form::Longest(most) => {
                    write!(out, "each {of}'s subject has at most {most} characters")
                }
            },
            Self::MessageLacks { of, text } => {
                write!(out, "no {of}'s text has {}", text_in_words(text))
            }
            Self::MessageHas { of, text } => {
                write!(out, "each {of}'s text has {}", text_in_words(text))
            }
            Self::BranchName { prefixes } if prefixes.is_empty() => {
                out.write_str("each new branch is named `prefix/name`")
            }
            Self::BranchName { prefixes } => {
                write!(out, "each new branch starts with `{}`", prefixes.join("` or `"))
            }
        }
    }
}

impl Requirement {
    /// Whether it differs from `other` in its object at most.
    pub fn is_like(&self, other: &Self) -> bool {
        self.frame().is_some_and(|own| Some(own) == other.frame())
    }

    /// The command, path or text that it names, in words.
    fn object(&self) -> Option<String> {
        match self {
            Self::Step { any_of, .. } => Some(step_in_words(any_of)),
            Self::NoCommand { command: name }
            | Self::NoEdit { path: name }
            | Self::NoStaging { path: name }
            | Self::NoNewFile { path: name }
            | Self::NoText { text: name } => Some(format!("`{name}`")),
            _ => None,
        }
    }

    /// Its words before and after its object.
    fn frame(&self) -> Option<(String, String)> {
        let words = self.to_string();
        let (before, after) = words.split_once(&self.object()?)?;
        Some((before.into(), after.into()))
    }
}

/// Requirements that differ only in their objects, said together.
fn in_words(alike: &[Requirement]) -> String {
    let Some((before, after)) = alike[0].frame() else { return alike[0].to_string() };
    let is_step = matches!(alike[0], Requirement::Step { .. });
    let joint = if is_step { " and " } else { " or " };
    let after = if is_step && alike.len() > 1 { after.replacen("runs", "run", 1) } else { after };
    before + &alike.iter().filter_map(Requirement::object).collect::<Vec<_>>().join(joint) + &after
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alike = self.requires.chunk_by(Requirement::is_like);
        out.write_str(&alike.map(in_words).collect::<Vec<_>>().join("; "))?;
        if !self.folder.is_empty() {
            write!(out, ", in {}/", self.folder)?;
        }
        out.write_str(if self.unless_asked { ", unless you asked" } else { "" })
    }
}
