use serde::Serialize;

use crate::Rate;

/// Stated confidences are mostly high, so the bins are narrower there.
const EDGES: [f64; 7] = [0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    /// The mean of what was stated.
    pub confidence: f64,
    pub right: Rate,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// 0 is perfect, and always saying 50% scores 0.25.
    pub brier: Rate,
    pub bins: Vec<Bin>,
}

impl Calibration {
    /// From each unit's calls: the confidence stated, and whether the call was right.
    pub fn of(units: &[Vec<(f64, bool)>]) -> Calibration {
        let error = |&(confidence, is_right): &(f64, bool)| (confidence - f64::from(u8::from(is_right))).powi(2);
        let bin = |edges: &[f64]| {
            let is_within = |call: &&(f64, bool)| call.0 >= edges[0] && (call.0 < edges[1] || edges[1] == 1.0);
            let right =
                Rate::clustered(units.iter().map(|calls| calls.iter().filter(is_within).map(|call| call.1).collect()));
            let stated: f64 = units.iter().flatten().filter(is_within).map(|call| call.0).sum();
            (right.n > 0).then(|| Bin { from: edges[0], to: edges[1], confidence: stated / right.n as f64, right })
        };
        Calibration {
            brier: Rate::of_sums(units.iter().map(|calls| (calls.iter().map(error).sum(), calls.len() as u64))),
            bins: EDGES.windows(2).filter_map(bin).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_and_bins_the_calls() {
        let found = Calibration::of(&[vec![(1.0, true), (0.9, false)], vec![(0.5, true)], Vec::new()]);
        assert!((found.brier.value.unwrap() - (0.81 + 0.25) / 3.0).abs() < 1e-12);
        let bins: Vec<_> =
            found.bins.iter().map(|it| (it.confidence, it.right.value.unwrap(), it.right.clusters)).collect();
        assert_eq!(bins, [(0.5, 1.0, 1), (0.95, 0.5, 1)]);
    }
}
