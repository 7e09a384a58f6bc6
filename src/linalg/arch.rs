//! The choice of instruction set, made at run time.

use pulp::{Simd, WithSimd};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arch {
    Native(pulp::Arch),
    /// Eight lanes, as AVX-512 has, in plain code that any CPU can test.
    #[cfg(test)]
    Emulated,
}

impl Arch {
    pub fn best() -> Self {
        Self::Native(pulp::Arch::new())
    }

    /// Every level that this CPU can run.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let avx2 = pulp::x86::V3::try_new().map(pulp::Arch::V3);
        #[cfg(not(target_arch = "x86_64"))]
        let avx2 = None;
        let lesser = [Some(pulp::Arch::Scalar), avx2].into_iter().flatten();
        lesser
            .map(Self::Native)
            .chain([Self::best(), Self::Emulated])
            .collect()
    }

    #[inline(always)]
    pub fn dispatch<K: WithSimd>(self, kernel: K) -> K::Output {
        match self {
            Self::Native(arch) => arch.dispatch(kernel),
            #[cfg(test)]
            Self::Emulated => pulp::Scalar512b.vectorize(kernel),
        }
    }
}

/// Runs plain loops, compiled for the instruction set `arch`. Mark `loops` `#[inline(always)]`.
#[inline]
pub(crate) fn vectorized<R>(arch: Arch, loops: impl FnOnce() -> R) -> R {
    struct Loops<F>(F);
    impl<R, F: FnOnce() -> R> WithSimd for Loops<F> {
        type Output = R;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> R {
            self.0()
        }
    }
    arch.dispatch(Loops(loops))
}
