//! Sharing state between the threads of a server.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex even if its last holder panicked, so that one failed call does not stop the
/// others. What these mutexes guard is checked against the disk before it is used.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
