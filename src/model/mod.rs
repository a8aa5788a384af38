//! Plain types that every layer shares. Nothing here does I/O.

/// Declares an enum whose variants are spelt in snake case in JSON, in SQL and on the command line.
macro_rules! spelt_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($variants)* }

        impl $name {
            /// The name as JSON, SQL and the command line spell it.
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }

        impl rusqlite::ToSql for $name {
            fn to_sql(&self, place: rusqlite::types::Assign) -> rusqlite::Result<()> {
                self.as_str().to_sql(place)
            }
        }
    };
}

mod audit;
mod check_flags;
mod claim;
mod comparison;
mod delivery;
mod document;
mod error;
mod finding;
mod history;
mod import;
mod load;
mod query;
mod reference;
mod scope;
mod setting;
mod skill;
mod snapshot;
mod source;
mod value;

pub use audit::*;
pub use check_flags::*;
pub use claim::*;
pub use comparison::*;
pub use delivery::*;
pub use document::*;
pub use error::*;
pub use finding::*;
pub use history::*;
pub use import::*;
pub use load::*;
pub use query::*;
pub use reference::*;
pub use scope::*;
pub use setting::*;
pub use skill::*;
pub use snapshot::*;
pub use source::*;
pub use value::*;
