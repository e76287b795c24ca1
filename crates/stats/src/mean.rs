use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A mean with Student's 95% interval, kept within the values that are possible.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mean {
    pub value: Option<f64>,
    pub low: f64,
    pub high: f64,
    pub n: u64,
}

fn student_95(freedom: usize) -> f64 {
    StudentsT::new(0.0, 1.0, freedom as f64).map_or(f64::INFINITY, |student| student.inverse_cdf(0.975))
}

impl Mean {
    pub fn of(values: &[f64], [least, most]: [f64; 2]) -> Mean {
        let n = values.len();
        let value = (n > 0).then(|| values.iter().sum::<f64>() / n as f64);
        let Some(mean) = value.filter(|_| n > 1) else { return Mean { value, low: least, high: most, n: n as u64 } };
        let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (n - 1) as f64;
        let half = student_95(n - 1) * (variance / n as f64).sqrt();
        Mean { value, low: (mean - half).max(least), high: (mean + half).min(most), n: n as u64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_students_interval() {
        let mean = Mean::of(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0], [1.0, 20.0]);
        assert!((mean.low - 3.2125).abs() < 0.01 && (mean.high - 6.7875).abs() < 0.01, "{mean:?}");
        assert_eq!(Mean::of(&[7.0], [1.0, 20.0]), Mean { value: Some(7.0), low: 1.0, high: 20.0, n: 1 });
    }
}
