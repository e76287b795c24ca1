//! The fixtures are tiny random models, with the logits that Python's transformers gave for them.

use std::{fs, io::Write, path::Path};

use serde_json::Value;

use crate::*;

const FAMILIES: [&str; 5] = ["llama3", "qwen2", "qwen3", "smollm3", "granite"];

struct Fixture {
    config: Config,
    checkpoint: Safetensors,
    tokens: Vec<u32>,
    logits: Vec<f32>,
}

fn fixture(family: &str) -> Fixture {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(family);
    let json = |name: &str| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).unwrap()).unwrap();
    Fixture {
        config: Config::read(&json("config.json")).unwrap(),
        checkpoint: Safetensors::open(&[folder.join("model.safetensors")]).unwrap(),
        tokens: serde_json::from_value(json("expected.json")["tokens"].take()).unwrap(),
        logits: serde_json::from_value(json("expected.json")["logits"].take()).unwrap(),
    }
}

impl Fixture {
    fn decoder(&self, precision: Precision, kernels: Kernels) -> Decoder {
        let mut file = tempfile::tempfile().unwrap();
        pack(&self.config, &self.checkpoint, precision, &mut file, &|_| true).unwrap();
        Decoder::open(self.config.clone(), &file, kernels).unwrap()
    }
}

fn read(decoder: &Decoder, cache: &mut Cache, tokens: &[u32]) -> Vec<f32> {
    decoder.logits(&decoder.read(&mut [Sequence { before: &[], cache, tokens }])[0])
}

/// The largest difference, as a share of the largest logit.
fn error(found: &[f32], expected: &[f32]) -> f32 {
    assert!(found.len() == expected.len() && found.iter().all(|it| it.is_finite()));
    let worst = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    worst / expected.iter().fold(0.0, |largest, it| it.abs().max(largest))
}

#[test]
fn every_architecture_agrees_with_transformers_on_every_kernel() {
    for (family, kernels) in FAMILIES.into_iter().flat_map(|it| Kernels::available().into_iter().map(move |k| (it, k)))
    {
        let fixture = fixture(family);
        for (precision, allowed) in [(Precision::Full, 2e-3), (Precision::EightBit, 0.1)] {
            let logits = read(&fixture.decoder(precision, kernels), &mut Cache::default(), &fixture.tokens);
            let error = error(&logits, &fixture.logits);
            assert!(error < allowed, "{family}, {precision:?}, {}: off by {error}", kernels.name());
        }
    }
}

#[test]
fn a_cache_can_be_cut_back_and_extended() {
    let fixture @ Fixture { tokens, logits, .. } = &fixture("qwen3");
    let (decoder, mut cache) = (fixture.decoder(Precision::Full, Kernels::best()), Cache::default());
    read(&decoder, &mut cache, &tokens[..500]);
    read(&decoder, &mut cache, &[1; 40]);
    cache.truncate(cache.shared_with(&tokens[..500]));
    read(&decoder, &mut cache, &tokens[500..tokens.len() - 1]);
    assert!(error(&read(&decoder, &mut cache, &tokens[tokens.len() - 1..]), logits) < 1e-3);
}

#[test]
fn sequences_share_a_start_and_a_pass_without_seeing_each_other() {
    let fixture @ Fixture { tokens, logits, .. } = &fixture("smollm3");
    let decoder = fixture.decoder(Precision::Full, Kernels::best());
    let [mut first, mut second, mut own, mut other, mut alone] = std::array::from_fn(|_| Cache::default());
    read(&decoder, &mut first, &tokens[..45]);
    decoder.read(&mut [Sequence { before: &[&first], cache: &mut second, tokens: &tokens[45..517] }]);
    let states = decoder.read(&mut [
        Sequence { before: &[&first], cache: &mut other, tokens: &[9, 8, 7] },
        Sequence { before: &[&first, &second], cache: &mut own, tokens: &tokens[517..] },
    ]);
    assert!(error(&decoder.logits(&states[1]), logits) < 2e-3);
    let unshared = read(&decoder, &mut alone, &[&tokens[..45], &[9, 8, 7]].concat());
    assert!(error(&decoder.logits(&states[0]), &unshared) < 1e-3);
}

#[test]
fn reading_through_some_layers_is_reading_a_model_that_has_no_more() {
    let mut fixture = fixture("smollm3");
    let (whole, tokens) = (fixture.decoder(Precision::Full, Kernels::best()), fixture.tokens.clone());
    let states = whole.read_through(2, &mut [Sequence { before: &[], cache: &mut Cache::default(), tokens: &tokens }]);
    fixture.config.num_hidden_layers = 2;
    let short = read(&fixture.decoder(Precision::Full, Kernels::best()), &mut Cache::default(), &tokens);
    assert_eq!(whole.logits(&states[0]), short);
    assert!(error(&short, &fixture.logits) > 0.1);
}

#[test]
fn weights_that_do_not_fit_or_were_cut_short_are_refused() {
    let Fixture { config, checkpoint, .. } = fixture("qwen2");
    let refusal = pack(&fixture("qwen3").config, &checkpoint, Precision::EightBit, &mut Vec::new(), &|_| true);
    assert_eq!(refusal.unwrap_err(), "its weights lack lm_head.weight");
    let (mut bytes, mut file) = (Vec::new(), tempfile::tempfile().unwrap());
    pack(&config, &checkpoint, Precision::EightBit, &mut bytes, &|_| true).unwrap();
    file.write_all(&bytes[..bytes.len() / 2]).unwrap();
    assert!(Decoder::open(config, &file, Kernels::best()).is_err_and(|error| error.contains("damaged")));
}
