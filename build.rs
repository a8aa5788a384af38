//! Works out what would be the same in every run: digests of the code, and an empty database.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

/// What turns a project into the rows of the index, and those into the search index and the comparison.
const INDEX: &str = "text model parse files agents privacy project store search check index";
/// What turns commits and transcripts into symbols and events.
const HISTORY: &str = "text model parse files agents conversations history";

/// What turns instructions and transcripts into breaks.
const AUDIT: &str = "text model parse agents conversations audit";

fn main() -> Result {
    println!("cargo::rerun-if-changed=src\ncargo::rerun-if-changed=migrations");
    print_digests()?;
    write_empty_database(&Path::new(&std::env::var("OUT_DIR")?).join("checks.db"))
}

/// Each check starts from a copy of this, which takes a seventh of the time of the migrations.
/// Those that open with "Store only" are left out, since a check still pays for each table.
fn write_empty_database(file: &Path) -> Result {
    let mut database = rusqlite::Connection::open_in_memory()?;
    for entry in walkdir::WalkDir::new("migrations").min_depth(1).sort_by_file_name() {
        let script = std::fs::read_to_string(entry?.path())?;
        if !script.starts_with("-- Store only") {
            database.execute_batch(&script)?;
        }
    }
    Ok(std::fs::write(file, &*database.serialize(rusqlite::MAIN_DB)?)?)
}

/// Digests of the code that decides what is stored. With them, a store never mixes the results of
/// two versions, and a change to other code costs users nothing.
fn print_digests() -> Result {
    for (name, modules) in [("INDEX", INDEX), ("HISTORY", HISTORY), ("AUDIT", AUDIT)] {
        let is_part = |entry: &walkdir::DirEntry| {
            let stem = entry.path().file_stem().unwrap_or_default();
            entry.depth() != 1 || modules.split(' ').any(|module| module == stem)
        };
        let source = walkdir::WalkDir::new("src").sort_by_file_name().into_iter();
        let migrations = walkdir::WalkDir::new("migrations").sort_by_file_name();
        let mut hasher = DefaultHasher::new();
        for entry in source.filter_entry(is_part).chain(migrations) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let text = String::from_utf8_lossy(&std::fs::read(entry.path())?).into_owned();
                // Comments, which the help is made of, and line ends decide nothing.
                let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                code.for_each(|line| line.hash(&mut hasher));
            }
        }
        println!("cargo::rustc-env=WHYRULE_{name}_DIGEST={:016x}", hasher.finish());
    }
    Ok(())
}
