//! Reads versions and settings out of instructions, and out of the files that declare them.

mod libraries;
mod manifests;
mod names;
mod settings;
mod stated;
mod words;

pub use libraries::find as libraries;
pub use names::{is_well_known, language, subject};
pub use stated::find as stated;

use crate::model::{Topic, Valued};

/// The names of the files that can declare something on `topic`, with spaces between them.
pub fn sources(topic: Topic) -> &'static str {
    match topic {
        Topic::Toolchain => {
            "package.json pyproject.toml Cargo.toml go.mod composer.json setup.py setup.cfg .nvmrc \
             .node-version .python-version .ruby-version .bun-version .tool-versions mise.toml \
             .mise.toml rust-toolchain rust-toolchain.toml"
        }
        Topic::Library => {
            "package.json pnpm-workspace.yaml pyproject.toml requirements.txt Cargo.toml go.mod \
             composer.json"
        }
        Topic::Edition => "Cargo.toml",
        Topic::Release => "package.json pyproject.toml Cargo.toml",
        Topic::LineLength | Topic::Indent => {
            "ruff.toml .ruff.toml pyproject.toml setup.cfg tox.ini .flake8 rustfmt.toml .rustfmt.toml \
             Cargo.toml .prettierrc .prettierrc.json .prettierrc.yaml .prettierrc.yml .prettierrc.js \
             .prettierrc.cjs .prettierrc.mjs prettier.config.js prettier.config.cjs \
             prettier.config.mjs prettier.config.ts biome.json biome.jsonc .oxfmtrc.json \
             .oxfmtrc.jsonc package.json go.mod .editorconfig"
        }
        Topic::Coverage => {
            "pyproject.toml .coveragerc setup.cfg pytest.ini tox.ini vitest.config.ts vitest.config.js \
             vitest.config.mts vite.config.ts jest.config.js jest.config.ts jest.config.cjs \
             jest.config.mjs codecov.yml .codecov.yml"
        }
    }
}

/// What the file called `name` declares on `topic`. Nothing in it is evaluated.
pub fn declared(topic: Topic, name: &str, text: &str) -> Vec<Valued> {
    let mut found = match topic {
        Topic::Toolchain | Topic::Library | Topic::Edition | Topic::Release => {
            manifests::read(name, text)
        }
        Topic::LineLength | Topic::Indent | Topic::Coverage => settings::read(name, text),
    };
    found.retain(|valued| valued.topic == topic);
    found
}
