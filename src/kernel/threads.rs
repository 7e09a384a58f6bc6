//! Work shared among threads, with results that do not depend on how many there are.

use std::collections::{BTreeMap, HashMap};

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::helpers::with_helpers;
use super::tuning::CYCLES_PER_THREAD;
use crate::linalg::arch::Arch;

/// The instruction set and the threads that a call may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Engine {
    pub(crate) arch: Arch,
    max_threads: usize,
}

impl Engine {
    /// The best instruction set, and up to `max_threads` of rayon's current pool.
    pub(crate) fn new(max_threads: Option<usize>) -> Self {
        Self {
            arch: Arch::best(),
            max_threads: max_threads.unwrap_or(usize::MAX),
        }
    }

    /// An engine for every instruction set that this CPU can run.
    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Arch::all().into_iter().map(|arch| Self {
            arch,
            ..Self::new(None)
        })
    }

    pub(crate) fn serial(self) -> Self {
        Self {
            max_threads: 1,
            ..self
        }
    }

    /// Whether this much work is worth a second thread, if there is one.
    pub(crate) fn is_threaded(cycles: usize) -> bool {
        cycles >= 2 * CYCLES_PER_THREAD
    }

    fn threads(self, tasks: usize, cycles: usize) -> usize {
        match self.max_threads.min(tasks).min(cycles / CYCLES_PER_THREAD) {
            // Small calls never touch rayon, which would start its pool.
            0 | 1 => 1,
            wanted => wanted.min(rayon::current_num_threads()),
        }
    }

    /// Runs every task, in any order. Each thread has its own `scratch`.
    pub(crate) fn for_each<T, W>(
        self,
        cycles: usize,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        scratch: impl Fn() -> W + Sync,
        run: impl Fn(&mut W, T) + Sync,
    ) {
        let threads = self.threads(tasks.len(), cycles);
        if threads == 1 {
            let mut scratch = scratch();
            return tasks.for_each(|task| run(&mut scratch, task));
        }
        let queue = Mutex::new(tasks);
        let work = || {
            let mut scratch = scratch();
            for task in std::iter::from_fn(|| lock(&queue).next()) {
                run(&mut scratch, task);
            }
        };
        with_helpers(threads - 1, &work);
    }

    /// [`for_each`](Self::for_each) with tasks that can fail. The error is that of the earliest.
    pub(crate) fn try_for_each<T, W, E: Send>(
        self,
        cycles: usize,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        scratch: impl Fn() -> W + Sync,
        run: impl Fn(&mut W, T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let errors = Mutex::new(BTreeMap::new());
        self.for_each(
            cycles,
            tasks.enumerate(),
            scratch,
            |scratch, (index, task)| {
                let is_needed = lock(&errors).range(..index).next().is_none();
                if is_needed && let Err(error) = run(scratch, task) {
                    lock(&errors).insert(index, error);
                }
            },
        );
        let first = lock(&errors).pop_first();
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Merges the results of `leaves` tasks, a power of two, in a balanced tree.
    ///
    /// Whoever finishes second of two siblings merges them, so few results wait at any time, and
    /// the tree is the same for any number of threads.
    pub(crate) fn reduce<T: Send, W>(
        self,
        cycles: usize,
        leaves: usize,
        scratch: impl Fn() -> W + Sync,
        leaf: impl Fn(&mut W, usize) -> T + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        const ROOT: usize = 1;
        debug_assert!(leaves.is_power_of_two());
        if leaves == 1 {
            return leaf(&mut scratch(), 0);
        }
        // Nodes are numbered as in a binary heap.
        let waiting = Mutex::new(HashMap::new());
        self.for_each(cycles, 0..leaves, scratch, |scratch, index| {
            let (mut node, mut result) = (leaves + index, leaf(scratch, index));
            loop {
                let mut waiting = lock(&waiting);
                let Some(sibling) = waiting.remove(&(node ^ 1)) else {
                    waiting.insert(node, result);
                    return;
                };
                drop(waiting);
                result = if node % 2 == 0 {
                    merge(result, sibling)
                } else {
                    merge(sibling, result)
                };
                node /= 2;
            }
        });
        lock(&waiting)
            .remove(&ROOT)
            .expect("the last leaf to finish climbs to the root")
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use crate::model::settings::Params;

    #[test]
    fn n_jobs_limits_the_workers_within_the_current_pool() {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(4)
            .build()
            .unwrap();
        let workers = |params: Params, expected| {
            let all_there = std::sync::Barrier::new(expected);
            let started = AtomicUsize::new(0);
            let start = || {
                started.fetch_add(1, Ordering::Relaxed);
                all_there.wait();
            };
            pool.install(|| {
                params
                    .engine()
                    .for_each(usize::MAX, 0..64, start, |_, _| {})
            });
            started.into_inner()
        };
        assert_eq!(workers(Params::default(), 4), 4);
        for (n_jobs, expected) in [(1, 1), (2, 2), (3, 3), (100, 4)] {
            assert_eq!(
                workers(Params::default().n_jobs(n_jobs), expected),
                expected
            );
        }
    }
}
