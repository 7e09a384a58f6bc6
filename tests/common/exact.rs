//! Weighted least squares in exact arithmetic: the answer that the library is held to.
//!
//! Every float is an integer times a power of two, so the normal equations can be formed and
//! solved in integers, where their condition does not matter.

use ndarray::{Array1, ArrayView1};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero, float::FloatCore};

use super::problem::Problem;

/// The least-norm least-squares solution of a problem as it is stored.
#[derive(Clone, Debug)]
pub struct Exact {
    pub rank: usize,
    slopes: Vec<BigRational>,
    /// Weighted means of the features and then the target; zero without an intercept.
    means: Vec<BigRational>,
    /// Weighted sums of squares about `means`.
    squares: Vec<BigRational>,
    rss: BigRational,
}

impl Exact {
    pub fn solve(problem: &Problem) -> Self {
        Self::ridge(problem, 0.0)
    }

    /// With `alpha` times the squared norm of the slopes added to what is minimised.
    pub fn ridge(problem: &Problem, alpha: f64) -> Self {
        let features = problem.x.ncols();
        let ones = Array1::ones(problem.y.len());
        let weights = Integers::new(problem.weights.as_ref().unwrap_or(&ones).view());
        let columns: Vec<_> = (problem.x.columns().into_iter())
            .chain([problem.y.view()])
            .map(Integers::new)
            .collect();
        let moments = Moments::new(&columns, &weights, problem.fit_intercept);
        let gram = &moments.gram;

        let square_unit =
            |column: &Integers| column.unit.pow(2) * &weights.unit / &moments.total_weight;
        let is_normalized = problem.normalize && problem.fit_intercept;
        let penalties: Vec<_> = (0..features)
            .map(|j| match is_normalized || gram[j][j].is_zero() {
                true => rational(alpha) * &gram[j][j],
                false => rational(alpha) / square_unit(&columns[j]),
            })
            .collect();

        let mut solution = eliminate(with_diagonal(&gram[..features], &penalties));
        let rank = solution.independent.len();
        if rank < features && alpha == 0.0 {
            // `normalize` measures a slope by its column's spread, and otherwise by the user's unit.
            let costs: Vec<_> = (0..features)
                .map(|j| match is_normalized {
                    true => BigRational::from(gram[j][j].clone().max(BigInt::one())),
                    false => columns[j].unit.pow(-2),
                })
                .collect();
            solution = least_norm(gram, solution.independent, &costs);
        }

        let target = &columns[features];
        let over_denominator = |value| BigRational::new(value, solution.denominator.clone());
        let explained = over_denominator(dot(&solution.numerators, &gram[features]));
        let penalty: BigRational = (penalties.iter().zip(&solution.numerators))
            .map(|(penalty, slope)| penalty * slope.pow(2))
            .sum();
        let explained = explained + penalty / solution.denominator.pow(2);
        Self {
            rank,
            slopes: (solution.numerators.iter().zip(&columns))
                .map(|(slope, column)| {
                    over_denominator(slope.clone()) * &target.unit / &column.unit
                })
                .collect(),
            means: (columns.iter().zip(&moments.sums))
                .map(|(column, sum)| &column.unit * sum / &moments.total_weight)
                .collect(),
            squares: (columns.iter().enumerate())
                .map(|(j, column)| square_unit(column) * &gram[j][j])
                .collect(),
            rss: (-explained + &gram[features][features]) * square_unit(target),
        }
    }

    pub fn coef(&self) -> Array1<f64> {
        self.slopes.iter().map(nearest).collect()
    }

    pub fn intercept(&self) -> f64 {
        nearest(&self.exact_intercept())
    }

    pub fn rss(&self) -> f64 {
        nearest(&self.rss)
    }

    /// The weighted sum of squares of the target, about its mean if there is an intercept.
    pub fn tss(&self) -> f64 {
        nearest(&self.squares[self.slopes.len()])
    }

    /// One minus `rss` over `tss`, also where those two overflow.
    pub fn r_squared(&self) -> f64 {
        nearest(&(BigRational::one() - &self.rss / &self.squares[self.slopes.len()]))
    }

