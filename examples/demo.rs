//! A one-minute tour: `cargo run --example demo`.
//!
//! It builds a repository and a conversation in a temporary folder, and runs whyrule there with a
//! home folder of its own. Nothing of yours is read or written. It needs `git`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

type Result = std::result::Result<(), Box<dyn Error>>;

/// Set when the demo runs itself as `whyrule`.
const AS_WHYRULE: &str = "WHYRULE_DEMO";
const MEMORY: &str = "- Token handling lives in `app/auth.py`.\n- Never log an access token.\n";
const CODE: &str = r#"def get_token(client, token):
    response = client.post("/oauth/token", json={"refresh_token": token})
    response.raise_for_status()
    time.sleep(0.25)
    return response.json()["access_token"]
"#;

fn main() -> Result {
    if std::env::var_os(AS_WHYRULE).is_some() {
        whyrule::cli::run(std::env::args_os().collect());
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let home = dunce::canonicalize(folder.path())?;
    fs::create_dir_all(home.join("shop/app"))?;
    build_repository(&home)?;
    write_conversation(&home)?;

    let tour: [(&str, &[&str]); 7] = [
        ("Read the commits and the conversation.", &["ingest"]),
        ("`refresh` sleeps and never retries. Is that on purpose?", &["why", "refresh"]),
        (
            "The oldest reason was given under another name, in another file.",
            &["history", "refresh"],
        ),
        ("One rule was only ever said aloud.", &["constraints"]),
        ("CLAUDE.md names a file that is gone, and history knows where it went.", &["check"]),
        ("It knows who added an instruction, too.", &["why", "never log tokens"]),
        ("This is all that a teammate would get of the conversation.", &["share", "--dry-run"]),
    ];
    for (remark, arguments) in tour {
        println!("\n# {remark}\n$ whyrule {}", shlex::try_join(arguments.iter().copied())?);
        run(&home, &std::env::current_exe()?, arguments)?;
    }
    Ok(())
}

/// Runs `program` in the repository, with nothing of the user's in its environment but `PATH`.
fn run(home: &Path, program: &Path, arguments: &[&str]) -> Result {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(home.join("shop")).env_clear();
    command.envs(
        std::env::vars_os()
            .filter(|(name, _)| name == "PATH" || name == "TERM" || name == "NO_COLOR"),
    );
    command.envs(["HOME", "USERPROFILE", "WHYRULE_MANAGED_DIR"].map(|name| (name, home)));
    command
        .env("WHYRULE_DB", home.join("store.db"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env(AS_WHYRULE, "1");
    if command.status()?.success() {
        Ok(())
    } else {
        Err(format!("{} failed", program.display()).into())
    }
}

fn build_repository(home: &Path) -> Result {
    let git = |arguments: &[&str]| run(home, Path::new("git"), arguments);
    let commit = |path: &str, text: &str, date: &str, message: &str| {
        fs::write(home.join("shop").join(path), text)?;
        git(&["add", "-A"])?;
        git(&["commit", "-q", "--date", date, "-m", message])
    };
    git(&["init", "-qb", "main"])?;
    git(&["config", "user.name", "Demo"])?;
    git(&["config", "user.email", "demo@example.com"])?;
    commit(
        "app/auth.py",
        &CODE.replace("    time.sleep(0.25)\n", ""),
        "2025-01-06T12:00Z",
        "Add token handling",
    )?;
    commit("CLAUDE.md", MEMORY, "2025-01-20T12:00Z", "Write down what the audit asked for")?;
    let reason = "We deliberately sleep here, because a new token takes 200 ms to reach the provider's replicas.";
    commit("app/auth.py", CODE, "2025-02-03T12:00Z", &format!("Stop spurious 401s\n\n{reason}"))?;
    fs::remove_file(home.join("shop/app/auth.py"))?;
    commit(
        "app/tokens.py",
        &CODE.replace("get_token", "refresh"),
        "2025-03-10T12:00Z",
        "Name things for what they do",
    )
}

/// A conversation as Claude Code records it.
fn write_conversation(home: &Path) -> Result {
    let messages = [
        (
            "user",
            "From now on, never call `refresh` from the request path. Make it survive a flaky network.",
        ),
        ("assistant", "I added a retry loop to `refresh`."),
        (
            "user",
            "No, don't retry inside refresh(). The HTTP client already retries, so this doubles every request.",
        ),
        (
            "assistant",
            "The loop in `refresh` stacked on the client's retries, so that approach was wrong.",
        ),
        ("user", "Never log an access token."),
    ];
    let repo = home.join("shop");
    let record = |(minute, (speaker, text))| {
        let (timestamp, message) =
            (format!("2025-04-01T09:0{minute}:00Z"), json!({ "content": text }));
        json!({ "type": speaker, "cwd": repo, "sessionId": "demo", "timestamp": timestamp, "message": message }).to_string() + "\n"
    };
    let name = repo.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let folder = home.join(".claude/projects").join(name);
    fs::create_dir_all(&folder)?;
    Ok(fs::write(
        folder.join("demo.jsonl"),
        messages.into_iter().enumerate().map(record).collect::<String>(),
    )?)
}
