//! Gives the crate a digest of its own logic, so that a store never mixes the results of two versions.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "migrations"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                std::fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=WHYRULE_SOURCE_DIGEST={:016x}", hasher.finish());
    Ok(())
}
