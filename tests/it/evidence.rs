//! What `why` tells of a symbol or a line, and how the history keeps up without being asked.

use serde_json::{Value, json};

use crate::repository::TOKENS;
use crate::sandbox::{Run, Sandbox, list, text};

const LOCKED: &str = "    with RENEWAL_LOCK.held(timeout=5):\n        wait_for_renewer(client)\n";
const FIX: &str = "fix: serialise renewals\n\n## Summary\n\nTwo renewals at once used up the token, so `refresh` now takes the lock.\n\n\
    ## Test plan\n\n- Ran it twice because once is luck.\n\nSigned-off-by: Author <author@example.com>";

fn project() -> Sandbox {
    let sandbox = Sandbox::committed(&[("app/tokens.py", TOKENS)]);
    let fixed = TOKENS.replace("    response =", &format!("{LOCKED}    response ="));
    sandbox.commit(FIX, &[("app/tokens.py", &fixed)]);
    sandbox.commit(
        "Drop the timeout",
        &[("app/tokens.py", &fixed.replace("timeout=5", "").replace('"', "'"))],
    );
    sandbox.ingest();
    sandbox
}

fn commits(sandbox: &Sandbox, asked: &str) -> Vec<Value> {
    list(&sandbox.json(&["why", asked])["evidence"][0]["commits"]).to_vec()
}

fn subjects(sandbox: &Sandbox, asked: &str) -> Vec<String> {
    commits(sandbox, asked).iter().map(|commit| text(&commit["subject"]).to_owned()).collect()
}

#[test]
fn a_symbol_comes_with_its_commits_their_reasons_and_their_lines() {
    let sandbox = project();
    let found = commits(&sandbox, "refresh");
    let lines: Vec<_> = found.iter().map(|commit| commit["lines"].to_string()).collect();
    assert_eq!(lines, ["[5,8,9]", "[6,7]", "[]"]);
    assert_eq!(
        (text(&found[1]["reason"]), &found[1]["fix"]),
        ("Two renewals at once used up the token, so `refresh` now takes the lock.", &true.into())
    );
    let shown = sandbox.run(&["why", "refresh"]).stdout;
    assert!(shown.contains("line 6 and 1 more: with RENEWAL_LOCK.held():"), "{shown}");
    assert_eq!(shown.matches("serialise renewals").count(), 1, "{shown}");
}

#[test]
fn a_line_leads_with_the_commit_that_wrote_it_wherever_it_has_shifted_to() {
    let sandbox = project();
    assert_eq!(subjects(&sandbox, "app/tokens.py:6")[0], "fix: serialise renewals");
    assert_eq!(subjects(&sandbox, "app/tokens.py:8")[0], "Start");
    sandbox.write("app/tokens.py", format!("\n\n{}", sandbox.read("app/tokens.py")));
    assert_eq!(subjects(&sandbox, "app/tokens.py:8")[0], "fix: serialise renewals");
    assert!(sandbox.run(&["why", "app/tokens.py:1"]).stderr.contains("in no function"));
}

