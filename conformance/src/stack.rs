//! Room for deeply nested calls, on whatever thread the caller has.

/// Runs one level of a recursion, on a new stack segment if this one is nearly used up.
pub(crate) fn with_room<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}