    /// `‖D (coef - exact)‖ / ‖D exact‖`, with `D` the column norms: what the report bounds.
    pub fn slope_error(&self, coef: ArrayView1<f64>) -> f64 {
        assert_eq!(coef.len(), self.slopes.len());
        let errors = coef
            .iter()
            .zip(&self.slopes)
            .map(|(&got, want)| rational(got) - want);
        root_of_ratio(
            self.scaled_square(errors),
            self.scaled_square(self.slopes.iter().cloned()),
        )
    }

    /// The error of an intercept, relative to how far it moves when the target's mean and the
    /// scaled slopes change by their own size.
    pub fn intercept_error(&self, intercept: f64) -> f64 {
        let features = self.slopes.len();
        let (mut leverage, mut terms) = (BigRational::zero(), self.means[features].abs());
        for j in 0..features {
            terms += (&self.means[j] * &self.slopes[j]).abs();
            if !self.squares[j].is_zero() {
                leverage += coarse(&(self.means[j].pow(2) / &self.squares[j]));
            }
        }
        let reach = leverage * self.scaled_square(self.slopes.iter().cloned());
        let error = rational(intercept) - self.exact_intercept();
        root_of_ratio(error.pow(2), reach + coarse(&terms).pow(2))
    }

    fn exact_intercept(&self) -> BigRational {
        let at_means: BigRational = self
            .slopes
            .iter()
            .zip(&self.means)
            .map(|(w, m)| w * m)
            .sum();
        &self.means[self.slopes.len()] - at_means
    }

    fn scaled_square(&self, values: impl Iterator<Item = BigRational>) -> BigRational {
        values
            .zip(&self.squares)
            .map(|(value, square)| coarse(&value).pow(2) * coarse(square))
            .sum()
    }
}

/// Floats as whole multiples of one power of two.
struct Integers {
    values: Vec<BigInt>,
    unit: BigRational,
}

impl Integers {
    fn new(floats: ArrayView1<f64>) -> Self {
        let parts: Vec<_> = floats
            .iter()
            .map(|&value| odd_part_and_exponent(value))
            .collect();
        let lowest = parts
            .iter()
            .flatten()
            .map(|&(_, exponent)| exponent)
            .min()
            .unwrap_or(0);
        let whole = |(odd, exponent): (i64, i32)| BigInt::from(odd) << (exponent - lowest);
        Self {
            values: parts
                .into_iter()
                .map(|part| part.map(whole).unwrap_or_default())
                .collect(),
            unit: power_of_two(lowest),
        }
    }
}

fn odd_part_and_exponent(value: f64) -> Option<(i64, i32)> {
    assert!(value.is_finite());
    let (mantissa, exponent, sign) = value.integer_decode();
    let zeros = mantissa.trailing_zeros();
    (value != 0.0).then(|| {
        (
            i64::from(sign) * (mantissa >> zeros) as i64,
            i32::from(exponent) + zeros as i32,
        )
    })
}

struct Moments {
    total_weight: BigInt,
    /// Weighted column sums; zero if the columns are not to be centred.
    sums: Vec<BigInt>,
    /// Weighted products about the means, times `total_weight` to keep them whole.
    gram: Vec<Vec<BigInt>>,
}

impl Moments {
    fn new(columns: &[Integers], weights: &Integers, centre: bool) -> Self {
        let total_weight: BigInt = weights.values.iter().sum();
        let sums: Vec<_> = (columns.iter())
            .map(|column| {
                if centre {
                    dot(&column.values, &weights.values)
                } else {
                    BigInt::ZERO
                }
            })
            .collect();
        let mut gram = vec![Vec::new(); columns.len()];
        for (i, column) in columns.iter().enumerate() {
            let weighted: Vec<_> = column
                .values
                .iter()
                .zip(&weights.values)
                .map(|(x, w)| x * w)
                .collect();
            for j in i..columns.len() {
                let entry =
                    dot(&weighted, &columns[j].values) * &total_weight - &sums[i] * &sums[j];
                if j > i {
                    gram[j].push(entry.clone());
                }
                gram[i].push(entry);
            }
        }
        Self {
            total_weight,
            sums,
            gram,
        }
    }
}

struct Solution {
    numerators: Vec<BigInt>,
    denominator: BigInt,
    independent: Vec<usize>,
}

