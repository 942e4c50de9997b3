//! The file that a command reads.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use rules::othello::records::{Records, is_wthor};

const LIMIT_MIB: u64 = 256;

pub struct Input {
    /// What messages call it.
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    /// `-` is standard input.
    pub fn read(file: &Path) -> anyhow::Result<Input> {
        let path = Some(file).filter(|&file| file != Path::new("-"));
        let name = path.map_or("standard input".into(), |path| path.display().to_string());
        let bytes = load(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Input { name, bytes })
    }

    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }

    pub fn with_records<T>(
        &self,
        work: impl FnOnce(Records) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let text = (!is_wthor(&self.bytes)).then(|| self.text());
        let records = match &text {
            Some(text) => Records::from_text(text),
            None => Records::from_wthor(&self.bytes),
        };
        work(records.with_context(|| format!("cannot read {}", self.name))?)
    }
}

/// A source or a prompt, of at most `limit` bytes.
pub fn read_text(path: impl AsRef<Path>, limit: usize) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than {} KB", limit / 1024);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn load(path: Option<&Path>) -> anyhow::Result<Vec<u8>> {
    let limit = LIMIT_MIB << 20;
    let check = |size: u64| {
        ensure!(size <= limit, "it is over the limit of {LIMIT_MIB} MiB: split it");
        Ok(size as usize)
    };
    let (source, size): (Box<dyn Read>, _) = match path {
        Some(path) => (Box::new(File::open(path)?), path.metadata()?.len()),
        None => (Box::new(io::stdin()), 0),
    };
    let mut bytes = Vec::with_capacity(check(size)?);
    check(source.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}
