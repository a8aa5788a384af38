//! Banned commands, the choice of a tool, and flags that must be given.

use super::bans::Ban;
use super::sentence::{
    Word, has, has_only, has_pair, is_command, is_hedged, literal, order, without_remarks,
};
use crate::parse::invocations::WRAPPERS;
use crate::parse::requirement::{DEV_SERVER, Requirement};
use crate::text::is_among;

const MANAGERS: [&str; 2] = ["npm pnpm yarn bun", "uv poetry pip pipenv"];
/// Programs with so many uses that a ban on one of them is hardly a ban on all.
const SUITES: &str = "git gh cargo go dotnet";
/// How the names of scripts such as `build:js` start.
const TASKS: &str = "build test lint dev db deploy format check release start";
const CHOOSING: &str = "use uses used always only exclusively we this the a an is as for all any every in of and , : ( ) — \
    project repo repository package packages manager management dependency dependencies installing install installs \
    operations python script scripts commands required runtime must ensure run to manage frontend through via with tools";

pub fn is_manager(word: &Word) -> bool {
    MANAGERS.iter().any(|family| is_among(&word.text, family))
}

/// The package managers that a word of prose names, as in "npm/yarn".
pub fn managers(word: &Word) -> impl Iterator<Item = &str> {
    let is_one = |name: &&str| *name == "npx" || MANAGERS.iter().any(|all| is_among(name, all));
    word.text.split('/').filter(move |name| !word.is_code && is_one(name))
}

/// The commands that `ban` covers. `opener` is what stands before it in its sentence.
pub fn banned(ban: &Ban, opener: &[Word]) -> Vec<Requirement> {
    let Ban { phrase, whole, is_order, .. } = ban;
    let is_of_tools = whole.iter().any(|word| {
        word.command().is_some() || is_manager(word) || word.is("run command commands")
    });
    // In a list of functions, `git` is something that code calls.
    let is_of_code = has(phrase, "code production")
        || phrase
            .iter()
            .any(|word| word.is_code && word.command().is_none() && word.text.contains(['(', '.']))
        || has(phrase, "them");
    let mut found = Vec::new();
    if has_pair(phrase, "dev development", "server servers") && has(phrase, "run start") {
        found.push(DEV_SERVER.to_owned());
    }
    if has_pair(phrase, "run", "build builds")
        || has_pair(phrase, "a the", "build") && has(phrase, "run")
    {
        found.push("run build".to_owned());
    }
    for word in phrase.iter().filter(|_| !is_of_code) {
        let text = word.text.as_str();
        let variable = text.split('=').next().filter(|name| {
            name.contains('_') && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        });
        if !word.is_code {
            found.extend(managers(word).map(Into::into));
        } else if is_among(text, SUITES) && !has(phrase, "command commands") {
            found.extend(has(opener, "test tests").then(|| format!("{text} test")));
        } else if word.command().is_some() && (*is_order || is_of_tools && is_command(text))
            || text.len() > 3 && text.starts_with("--") && !text.contains('/')
        {
            // Cut at a blank, the command would be banned more widely than it was.
            let command = literal(text);
            // "Never a bare `git push`" is about the call without arguments.
            let is_bare = has(phrase, "bare")
                && opener.iter().any(|it| it.text.starts_with(&format!("{text} ")));
            if !is_bare
                && !text.contains(['|', '&', ';'])
                && (command == text || command.contains(' '))
            {
                found.extend(spelt_out(&command));
            }
        } else if text.contains(':')
            && text.bytes().all(|byte| byte.is_ascii_lowercase() || b":-".contains(&byte))
            && !text.ends_with(':')
            && is_among(text.split(':').next().unwrap_or_default(), TASKS)
        {
            found.push(format!("run {text}"));
        } else if let Some(name) = variable
            && (has(whole, "environment env") || text.contains('='))
        {
            found.push(format!("{name}="));
        }
    }

    found.into_iter().map(|command| Requirement::NoCommand { command }).collect()
}

/// `git clean/stash` is two commands.
pub fn spelt_out(command: &str) -> Vec<String> {
    match command.split_once(' ') {
        Some(("git", verbs)) if !verbs.contains(' ') => {
            verbs.split('/').map(|verb| format!("git {verb}")).collect()
        }
        _ => vec![command.into()],
    }
}

/// "Always use pnpm" rules out the others.
pub fn chosen(sentence: &[Word]) -> Vec<Requirement> {
    let is_named = |word: &&Word| is_manager(word) || word.text == "uv run";
    let mut named = sentence.iter().filter(is_named).map(|word| word.text.as_str());
    let Some(chosen) = named.next().filter(|&first| first != "pip" && named.all(|it| it == first))
    else {
        return Vec::new();
    };
    let is_order = has(sentence, "use used run");
    let is_choice = is_order || has(sentence, "uses") || has_pair(sentence, "package", "manager");
    if !is_choice || !sentence.iter().all(|word| is_named(&word) || word.is(CHOOSING)) {
        return Vec::new();
    }
    let is_of_scripts = is_order
        && (has(sentence, "script scripts commands") || !has(sentence, "for to as"))
        && is_among(chosen, MANAGERS[0]);
    let commands = |rival: &str| {
        let install = if is_among(rival, "npm pip pipenv") { "install" } else { "install add" };
        let verbs = install.split(' ').chain(is_of_scripts.then_some("run"));
        verbs.map(|verb| format!("{rival} {verb}")).collect::<Vec<_>>()
    };
    let family = MANAGERS.iter().filter(|family| is_among(chosen, family));
    let rivals = family.flat_map(|family| family.split(' ')).filter(|rival| *rival != chosen);
    let bare = (chosen == "uv run").then(|| "pytest".to_owned());
    rivals
        .flat_map(commands)
        .chain(bare)
        .map(|command| Requirement::NoCommand { command })
        .collect()
}

/// "Always prefix commands with `rtk`" rules out the bare ones.
pub fn wrapper(sentence: &[Word]) -> Option<Requirement> {
    let (last, before) = sentence.split_last()?;
    let is_plain = before
        .iter()
        .all(|word| word.is("always prefix all every shell bash command commands with :"));
    (is_plain && has(before, "prefix") && is_among(&last.text, WRAPPERS))
        .then(|| Requirement::Through { wrapper: last.text.clone() })
}

/// "Always commit with `-s`", and "open pull requests as drafts".
pub fn flags(sentence: &[Word]) -> Vec<Requirement> {
    let words = without_remarks(sentence);
    let order = order(&words);
    const KNOWN: &str = "always must all every use pass include add with the a an flag to when for as in mode be and you \
        command commands cli git commit commits committing sign sign-off signed off create created creating open opened \
        opening pr prs draft drafts new";
    if !has(order, "always must draft drafts") || !has_only(order, &[KNOWN]) || is_hedged(sentence)
    {
        return Vec::new();
    }
    let is_draft = has(order, "draft drafts") && has(order, "create created open opened");
    let named = order.iter().find_map(Word::command).map(literal);
    let command = named
        .or(has(order, "commit commits committing").then(|| "git commit".into()))
        .or(has(order, "pr prs").then(|| "gh pr create".into()));
    let given = order.iter().filter(|word| word.is_code && word.text.starts_with('-'));
    let flags = given.map(|word| word.text.as_str()).filter(|flag| !flag.contains(' '));
    let flags = flags.chain(is_draft.then_some("--draft"));
    flags
        .filter_map(|flag| Some(Requirement::Flag { command: command.clone()?, flag: flag.into() }))
        .collect()
}
