//! The two rates that bound any fit: reading memory and multiplying, each on all cores.

use std::hint::black_box;
use std::time::Instant;

use pulp::{Arch, Simd, WithSimd};

/// Far from a whole number of pages at every vector width.
const STAGGER_VECTORS: usize = 12_346;
/// Independent sums: enough to hide the latency of two FMA units, yet within sixteen registers.
const FMA_CHAINS: usize = 12;
/// Some tens of milliseconds, against which starting the threads is nothing.
const FMA_STEPS: usize = 10_000_000;
/// A limit is the best that the machine can do, so the best of several trials counts.
const TRIALS: usize = 5;

/// Bytes read from memory a second.
pub fn bandwidth(buffer: &[f64]) -> f64 {
    // Some CPUs prefetch one stream a core best, and others need several to fill the bus.
    read_rate::<1>(buffer)
        .max(read_rate::<4>(buffer))
        .max(read_rate::<8>(buffer))
}

/// `f64` operations a second, a fused multiply-add counting as two.
pub fn flop_rate() -> f64 {
    best_rate(|_| Arch::new().dispatch(MultiplyAdd))
}

fn read_rate<const STREAMS: usize>(buffer: &[f64]) -> f64 {
    best_rate(|thread| {
        let share = buffer.len() / thread.num_threads();
        Arch::new().dispatch(Read::<STREAMS>(&buffer[thread.index() * share..][..share]))
    })
}

/// Runs `work`, which returns how much it did, on every thread at once.
fn best_rate(work: impl Fn(rayon::BroadcastContext) -> usize + Sync) -> f64 {
    let trial = |_| {
        let start = Instant::now();
        let done: usize = rayon::broadcast(&work).into_iter().sum();
        done as f64 / start.elapsed().as_secs_f64()
    };
    (0..TRIALS).map(trial).fold(0.0, f64::max)
}

/// Reads a slice at `STREAMS` places at once, and returns the bytes read.
struct Read<'a, const STREAMS: usize>(&'a [f64]);

impl<const STREAMS: usize> WithSimd for Read<'_, STREAMS> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let (vectors, _) = S::as_simd_f64s(self.0);
        // Streams a power of two apart would compete for the same sets of the cache.
        let length = vectors.len() / STREAMS - STAGGER_VECTORS;
        let streams: [_; STREAMS] =
            std::array::from_fn(|stream| &vectors[stream * length..][..length]);
        // XOR takes one cycle, so the loop waits for nothing but memory.
        let mut checksum = simd.splat_f64s(0.0);
        for position in 0..length {
            for stream in streams {
                checksum = simd.xor_f64s(checksum, stream[position]);
            }
        }
        black_box(simd.reduce_sum_f64s(checksum));
        STREAMS * length * size_of::<S::f64s>()
    }
}

/// Multiplies and adds in registers, and returns the operations done.
struct MultiplyAdd;

impl WithSimd for MultiplyAdd {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let factor = simd.splat_f64s(black_box(0.5));
        // Opaque starting values keep the compiler from merging the chains into one.
        let mut chains = black_box([factor; FMA_CHAINS]);
        for _ in 0..FMA_STEPS {
            for chain in &mut chains {
                *chain = simd.mul_add_e_f64s(factor, factor, *chain);
            }
        }
        for chain in chains {
            black_box(simd.reduce_sum_f64s(chain));
        }
        2 * FMA_STEPS * FMA_CHAINS * size_of::<S::f64s>() / size_of::<f64>()
    }
}
