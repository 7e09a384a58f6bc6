//! Powers of two: the rescaling that changes no digit.

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: i32 = f64::MAX_EXP - 1;

/// The largest exponent of a scale. Its inverse is a normal number too.
const MAX_EXPONENT: i32 = 1000;

/// Magnitudes from `1 / SAFE_MAGNITUDE` to this need no rescaling: products and quotients of four
/// of them, as in a squared slope or a weighted gradient, stay in range with room for `ε²`.
const SAFE_MAGNITUDE: f64 = 1e50;

pub(crate) fn is_safe(magnitude: f64) -> bool {
    (1.0 / SAFE_MAGNITUDE..=SAFE_MAGNITUDE).contains(&magnitude)
}

/// `⌊log₂ |value|⌋` of a normal number; -1023 for zero and the subnormals.
#[inline(always)]
pub(crate) fn exponent(value: f64) -> i32 {
    (value.abs().to_bits() >> MANTISSA_BITS) as i32 - EXPONENT_BIAS
}

/// `2^exponent`, held within the range of scales.
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    let biased = exponent.clamp(-MAX_EXPONENT, MAX_EXPONENT) + EXPONENT_BIAS;
    f64::from_bits((biased as u64) << MANTISSA_BITS)
}

/// The scale that brings `magnitude` near 1, or 1 if it is zero or safe as it is.
pub(crate) fn scale_for(magnitude: f64) -> f64 {
    if magnitude == 0.0 || is_safe(magnitude) {
        1.0
    } else {
        power_of_two(-exponent(magnitude))
    }
}

/// `value * 2^exponent`, right even where the power itself is out of range.
#[inline]
pub(crate) fn times_power_of_two(mut value: f64, mut exponent: i32) -> f64 {
    while exponent != 0 {
        let step = exponent.clamp(-MAX_EXPONENT, MAX_EXPONENT);
        value *= power_of_two(step);
        exponent -= step;
    }
    value
}

/// How many of `values` are positive, and the logarithm of the product of those. They must be
/// zero or normal. Adding exponents and multiplying mantissas takes one `ln` for hundreds of them.
#[inline(always)]
pub(crate) fn log_product(values: &[f64]) -> (usize, f64) {
    /// Mantissas are below 2, so a product of this many is finite.
    const FACTORS: usize = 512;
    /// Independent products, for the compiler to put in vectors.
    const LANES: usize = 8;
    const ONE: u64 = 1_f64.to_bits();
    let mantissa = |value: f64| f64::from_bits(value.to_bits() & ((1 << MANTISSA_BITS) - 1) | ONE);

    let (mut count, mut biased_exponents, mut logarithm) = (0, 0, 0.0);
    for values in values.chunks(FACTORS) {
        let (whole, rest) = values.as_chunks::<LANES>();
        let mut products = [1.0; LANES];
        for values in whole {
            (0..LANES).for_each(|lane| products[lane] *= mantissa(values[lane]));
        }
        logarithm += rest
            .iter()
            .map(|&value| mantissa(value))
            .chain(products)
            .product::<f64>()
            .ln();
        for value in values {
            count += u64::from(*value > 0.0);
            biased_exponents += value.abs().to_bits() >> MANTISSA_BITS;
        }
    }
    let exponents = biased_exponents as i64 - count as i64 * i64::from(EXPONENT_BIAS);
    (
        count as usize,
        logarithm + exponents as f64 * std::f64::consts::LN_2,
    )
}
