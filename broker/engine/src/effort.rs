//! Counts the texts that a test's thread looks at, so that growth is tested without a clock.

use std::cell::Cell;

thread_local! {
    static LOOKS: Cell<usize> = const { Cell::new(0) };
}

pub fn note_look() {
    LOOKS.set(LOOKS.get() + 1);
}

pub fn looks_in(work: impl FnOnce()) -> usize {
    let before = LOOKS.get();
    work();
    LOOKS.get() - before
}
