//! A language model that reads a context and an ending, and gives its state at the last token or finishes the line.

use std::sync::{Arc, mpsc};

use dohyo_decoder::State;

use crate::{
    LocalError, ModelFiles, Result,
    batcher::{Batcher, States},
    language_model::LanguageModel,
};

pub struct StateReader {
    model: Arc<LanguageModel>,
    reading: Batcher,
    writing: Batcher,
}

impl StateReader {
    /// A state is what the model's first `layers` layers give, normalised. Only writing goes through the rest.
    pub async fn load(files: &ModelFiles<'_>, layers: usize) -> Result<StateReader> {
        let model = Arc::new(LanguageModel::load(files).await?);
        let writing = Batcher::start(model.clone(), usize::MAX)?;
        Ok(StateReader { reading: Batcher::start(model.clone(), layers)?, writing, model })
    }

    fn tokens(&self, texts: &[String]) -> Result<Vec<Vec<u32>>> {
        let tokens = |text: &String| match self.model.tokenizer.encode_fast(text.as_str(), false)?.get_ids() {
            [] => Err(LocalError::Inference("a text is empty".into())),
            tokens => self.model.readable(tokens.to_vec()),
        };
        texts.iter().map(tokens).collect()
    }

    /// A state for each ending. With no endings, it only gets the context ready. Control tokens in the texts count as
    /// such, so the caller keeps other people's words from forming any.
    pub async fn read(&self, context: &[String], endings: &[String]) -> Result<States> {
        self.reading.run(self.tokens(context)?, self.tokens(endings)?, Box::new(|_| None)).await
    }

    /// The likeliest tokens after the ending, up to one of the characters `ends`. `None` if that takes more than
    /// `most_tokens`.
    pub async fn finish_line(
        &self,
        context: &[String],
        ending: &str,
        ends: &'static [char],
        most_tokens: usize,
    ) -> Result<Option<String>> {
        let (model, mut written, (finished, line)) = (self.model.clone(), Vec::new(), mpsc::channel());
        let goes_on = move |state: &State| {
            let token = (0..).zip(model.decoder.logits(state)).max_by(|one, other| one.1.total_cmp(&other.1))?.0;
            written.push(token);
            let text = model.tokenizer.decode(&written, true).ok()?;
            match text.find(ends).or(model.end_tokens.contains(&token).then_some(text.len())) {
                Some(end) => finished.send(text[..end].to_owned()).ok().and(None),
                None => (written.len() < most_tokens).then_some(token),
            }
        };
        self.writing.run(self.tokens(context)?, self.tokens(&[ending.to_owned()])?, Box::new(goes_on)).await?;
        Ok(line.try_recv().ok())
    }
}

#[cfg(test)]
mod tests {
    use dohyo_decoder::{Cache, Sequence};

    use super::*;
    use crate::{Hub, batcher::KEPT_TOKENS};

    async fn reader() -> StateReader {
        let (path, hub) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/../decoder/fixtures/smollm3/model.gguf"), Hub::from_environment());
        StateReader::load(&ModelFiles::new(path, &hub, &|_, _, _| {}).unwrap(), 3).await.unwrap()
    }

    fn texts<const N: usize>(texts: [&str; N]) -> [String; N] {
        texts.map(String::from)
    }

    fn distance(one: &[f32], other: &[f32]) -> f32 {
        one.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }

    #[tokio::test]
    async fn callers_at_once_get_the_states_of_their_own_whole_texts() {
        let (reader, long) = (reader().await, "xyz".repeat(40));
        let (first, second) = (texts(["Start", &long]), texts(["Start", "Other"]));
        let endings: Vec<String> = (1..30).map(|length| "q".repeat(length)).collect();
        let (one, again, other, ready) = tokio::join!(
            reader.read(&first, &endings),
            reader.read(&first, &endings[..1]),
            reader.read(&second, &endings[..1]),
            reader.read(&second, &[]),
        );
        let (one, again, other) = (one.unwrap(), again.unwrap(), other.unwrap());
        assert_eq!((one.len(), ready.unwrap().len()), (29, 0));
        let whole = texts([&format!("Start{long}q"), &format!("Start{long}{}", endings[28]), "StartOtherq"]);
        let whole = reader.read(&[], &whole).await.unwrap();
        for (found, expected) in [(&one[0], 0), (&again[0], 0), (&one[28], 1), (&other[0], 2)] {
            assert!(distance(found, &whole[expected]) < 0.1, "{expected}");
        }
        assert!(distance(&whole[0], &whole[2]) > 0.5);
    }

    /// The likeliest tokens, each found by reading the whole text again.
    fn likeliest(reader: &StateReader, text: &str, count: usize) -> String {
        let LanguageModel { decoder, tokenizer, .. } = &*reader.model;
        let mut tokens = reader.tokens(&texts([text])).unwrap().remove(0);
        for _ in 0..count {
            let states = decoder.read(&mut [Sequence { before: &[], cache: &mut Cache::default(), tokens: &tokens }]);
            tokens.push((0..).zip(decoder.logits(&states[0])).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0);
        }
        tokenizer.decode(&tokens[tokens.len() - count..], true).unwrap()
    }

    #[tokio::test]
    async fn lines_that_are_written_together_end_where_they_are_told_to_or_not_at_all() {
        let (reader, context, other_context) = (reader().await, texts(["Start"]), texts(["A"]));
        let [one, other] = ["Startq", "AAAA"].map(|text| likeliest(&reader, text, 4));
        let ends = &*Vec::from_iter([&one, &other].map(|it| it.chars().last().unwrap())).leak();
        let (first, second, endless) = tokio::join!(
            reader.finish_line(&context, "q", ends, 4),
            reader.finish_line(&other_context, "AAA", ends, 4),
            reader.finish_line(&context, "q", &[], 4),
        );
        let expected = [&one, &other].map(|it| it.split(ends).next().map(String::from));
        assert!(expected.iter().flatten().any(|line| line.len() > 1), "{one} {other}");
        assert_eq!(([first.unwrap(), second.unwrap()], endless.unwrap()), (expected, None));
    }

    #[tokio::test]
    async fn a_context_longer_than_all_that_is_kept_is_still_read() {
        let (reader, context) = (reader().await, texts([&"x".repeat(KEPT_TOKENS), "yy"]));
        assert_eq!(reader.read(&context, &texts(["q"])).await.unwrap().len(), 1);
    }
}