/// The system with `diagonal` added, times a factor that keeps it whole.
fn with_diagonal(rows: &[Vec<BigInt>], diagonal: &[BigRational]) -> Vec<Vec<BigInt>> {
    // The denominators are powers of two, so the largest is a multiple of all.
    let factor = diagonal
        .iter()
        .map(BigRational::denom)
        .max()
        .cloned()
        .unwrap_or_default();
    let widened = |(j, row): (usize, &Vec<BigInt>)| {
        let mut row: Vec<_> = row.iter().map(|entry| entry * &factor).collect();
        row[j] += (&diagonal[j] * &factor).to_integer();
        row
    };
    rows.iter().enumerate().map(widened).collect()
}

/// Solves a positive semi-definite system, each row ending in its right-hand side, by fraction-free
/// Gauss-Jordan elimination. Unknowns that depend on earlier ones are left at zero.
fn eliminate(mut rows: Vec<Vec<BigInt>>) -> Solution {
    let size = rows.len();
    let mut denominator = BigInt::one();
    let mut independent = Vec::new();
    for k in 0..size {
        // In a semi-definite matrix a zero on the diagonal means a row of zeros.
        if rows[k][k].is_zero() {
            continue;
        }
        let pivot_row = rows[k].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|&(i, _)| i != k) {
            for j in k + 1..=size {
                // Bareiss: the result is a minor of the matrix, so the division leaves nothing.
                row[j] = (&row[j] * &pivot_row[k] - &row[k] * &pivot_row[j]) / &denominator;
            }
        }
        denominator = pivot_row[k].clone();
        independent.push(k);
    }
    let numerators = rows.iter().map(|row| row[size].clone()).collect();
    Solution {
        numerators,
        denominator,
        independent,
    }
}

/// Of all `w` that satisfy the normal equations `A w = b`, the one of least `Σ cost w²`. With `C`
/// the diagonal of costs and only independent rows in `A`, it is `C⁻¹ Aᵀ (A C⁻¹ Aᵀ)⁻¹ b`.
fn least_norm(gram: &[Vec<BigInt>], independent: Vec<usize>, costs: &[BigRational]) -> Solution {
    // A factor common to the costs changes nothing, so take one that makes their inverses whole.
    let common = (costs.iter()).fold(BigRational::one(), |common, cost| {
        let missing = (&common / cost).denom().clone();
        common * missing
    });
    let inverse_costs: Vec<_> = costs
        .iter()
        .map(|cost| (&common / cost).to_integer())
        .collect();
    let directions: Vec<Vec<_>> = (independent.iter())
        .map(|&i| {
            inverse_costs
                .iter()
                .zip(&gram[i])
                .map(|(c, a)| c * a)
                .collect()
        })
        .collect();
    let system = independent.iter().map(|&i| {
        let products = directions.iter().map(|direction| dot(direction, &gram[i]));
        products.chain([gram[i][costs.len()].clone()]).collect()
    });
    let Solution {
        numerators: steps,
        denominator,
        ..
    } = eliminate(system.collect());
    let numerators = (0..costs.len())
        .map(|j| {
            directions
                .iter()
                .zip(&steps)
                .map(|(direction, step)| &direction[j] * step)
                .sum()
        })
        .collect();
    Solution {
        numerators,
        denominator,
        independent,
    }
}

fn dot(left: &[BigInt], right: &[BigInt]) -> BigInt {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn power_of_two(exponent: i32) -> BigRational {
    BigRational::from(BigInt::from(2)).pow(exponent)
}

pub fn rational(value: f64) -> BigRational {
    BigRational::from_float(value).expect("a finite number")
}

pub fn nearest(value: &BigRational) -> f64 {
    value.to_f64().expect("a ratio is never NaN")
}

/// The leading 64 bits of a value of any size. Norms need no more, and are far quicker without.
fn coarse(value: &BigRational) -> BigRational {
    let shift = 64 + value.denom().bits() as i32 - value.numer().bits() as i32;
    let leading = (value.numer() << shift.max(0)) / (value.denom() << (-shift).max(0));
    power_of_two(-shift) * leading
}

fn root_of_ratio(error: BigRational, size: BigRational) -> f64 {
    match (error.is_zero(), size.is_zero()) {
        (true, _) => 0.0,
        (false, true) => f64::INFINITY,
        (false, false) => nearest(&(coarse(&error) / size)).sqrt(),
    }
}