#[test]
fn a_commit_is_not_credited_with_what_a_merge_or_a_change_of_case_wrote() {
    let source = |first: &str, last: &str| {
        format!("def total(cart):\n    {first}\n    price = sum(cart)\n    {last}\n")
    };
    let sandbox = Sandbox::committed(&[("a.py", &source("# add it all up", "return price"))]);
    sandbox.commit("Case", &[("a.py", &source("# Add It All Up.", "return price"))]);
    sandbox.git(&["checkout", "-qb", "side"]);
    sandbox.commit("Side", &[("a.py", &source("# Add It All Up.", "return price + tax"))]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit("Main", &[("a.py", &source("# Add It All Up.", "return price - rebate"))]);
    sandbox.git(&["merge", "-q", "--no-commit", "-s", "ours", "side"]);
    let merged = source("# Add It All Up.", "return settle(price, tax, rebate)");
    sandbox.commit("Merge", &[("a.py", &merged)]);
    sandbox.commit("Later", &[("a.py", &merged.replace("sum(cart)", "exact_sum(cart.items)"))]);
    sandbox.ingest();
    let lines = |it: &Value| format!("{} {}", text(&it["subject"]), it["lines"]);
    let mut found: Vec<_> = commits(&sandbox, "total").iter().map(lines).collect();
    found.sort();
    assert_eq!(found, ["Later [3]", "Main []", "Side []", "Start [1,2]"]);
}

#[test]
fn a_symbol_with_no_reason_says_so_and_borrows_none() {
    let sandbox = project();
    sandbox.commit("Fix the expired session leak", &[("b.py", "def close():\n    pass\n")]);
    let shown = sandbox.run(&["why", "is_expired"]).stdout;
    assert!(shown.contains("give no reason") && !shown.contains("leak"), "{shown}");
    let unread = Sandbox::committed(&[("app/tokens.py", TOKENS)]);
    assert!(unread.run(&["why", "is_expired"]).stdout.contains("whyrule ingest"));
}

#[test]
fn of_a_list_of_changes_only_the_item_about_the_symbol_is_quoted() {
    let sandbox = project();
    let message = "- Tidy up\n- Sort the menu so that it is stable\n- Let `close` drain the queue";
    sandbox.commit(message, &[("b.py", "def close():\n    pass\n")]);
    assert_eq!(commits(&sandbox, "close")[0]["reason"], "Let `close` drain the queue");
}

#[test]
fn a_commit_states_a_rule_only_in_so_many_words() {
    let sandbox = project();
    let message = "Add close\n\nCallers must never close a pool twice.\n\nNever writes a backup file, as there is nothing to keep.\n\n\
        The test now checks both ways, since the output must not contain the name.";
    sandbox.commit(message, &[("b.py", "def close():\n    pass\n")]);
    let rules = sandbox.json(&["constraints"]);
    let rules = Vec::from_iter(list(&rules["constraints"]).iter().map(|rule| text(&rule["text"])));
    assert_eq!(rules, ["Callers must never close a pool twice."]);
}

#[test]
fn an_instruction_comes_with_the_part_of_its_commit_that_is_about_it() {
    let sandbox = project();
    let message = "Speed up the loader\n\nThe loader now streams.\n\nA force push to main lost a day of work.";
    sandbox.commit(message, &[("CLAUDE.md", "- Never force push.\n- Indent with tabs.\n")]);
    let reason = |words| sandbox.json(&["why", words])["matches"][0]["added"]["reason"].clone();
    assert_eq!(reason("force push"), "A force push to main lost a day of work.");
    assert_eq!(reason("indent with tabs"), Value::Null);
}

#[test]
fn readers_catch_up_with_a_few_commits_and_say_so_if_there_are_many() {
    let sandbox = project();
    sandbox.commit("Add close", &[("b.py", "def close():\n    pass\n")]);
    assert_eq!(subjects(&sandbox, "close"), ["Add close"]);
    let commit = "commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n";
    let stream = format!("{commit}from refs/heads/main^0\n{}", commit.repeat(300));
    sandbox.write("../stream", stream);
    sandbox.git(&["-c", "alias.load=!git fast-import --quiet <../stream", "load"]);
    for command in ["why", "history"] {
        assert!(sandbox.run(&[command, "close"]).stderr.contains("`whyrule ingest` updates it"));
    }
}

#[test]
fn the_conversation_that_wrote_a_symbol_is_named_to_its_user_alone() {
    let sandbox = project();
    let record = |content: Value, result: Value| {
        let (cwd, message) = (sandbox.path("."), json!({ "content": content }));
        json!({ "type": "user", "sessionId": "s1", "cwd": cwd, "timestamp": "2027-01-03T00:00:00Z", "message": message, "toolUseResult": result }).to_string() + "\n"
    };
    let lines =
        Vec::from_iter(LOCKED.replace("timeout=5", "").lines().map(|line| format!("+{line}")));
    let edit = json!({ "filePath": sandbox.path("app/tokens.py"), "originalFile": TOKENS, "structuredPatch": [{ "oldStart": 6, "lines": lines }] });
    let request = "People get logged out when two tabs renew at once.";
    let turn =
        record(request.into(), Value::Null) + &record(json!([{ "type": "tool_result" }]), edit);
    let place = sandbox.conversation("claude", ".");
    sandbox.write(&place, turn);
    let authors =
        |arguments: &[&str]| sandbox.json(arguments)["evidence"][0]["conversations"].clone();
    let found = authors(&["why", "refresh"]);
    assert_eq!((text(&found[0]["request"]), &found[0]["lines"]), (request, &json!([6, 7])));
    assert!(sandbox.remove(&place).run(&["why", "refresh"]).stdout.contains(request));
    assert_eq!(authors(&["why", "is_expired"]), json!([]));
    assert_eq!(authors(&["why", "refresh", "--no-user"]), json!([]));
}

#[test]
fn the_hooks_keep_a_conversation_only_where_conversations_were_ingested() {
    for event in ["SessionEnd", "SessionStart"] {
        for (ingest, kept) in
            [(&["ingest"][..], 5), (&["ingest", "--no-transcripts"], 0), (&["index"], 0)]
        {
            let sandbox = Sandbox::committed(&[("app/tokens.py", TOKENS)]);
            sandbox.run(ingest);
            let place = sandbox.conversation("claude", ".");
            assert_eq!(sandbox.hook(event, "").stdout, "");
            sandbox.remove(&place);
            assert_eq!(sandbox.column("SELECT text FROM events").len(), kept, "{event} {ingest:?}");
        }
    }
}

#[test]
fn gemini_clis_hooks_keep_a_conversation_as_it_ends() {
    let sandbox = Sandbox::committed(&[("app/tokens.py", TOKENS)]);
    sandbox.run(&["ingest"]);
    sandbox.run(&["install", "--deliver", "--agent", "gemini"]);
    let settings: Value = serde_json::from_str(&sandbox.read(".gemini/settings.json")).unwrap();
    let command = text(&settings["hooks"]["SessionEnd"][0]["hooks"][0]["command"]);
    assert!(command.starts_with("whyrule hook --deliver --agent gemini"));
    for (event, is_kept) in [("BeforeAgent", false), ("SessionEnd", true)] {
        let place = sandbox.conversation("gemini", ".");
        let payload = json!({ "hook_event_name": event, "cwd": sandbox.path(".") });
        let mut hook = sandbox.command(&["hook", "--deliver", "--agent", "gemini"]);
        assert_eq!(Run::of(&mut hook, payload.to_string().as_bytes()).stdout, "");
        sandbox.remove(&place);
        assert_eq!(!sandbox.column("SELECT text FROM events").is_empty(), is_kept, "{event}");
    }
}
