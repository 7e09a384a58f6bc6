//! Help from rayon's threads, if any are free.
//!
//! A rayon scope ends only when its jobs have been picked up, so with every worker busy a short fit
//! would wait for somebody else's long task. Here a helper that comes late finds nothing to do.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// A thread stops asking for help while this many of its requests wait in a busy pool's queue.
const MAX_UNANSWERED: usize = 1024;

type Work<'a> = &'a (dyn Fn() + Sync);

struct Offer {
    /// Helpers read-lock it while they work, so taking it away waits for exactly those.
    work: RwLock<Option<Work<'static>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Withdraws the offer, also when the caller's own share of the work panics.
struct Withdrawal<'a>(&'a Offer);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        *self.0.work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `work` on this thread, and on up to `helpers` of the pool's that start before it ends here.
pub(super) fn with_helpers(helpers: usize, work: Work<'_>) {
    // Each waiting request holds a clone, so the count of references is that of the requests.
    thread_local!(static REQUESTS: Arc<()> = Arc::new(()));

    // SAFETY: helpers use the reference only under the read lock, and `Withdrawal` takes it away
    // under the write lock before this function returns or unwinds.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let offer = Arc::new(Offer {
        work: RwLock::new(Some(lent)),
        panic: Mutex::new(None),
    });
    let withdrawal = Withdrawal(&offer);
    let requests = REQUESTS.with(Arc::clone);
    for _ in 0..helpers.min(MAX_UNANSWERED.saturating_sub(Arc::strong_count(&requests))) {
        let (offer, request) = (Arc::clone(&offer), Arc::clone(&requests));
        rayon::spawn(move || {
            drop(request);
            // A lock that is not to be had is being taken to withdraw the offer.
            if let Ok(guard) = offer.work.try_read()
                && let Some(work) = *guard
                && let Err(panic) = catch_unwind(AssertUnwindSafe(work))
            {
                *offer.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
        });
    }
    work();
    drop(withdrawal);
    let panic = offer
        .panic
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take();
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    #[should_panic(expected = "in the helper")]
    fn a_helpers_panic_reaches_the_caller() {
        let (caller, both) = (std::thread::current().id(), Barrier::new(2));
        with_helpers(1, &|| {
            both.wait();
            assert!(std::thread::current().id() == caller, "in the helper");
        });
    }
}
