//! A bound on the memory that SQLite takes on one thread.
//!
//! SQLite's own heap limit holds for the whole process, so one greedy query would fail the work of
//! every other thread. Its allocator is wrapped instead, and counts only where a budget is set.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use rusqlite::ffi;

thread_local! {
    /// The bytes that this thread may still take; `None` for any number.
    static LEFT: Cell<Option<i64>> = const { Cell::new(None) };
}

/// SQLite's own allocator.
struct Allocator {
    malloc: unsafe extern "C" fn(c_int) -> *mut c_void,
    realloc: unsafe extern "C" fn(*mut c_void, c_int) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
    size: unsafe extern "C" fn(*mut c_void) -> c_int,
}

static INNER: OnceLock<Allocator> = OnceLock::new();

/// Wraps the allocator, and says whether that worked. Call it before opening any connection:
/// SQLite refuses once it is in use, as it may be in a program that embeds this library.
pub fn install() -> bool {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    // SAFETY: both options take a pointer to the methods, which SQLite copies. All zeros is a valid
    // value of them, and the lock keeps this crate's other threads out of SQLite meanwhile.
    let wrap = || unsafe {
        let mut methods: ffi::sqlite3_mem_methods = std::mem::zeroed();
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_GETMALLOC, &raw mut methods);
        let inner = Allocator {
            malloc: methods.xMalloc?,
            realloc: methods.xRealloc?,
            free: methods.xFree?,
            size: methods.xSize?,
        };
        INNER.set(inner).ok()?;
        methods.xMalloc = Some(malloc);
        methods.xRealloc = Some(realloc);
        methods.xFree = Some(free);
        Some(ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const methods) == ffi::SQLITE_OK)
    };
    *IS_INSTALLED.get_or_init(|| wrap().unwrap_or(false))
}

/// Runs `work`, in which SQLite fails as out of memory once it holds `bytes` more than before.
/// `None` if that cannot be enforced.
pub fn within<T>(bytes: u32, work: impl FnOnce() -> T) -> Option<T> {
    install().then(|| {
        LEFT.set(Some(bytes.into()));
        let result = work();
        LEFT.set(None);
        result
    })
}

/// Takes the `bytes` from this thread's budget, if they are there.
fn afford(bytes: impl FnOnce() -> c_int) -> bool {
    let Some(left) = LEFT.get() else { return true };
    let left = left - i64::from(bytes());
    if left >= 0 {
        LEFT.set(Some(left));
    }
    left >= 0
}

// SAFETY, for all three: SQLite calls them with what its own allocator expects, and that gets it unchanged.

unsafe extern "C" fn malloc(bytes: c_int) -> *mut c_void {
    match INNER.get() {
        Some(inner) if afford(|| bytes) => unsafe { (inner.malloc)(bytes) },
        _ => null_mut(),
    }
}

unsafe extern "C" fn realloc(block: *mut c_void, bytes: c_int) -> *mut c_void {
    match INNER.get() {
        Some(inner) if afford(|| bytes - unsafe { (inner.size)(block) }) => unsafe {
            (inner.realloc)(block, bytes)
        },
        _ => null_mut(),
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    if let Some(inner) = INNER.get() {
        afford(|| -unsafe { (inner.size)(block) });
        unsafe { (inner.free)(block) }
    }
}
