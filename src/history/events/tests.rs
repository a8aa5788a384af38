use std::path::Path;

use super::*;
use crate::conversations::{Conversation, Edit, Entry};
use crate::history::changes::Change;
use crate::history::code::{Language, Outline};
use crate::history::git::Message;
use crate::model::EventKind::{Constraint, Correction, DeadEnd, Decision, Incident, Revert};
use crate::model::{ChangeKind, Event, EventKind, EventSource, Speaker};

/// The events of a commit that edits the functions `f_0` to `f_{count - 1}`.
fn committed(text: &str, count: usize) -> Vec<Event> {
    let source: String = (0..count).map(|n| format!("def f_{n}(): pass\n")).collect();
    let change = |definition| Change {
        kind: ChangeKind::Edited,
        file: "a.py".into(),
        definition,
        old: None,
        is_edit: true,
    };
    let definitions = Outline::of(Language::Python, source.as_bytes(), None).unwrap().definitions;
    let changes: Vec<_> = definitions.into_iter().map(change).collect();
    of_commit("abc", &Message { author: "dev".into(), time: 0, text: text.into() }, &changes)
}

fn says(speaker: Speaker, text: &str) -> Entry {
    Entry::Said { speaker, text: text.into(), time: 0 }
}

fn edits(path: &str) -> Entry {
    let before = Some("def load():\n    return 1\n".into());
    Entry::Edited(Edit {
        path: path.into(),
        before,
        diff: "@@ -2 @@\n-    return 1\n+    return 2\n".into(),
    })
}

fn discussed(folder: &str, entries: Vec<Entry>) -> Vec<Event> {
    let conversation = Conversation {
        source: EventSource::Claude,
        id: "s".into(),
        folder: folder.into(),
        entries,
    };
    of_conversation(&conversation, Path::new("/code/repo")).events
}

fn kinds(events: &[Event]) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

fn anchored(event: &Event) -> Vec<&str> {
    event.anchors.iter().map(|anchor| anchor.name.as_str()).collect()
}

