//! The allocator. Running out of memory ends in an error like any other, and not in an abort.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

struct Checked;

/// With the system allocator, page faults take a fifth of a wide test's time.
#[global_allocator]
static ALLOCATOR: Checked = Checked;

#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        // Standard error has no buffer, so this needs no memory.
        let message = "error: this job needs more memory than it may have\n  \
                       help: use fewer series (--columns), rows, lags or --threads, or a shorter --horizon\n";
        let _ = std::io::stderr().write_all(message.as_bytes());
        std::process::exit(1);
    }
    memory
}

// SAFETY: each method passes its arguments on to mimalloc, which has the same contract, and none unwinds.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
