//! In a build without embedded models, the embedded answerer has its rules and nothing more.

use async_trait::async_trait;
use dohyo_twenty::embedded::{Inference, LanguageModel, Neighbours, Precedents, Scores, Semantics};

use crate::{Audience, Error, Result};

const ABSENT: &str = "this build of Dohyo has no embedded models; set [twenty] model to a hosted one";

pub(crate) struct Models;

impl Models {
    pub(crate) fn new(_: &Audience) -> Models {
        Models
    }

    pub(crate) async fn download(&self) -> Result<()> {
        self.load_all().await
    }

    pub(crate) async fn load_encoder(&self) -> Result<()> {
        self.load_all().await
    }

    pub(crate) async fn unload_reasoner(&self) {}

    pub(crate) async fn load_all(&self) -> Result<()> {
        Err(Error::Usage(ABSENT.into()))
    }
}

#[async_trait]
impl Semantics for Models {
    async fn likeness_to_phrasings(&self, _: &str) -> std::result::Result<Vec<f32>, String> {
        Err(ABSENT.into())
    }

    async fn likeness(&self, _: &str, _: &[&str]) -> std::result::Result<Vec<f32>, String> {
        Err(ABSENT.into())
    }

    async fn infer(&self, _: &str, _: &str) -> std::result::Result<Inference, String> {
        Err(ABSENT.into())
    }
}

pub(crate) enum Large {}

impl Large {
    pub(crate) fn check_memory() -> Result<()> {
        Err(Error::Usage(ABSENT.into()))
    }

    pub(crate) async fn missing_bytes(_: &Audience) -> Result<u64> {
        Err(Error::Usage(ABSENT.into()))
    }

    pub(crate) async fn load(_: &Audience) -> Result<Large> {
        Err(Error::Usage(ABSENT.into()))
    }
}

#[async_trait]
impl LanguageModel for Large {
    async fn read(&self, _: &[String], _: &[String]) -> std::result::Result<Vec<Scores>, String> {
        match *self {}
    }

    async fn precedents(&self, _: &[String], _: &str) -> std::result::Result<Precedents, String> {
        match *self {}
    }

    async fn neighbours(&self, _: &[String], _: &str) -> std::result::Result<Neighbours, String> {
        match *self {}
    }

    async fn write_question(&self, _: &[String], _: &str) -> std::result::Result<Option<String>, String> {
        match *self {}
    }
}

pub async fn vector_file(_: &Audience) -> Result<Vec<u8>> {
    Err(Error::Usage(ABSENT.into()))
}
