//! Results that one process leaves for the next, each under a digest of all that it was computed from.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lock;
use super::system::digest;

/// Until new results cost this much, finding them again is quicker than saving them.
pub const WORTH_SAVING: Duration = Duration::from_millis(5);

#[derive(Debug, Default)]
pub struct Cache {
    saved: Vec<u8>,
    places: FxHashMap<u128, Range<usize>>,
    used: Mutex<Used>,
}

#[derive(Debug, Default)]
struct Used {
    /// The keys asked for, each with its value if that is new.
    values: FxHashMap<u128, Option<Vec<u8>>>,
    /// How long the new ones took.
    spent: Duration,
}

impl Cache {
    /// What [`Self::to_bytes`] gave; empty if that is damaged or from another version.
    pub fn from_bytes(saved: Vec<u8>) -> Self {
        let records: Option<Vec<(u128, &[u8])>> = decode(&saved);
        let places = records
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| Some((key, saved.subslice_range(value)?.into())));
        Self { places: places.collect(), saved, used: Mutex::default() }
    }

    /// The results that were asked for, if enough of them are new.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let Used { values, spent } = &*lock(&self.used);
        let saved = |key| &self.saved[self.places[key].clone()];
        let records =
            values.iter().map(|(key, new)| (key, new.as_deref().unwrap_or_else(|| saved(key))));
        (*spent >= WORTH_SAVING).then(|| encode(&Vec::from_iter(records)))?
    }

    /// The result under `key`, from `compute` if there is none yet. A failure is not kept.
    pub fn get<T: Serialize + DeserializeOwned, E>(
        &self,
        key: u128,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let saved = self.places.get(&key).map(|place| &self.saved[place.clone()]);
        if let Some(known) = saved.and_then(|bytes| postcard::from_bytes(bytes).ok()) {
            lock(&self.used).values.insert(key, None);
            return Ok(known);
        }
        let started = Instant::now();
        let value = compute()?;
        let spent = started.elapsed();
        if let Ok(bytes) = postcard::to_vec(&value) {
            let mut used = lock(&self.used);
            used.values.insert(key, Some(bytes));
            used.spent += spent;
        }
        Ok(value)
    }
}

/// `value` as bytes for a later process, with a checksum.
pub fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_vec(value).ok()?;
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

/// What [`encode`] was given, unless the bytes are damaged or from another version.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum)?;
    postcard::from_bytes(body).ok()
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    digest(&(crate::parse::VERSION, bytes)).to_le_bytes()
}
