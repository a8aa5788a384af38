//! SQLite's allocator: the program's own, with a bound on what one thread may take.
//!
//! SQLite's heap limit holds for the whole process, so one greedy query would fail the work of every
//! other thread. It also takes a global lock on each allocation, which this does not.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use rusqlite::ffi;

/// Each block starts with its size, in as many bytes as SQLite wants its blocks aligned to.
const HEADER: usize = 8;

thread_local! {
    /// The bytes that this thread may still take; `None` for any number.
    static LEFT: Cell<Option<i64>> = const { Cell::new(None) };
}

/// Hands SQLite the allocator, and says whether that worked. Call it before opening any connection:
/// SQLite refuses once it is in use, as it may be in a program that embeds this library.
pub fn install() -> bool {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    *IS_INSTALLED.get_or_init(|| {
        let methods = ffi::sqlite3_mem_methods {
            xMalloc: Some(malloc),
            xFree: Some(free),
            xRealloc: Some(realloc),
            xSize: Some(size),
            xRoundup: Some(round_up),
            xInit: Some(start),
            xShutdown: None,
            pAppData: null_mut(),
        };
        // SAFETY: these are the arguments that the two options take, SQLite copies the methods, and
        // the lock keeps this crate's other threads out of SQLite meanwhile.
        unsafe {
            ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0 as c_int);
            ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const methods) == ffi::SQLITE_OK
        }
    })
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
fn afford(bytes: c_int) -> bool {
    let Some(left) = LEFT.get() else { return true };
    let left = left - i64::from(bytes);
    if left >= 0 {
        LEFT.set(Some(left));
    }
    left >= 0
}

// SAFETY, for all that follows: SQLite asks for between 1 byte and 2 GiB, and hands back only blocks
// that it got here, each of which has its size in the header before it.

unsafe fn layout(bytes: c_int) -> Layout {
    unsafe { Layout::from_size_align_unchecked(bytes as usize + HEADER, HEADER) }
}

/// Writes the header into what the allocator returned, and returns the block after it.
unsafe fn labelled(start: *mut u8, bytes: c_int) -> *mut c_void {
    if start.is_null() {
        return null_mut();
    }
    unsafe {
        start.cast::<c_int>().write(bytes);
        start.add(HEADER).cast()
    }
}

unsafe extern "C" fn malloc(bytes: c_int) -> *mut c_void {
    if afford(bytes) { unsafe { labelled(alloc::alloc(layout(bytes)), bytes) } } else { null_mut() }
}

unsafe extern "C" fn realloc(block: *mut c_void, bytes: c_int) -> *mut c_void {
    let former = unsafe { size(block) };
    if !afford(bytes - former) {
        return null_mut();
    }
    unsafe {
        labelled(
            alloc::realloc(block.byte_sub(HEADER).cast(), layout(former), layout(bytes).size()),
            bytes,
        )
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    let bytes = unsafe { size(block) };
    afford(-bytes);
    unsafe { alloc::dealloc(block.byte_sub(HEADER).cast(), layout(bytes)) }
}

unsafe extern "C" fn size(block: *mut c_void) -> c_int {
    unsafe { block.byte_sub(HEADER).cast::<c_int>().read() }
}

extern "C" fn round_up(bytes: c_int) -> c_int {
    bytes.saturating_add(7) & !7
}

extern "C" fn start(_: *mut c_void) -> c_int {
    ffi::SQLITE_OK
}
