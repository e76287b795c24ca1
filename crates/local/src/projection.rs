//! A linear layer, with its weights in 8 bits where this processor has instructions for that.

use candle_core::{
    D, Module, Result, Tensor,
    quantized::{GgmlDType, QMatMul, QTensor},
};
use candle_nn::Linear;

/// candle chooses its 8-bit kernels at run time only for inputs in blocks of this many, and outputs in tiles of 16.
/// Other shapes get a portable kernel that is slower than 32 bits, so inputs are padded with zeros.
const BLOCK: usize = 256;
const TILE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Full,
    EightBit,
}

impl Precision {
    /// `DOHYO_PRECISION=f32` keeps the weights as they were published.
    pub(crate) fn for_this_machine() -> Precision {
        #[cfg(target_arch = "x86_64")]
        if (is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni"))
            && std::env::var_os("DOHYO_PRECISION").is_none_or(|it| it != "f32")
        {
            return Precision::EightBit;
        }
        Precision::Full
    }
}

pub(crate) enum Projection {
    Full(Linear),
    EightBit { weights: QMatMul, padding: usize, bias: Option<Tensor> },
}

impl Projection {
    pub(crate) fn new(layer: Linear, precision: Precision) -> Result<Projection> {
        let (outputs, inputs) = layer.weight().dims2()?;
        if precision == Precision::Full || inputs < BLOCK || !outputs.is_multiple_of(TILE) {
            return Ok(Projection::Full(layer));
        }
        let padding = inputs.next_multiple_of(BLOCK) - inputs;
        let weights = QTensor::quantize(&layer.weight().pad_with_zeros(D::Minus1, 0, padding)?, GgmlDType::Q8_0)?;
        Ok(Projection::EightBit { weights: QMatMul::from_qtensor(weights)?, padding, bias: layer.bias().cloned() })
    }

    pub(crate) fn forward(&self, input: &Tensor) -> Result<Tensor> {
        match self {
            Projection::Full(layer) => layer.forward(input),
            Projection::EightBit { weights, padding, bias } => {
                let output = weights.forward(&input.pad_with_zeros(D::Minus1, 0, *padding)?.contiguous()?)?;
                bias.as_ref().map_or(Ok(output.clone()), |bias| output.broadcast_add(bias))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    #[test]
    fn eight_bits_stay_close_to_full_precision_with_padding_and_a_bias() -> Result<()> {
        let wave = |rows: usize, columns: usize| {
            Tensor::arange(0.0, (rows * columns) as f32, &Device::Cpu)?.sin()?.reshape((rows, columns))
        };
        let (layer, input) = (Linear::new(wave(32, 300)?, Some(wave(1, 32)?.squeeze(0)?)), wave(3, 300)?);
        let [full, narrow] =
            [Precision::Full, Precision::EightBit].map(|it| Projection::new(layer.clone(), it)?.forward(&input));
        let (full, narrow) = (full?, narrow?);
        let [largest, error] =
            [full.abs()?, (&full - narrow)?.abs()?].map(|it| it.max_all().unwrap().to_scalar::<f32>().unwrap());
        assert!(error > 0.0 && error < largest / 200.0, "off by {error} in {largest}");
        Ok(())
    }
}