#[test]
fn commit_messages_with_their_near_misses() {
    for (text, expected) in [
        ("Revert \"Cache the token\"\n\nThis reverts commit 123abc.", Some(Revert)),
        ("Add a revert button", None),
        ("fix(pool): deadlock on shutdown", Some(Incident)),
        ("Fix the regression test for pools", None),
        ("fix: keep the prune timer of replaced versions", Some(Incident)),
        ("[LANG-12] Fixed wrong offsets after a surrogate pair", Some(Incident)),
        ("Fix the flaky tests on Windows", None),
        ("fix: address review feedback", None),
        ("fix mypy findings in the loader", None),
        ("Add fixtures for the loader", None),
        ("Tune\n\nAdd a test so that this does not come back.", None),
        ("Tune\n\nThe list is left unsorted on purpose.", Some(Decision)),
        ("Use a heap instead of a sorted list", Some(Decision)),
        ("docs: use main instead of master", None),
        (
            "Tune\n\nWe keep the lock here because the callback may\nrun on another thread.",
            Some(Decision),
        ),
        ("Tune\n\nThis happens because the callback runs on another thread.", None),
        ("Tune\n\nMaybe we keep the lock because it is old?", None),
        ("Tune\n\nCallers must never hold the lock across a flush.", Some(Constraint)),
        ("Tune\n\nThe message \"you must never do this\" is now shown in red.", None),
        ("Tune\n\n```\nCallers must never hold the lock across a flush.\n```", None),
        ("Tune\n\nI tried a channel first, but it was slower under load.", Some(DeadEnd)),
        ("Tune\n\nI tried to keep the change small.", None),
    ] {
        assert_eq!(kinds(&committed(text, 1)), Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn a_commit_is_about_the_symbols_that_it_names_or_else_the_few_that_it_changed() {
    assert_eq!(anchored(&committed("Fix a deadlock in f_1", 2)[0]), ["f_1"]);
    assert_eq!(anchored(&committed("Fix a deadlock", 2)[0]), ["f_0", "f_1"]);
    assert_eq!(anchored(&committed("Fix a deadlock in f_1", 20)[0]), ["f_1"]);
    assert!(committed("Fix a deadlock", 20)[0].anchors.is_empty());
}

#[test]
fn what_users_say_with_its_near_misses() {
    for (text, expected) in [
        ("Always run the linter before you commit.", Some(Constraint)),
        ("Please never use `eval` in this repository.", Some(Constraint)),
        ("Don't cache `get_token()`, because tokens rotate.", Some(Constraint)),
        ("Never mind, it works now.", None),
        ("Always fails on the second run.", None),
        ("You always forget the tests.", None),
        ("Should we always use the cache?", None),
        ("Never use the cache for now.", None),
        ("Don't commit yet.", None),
        ("> Always use tabs in this file.", None),
        ("No, use the existing helper instead.", Some(Correction)),
        ("No. Keep the old signature for `load`.", Some(Correction)),
        ("No, that's fine, keep it as it is.", None),
        ("No problem, use whichever you like.", None),
        ("Let's use SQLite instead of Redis.", Some(Decision)),
        ("Let's use the next hour well.", None),
        ("We tried polling last year, but it was too slow.", Some(DeadEnd)),
        ("The retry loop caused an outage in March.", Some(Incident)),
        ("If that caused an outage we would know.", None),
        ("no, the limit should come from the settings file, right?", Some(Correction)),
        ("no, should the limit come from the settings file?", None),
        ("no, the limit comes from the settings file, right?", None),
        (
            "Do not guess a region, that is wrong for anybody who has more than one account",
            Some(Decision),
        ),
        ("Do not commit the lock file, I only changed it to try something", None),
        (
            "there should be only one place in the whole service for opening the database",
            Some(Constraint),
        ),
        (
            "We don't want to depend on the shell, because its quoting is not consistent across systems.",
            Some(Constraint),
        ),
        (
            "I'd rather fail at start-up, since a silent fallback hides a wrong setting for weeks and nobody ever looks at the log.",
            Some(Decision),
        ),
        (
            "I wonder if maybe the fallback hides a wrong setting, I saw something like it once.",
            None,
        ),
        ("The importer should also show up in the side bar, next to the others.", None),
        (
            "wait why is the cache in its own crate shouldn't we have only one crate for all of it",
            None,
        ),
        ("add to AGENTS.md that migrations are written by the generator", Some(Constraint)),
        ("add a note to AGENTS.md - generate ids with the helper", Some(Constraint)),
        (
            "\"I will mark the job as started here.\"\n\nno, the worker should mark the job",
            Some(Correction),
        ),
        ("update CLAUDE.md to say that each release gets a tag", Some(Constraint)),
        ("save a memory to run the linter through the wrapper", Some(Constraint)),
        ("update CLAUDE.md with the new layout of the folders", None),
        ("add that to AGENTS.md", None),
        ("Never do that again", None),
        ("Add a test that the two paths must not be the same.", None),
        ("You are a reviewer of one file.\n\nYou must not open any other file.", None),
        ("MEDIUM pool_test.go: the helper must not sleep between attempts.", None),
        ("You must not touch the parser in this PR.", None),
    ] {
        let events =
            discussed("/code/repo", vec![says(Speaker::Model, "Done."), says(Speaker::User, text)]);
        assert_eq!(kinds(&events), Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn what_models_say_with_its_near_misses() {
    for (text, expected) in [
        ("I went with a map because lookups dominate here.", Some(Decision)),
        ("I decided to read the tests first because they are short.", None),
        ("I reverted the cache because it served stale tokens.", Some(Revert)),
        ("Sharing the buffer was a dead end, as both threads write.", Some(DeadEnd)),
        ("That approach didn't work.", None),
        ("Always call `close` when you are done with it.", None),
    ] {
        assert_eq!(
            kinds(&discussed("/code/repo", vec![says(Speaker::Model, text)])),
            Vec::from_iter(expected),
            "{text}"
        );
    }
}

#[test]
fn a_demand_counts_once_the_agent_concedes_it() {
    let demand = "the cache is not per user, the tenant should be the key for all of its entries";
    for (reply, expected) in [("You're right, I missed that.", Some(Correction)), ("On it.", None)]
    {
        let entries = [
            (Speaker::Model, "I keyed it by user."),
            (Speaker::User, demand),
            (Speaker::Model, reply),
        ];
        let events = discussed("/code/repo", entries.map(|(who, text)| says(who, text)).into());
        assert_eq!(kinds(&events), Vec::from_iter(expected));
        assert!(events.iter().all(|it| it.in_reply_to.as_deref() == Some("I keyed it by user.")));
    }
}

#[test]
fn a_diagnosis_counts_with_its_explanation_unless_its_edit_is_undone() {
    let told =
        "The loader returns before the file is flushed. A second reader then sees half of it.";
    let edit = |diff: &str| {
        let diff = format!("@@ -1 @@\n{diff}flush_before_returning()\n");
        Entry::Edited(Edit { path: "/code/repo/a.py".into(), before: Some(String::new()), diff })
    };
    let texts = |message: &str, rest: Vec<Entry>| {
        let entries = [says(Speaker::Model, message)].into_iter().chain(rest).collect();
        Vec::from_iter(discussed("/code/repo", entries).into_iter().map(|event| event.text))
    };
    let found = format!("Found the bug! {told}\n\nLet me mend that:");
    assert_eq!(texts(&found, vec![edit("+")]), [told]);
    assert!(texts(&format!("The fix is to flush. {told}"), vec![]).is_empty());
    assert!(texts(&found, vec![edit("+"), says(Speaker::User, "Undo."), edit("-")]).is_empty());
    let fault =
        "`load` doesn't wait for the flush, and a second reader then sees half of the file.";
    assert_eq!(texts(&format!("Now I have the full picture. {fault}"), vec![edit("+")]), [fault]);
    assert!(texts(&format!("Now I have the full picture. {told}"), vec![edit("+")]).is_empty());
    let mended = format!("{fault} The fix is to flush first.");
    assert_eq!(texts(&mended, vec![edit("+")]), [mended.as_str()]);
    let linked =
        "The bug is in [a.py](/home/me/a.py:3), which returns before the file is flushed to disk.";
    assert_eq!(texts(linked, vec![]), [linked.replace("[a.py](/home/me/a.py:3)", "a.py")]);
    assert!(texts(&format!("{{\"body\": \"x. {found}\"}}"), vec![]).is_empty());
    let guess = "The issue is probably that the loader returns before the file is flushed to disk.";
    assert!(texts(guess, vec![edit("+")]).is_empty());
}

#[test]
fn a_correction_is_about_the_last_edit_and_a_general_rule_is_not() {
    let objection = "No, don't return a constant there. Always use pnpm for installs.";
    let entries = vec![
        says(Speaker::User, "Go."),
        edits("/code/repo/a.py"),
        says(Speaker::Model, "Done."),
        says(Speaker::User, objection),
    ];
    let events = discussed("/code/repo", entries);
    assert_eq!(kinds(&events), [Correction, Constraint]);
    assert_eq!((anchored(&events[0]), anchored(&events[1])), (vec!["load"], vec![]));
}

#[test]
fn above_the_repository_only_edits_show_that_it_is_meant() {
    let rule = || says(Speaker::User, "Never call `load` twice.");
    assert_eq!(kinds(&discussed("/code", vec![rule(), edits("/code/repo/a.py")])), [Constraint]);
    assert!(discussed("/code", vec![rule(), edits("/code/other/a.py")]).is_empty());
    assert!(discussed("/code", vec![rule()]).is_empty());
}

#[test]
fn above_the_repository_a_distant_or_disputed_edit_shows_nothing() {
    let rule = || says(Speaker::User, "Never mention the Acme merger in the client repo.");
    let (chat, ours) = (|| says(Speaker::User, "Go on."), || edits("/code/repo/a.py"));
    assert_eq!(kinds(&discussed("/code", vec![rule(), chat(), ours()])), [Constraint]);
    assert!(discussed("/code", vec![rule(), chat(), chat(), ours()]).is_empty());
    assert!(discussed("/code", vec![ours(), rule(), chat(), edits("/code/b/a.py")]).is_empty());
}

#[test]
fn a_password_said_in_prose_is_masked() {
    let kept = |text| discussed("/code/repo", vec![says(Speaker::User, text)]).remove(0).text;
    for (text, password) in [
        ("Always use the password hunter2secret for staging.", "hunter2secret"),
        ("Always log in with admin:Tr0ub4dor3xyz on staging.", "admin:Tr0ub4dor3xyz"),
        ("Always pass `zq81mmx0` as the API key.", "zq81mmx0"),
    ] {
        assert_eq!(kept(text), text.replace(password, &"*".repeat(password.len())));
    }
    for text in ["Always hash the token with sha256 and a 256-bit key.", "Always deploy to web01a."]
    {
        assert_eq!(kept(text), text);
    }
}
