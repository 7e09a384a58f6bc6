//! Cleveland's robust locally weighted regression, with the defaults of R's `lowess`.

use super::scatter::Point;

/// The share of the points that take part in each local line.
const SPAN: f64 = 2.0 / 3.0;
const ROBUST_PASSES: usize = 3;
/// A residual of this many times the median one has no weight in the next pass.
const OUTLIER_MEDIANS: f64 = 6.0;
/// A median residual below this share of the mean one is rounding, and no scale for outliers.
const NEGLIGIBLE_MEDIAN: f64 = 1e-7;
/// Local lines are fitted about this share of the range apart, and interpolated between.
const KNOT_SPACING: f64 = 0.01;
/// Neighbours spread over less than this share of the range give a level but no slope.
const MIN_SPREAD: f64 = 1e-3;
/// More points would not visibly move the curve, so they are thinned evenly.
const MAX_POINTS: usize = 20_000;

/// The knots of the curve, from left to right. There is a point, and no coordinate's square overflows.
pub(super) fn lowess(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let last = points.len() - 1;
    if last >= MAX_POINTS {
        let rank = |i: usize| (i as f64 / (MAX_POINTS - 1) as f64 * last as f64) as usize;
        points = (0..MAX_POINTS).map(|i| points[rank(i)]).collect();
    }
    let knots = knots(&points);
    let fit = |trust: &[f64]| -> Vec<Point> {
        let on_curve = |&knot: &Point| (knot.0, local_height(&points, trust, knot));
        knots.iter().map(on_curve).collect()
    };
    let mut curve = fit(&vec![1.0; points.len()]);
    for _ in 0..ROBUST_PASSES {
        let Some(trust) = trust(&points, &curve) else {
            break;
        };
        curve = fit(&trust);
    }
    curve
}

/// The `share` quantile of sorted values, interpolated as by R's `quantile`.
pub(super) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

fn range(sorted: &[Point]) -> f64 {
    sorted[sorted.len() - 1].0 - sorted[0].0
}

fn knots(sorted: &[Point]) -> Vec<Point> {
    let spacing = KNOT_SPACING * range(sorted);
    let (mut knots, mut last) = (vec![sorted[0]], sorted[0].0);
    for (i, &point) in sorted.iter().enumerate() {
        if point.0 > last && sorted.get(i + 1).is_none_or(|next| next.0 > last + spacing) {
            knots.push(point);
            last = point.0;
        }
    }
    knots
}

/// The height at `knot` of the weighted line through its neighbours.
fn local_height(sorted: &[Point], trust: &[f64], knot: Point) -> f64 {
    let neighbours = ((SPAN * sorted.len() as f64) as usize)
        .max(2)
        .min(sorted.len());
    let reach = |window: &[Point]| (knot.0 - window[0].0).max(window[neighbours - 1].0 - knot.0);
    let radius = sorted
        .windows(neighbours)
        .map(reach)
        .fold(f64::MAX, f64::min);

    let [mut total, mut sum_x, mut sum_y, mut sum_xx, mut sum_xy] = [0.0; 5];
    for (&(x, y), trust) in sorted.iter().zip(trust) {
        let x = x - knot.0;
        // The radius is zero if most points tie with the knot.
        let distance = if x == 0.0 { 0.0 } else { x.abs() / radius };
        let weight = trust * (1.0 - distance.min(1.0).powi(3)).powi(3);
        total += weight;
        sum_x += weight * x;
        sum_y += weight * y;
        sum_xx += weight * x * x;
        sum_xy += weight * x * y;
    }
    if total == 0.0 {
        return knot.1;
    }
    let (mean_x, mean_y) = (sum_x / total, sum_y / total);
    let variance = sum_xx / total - mean_x * mean_x;
    if variance <= (MIN_SPREAD * range(sorted)).powi(2) {
        return mean_y;
    }
    mean_y - mean_x * (sum_xy / total - mean_x * mean_y) / variance
}

/// A weight for each point that falls with its distance from `curve`, unless most lie on it.
fn trust(points: &[Point], curve: &[Point]) -> Option<Vec<f64>> {
    let miss = |&(x, y): &Point| (y - interpolate(curve, x)).abs();
    let misses: Vec<f64> = points.iter().map(miss).collect();
    let mut sorted = misses.clone();
    sorted.sort_by(f64::total_cmp);
    let limit = OUTLIER_MEDIANS * quantile(&sorted, 0.5);
    let mean = misses.iter().sum::<f64>() / misses.len() as f64;
    let bisquare = |miss: &f64| (1.0 - (miss / limit).min(1.0).powi(2)).powi(2);
    (limit > NEGLIGIBLE_MEDIAN * mean).then(|| misses.iter().map(bisquare).collect())
}

fn interpolate(curve: &[Point], x: f64) -> f64 {
    match curve.partition_point(|knot| knot.0 < x) {
        0 => curve[0].1,
        next => {
            let ((x0, y0), (x1, y1)) = (curve[next - 1], curve[next]);
            y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// R: `x <- (0:299 * 37) %% 211; lowess(x, sin(x / 40) + (0:299 %% 7) / 5 + 9 * (0:299 %% 50 == 0))`.
    #[test]
    fn agrees_with_r_on_ties_and_outliers() {
        let point = |i: u32| {
            let x = f64::from(i * 37 % 211);
            let outlier = 9.0 * f64::from(i.is_multiple_of(50));
            (x, (x / 40.0).sin() + f64::from(i % 7) / 5.0 + outlier)
        };
        let curve = lowess((0..300).map(point).collect());
        for (x, want) in [
            (0.0, 1.04344431),
            (51.0, 1.30049206),
            (120.0, 0.70236477),
            (210.0, -0.63974428),
        ] {
            assert_abs_diff_eq!(interpolate(&curve, x), want, epsilon = 1e-6);
        }
    }

    #[test]
    fn thinning_keeps_the_ends_and_the_trend() {
        let count = 3 * MAX_POINTS as u32;
        let curve = lowess((0..=count).map(f64::from).map(|x| (x, 2.0 * x)).collect());
        assert_eq!((curve[0].0, range(&curve)), (0.0, f64::from(count)));
        for (x, y) in curve {
            assert_abs_diff_eq!(y, 2.0 * x, epsilon = 1e-6);
        }
    }
}
