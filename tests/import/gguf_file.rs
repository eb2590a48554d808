//! Writes GGUF headers for the tests.

use tokenpace::import::Refusal;
use tokenpace::import::gguf::{Header, Reader};

pub const F16: u32 = 1;
pub const Q8_0: u32 = 8;
pub const MXFP4: u32 = 39;

#[derive(Clone, Default)]
pub struct File {
    architecture: &'static str,
    pairs: Vec<Vec<u8>>,
    tensors: Vec<Vec<u8>>,
    pub data_bytes: u64,
}

impl File {
    /// A tied model 256 wide with 8 heads, a tokenizer, and one matrix in each layer.
    pub fn model(architecture: &'static str, layers: u32) -> Self {
        let tokens = (0..2000).flat_map(|token| string(&format!("token {token}"))).collect();
        let file = Self { architecture, ..Self::default() }
            .pair("general.architecture", 8, &string(architecture))
            .pair("tokenizer.ggml.tokens", 9, &list(8, 2000, tokens))
            .pair("tokenizer.ggml.scores", 9, &list(6, 2000, vec![0; 8000]))
            .pair("tokenizer.chat_template", 8, &string(&"{{ }}".repeat(500)))
            .number("block_count", layers)
            .number("embedding_length", 256)
            .number("attention.head_count", 8)
            .tensor("token_embd.weight", 2000, F16);
        (0..layers)
            .fold(file, |file, at| file.tensor(&format!("blk.{at}.ffn_up.weight"), 512, Q8_0))
    }

    pub fn number(self, key: &str, value: u32) -> Self {
        let key = format!("{}.{key}", self.architecture);
        self.pair(&key, 4, &value.to_le_bytes())
    }

    pub fn numbers(self, key: &str, values: &[u8]) -> Self {
        let key = format!("{}.{key}", self.architecture);
        self.pair(&key, 9, &list(0, values.len() as u64, values.to_vec()))
    }

    pub fn shard(self, index: u16, count: u16, all_tensors: u32) -> Self {
        self.pair("split.no", 2, &index.to_le_bytes())
            .pair("split.count", 2, &count.to_le_bytes())
            .pair("split.tensors.count", 5, &all_tensors.to_le_bytes())
    }

    pub fn pair(mut self, key: &str, kind: u32, value: &[u8]) -> Self {
        self.pairs.push([&string(key)[..], &kind.to_le_bytes(), value].concat());
        self
    }

    /// A matrix whose rows are 256 wide.
    pub fn tensor(mut self, name: &str, rows: u64, kind: u32) -> Self {
        let mut entry = string(name);
        entry.extend(2_u32.to_le_bytes());
        entry.extend([256, rows].map(u64::to_le_bytes).concat());
        entry.extend(kind.to_le_bytes());
        entry.extend(self.data_bytes.to_le_bytes());
        self.tensors.push(entry);
        self.data_bytes += rows
            * match kind {
                F16 => 512,
                Q8_0 => 272,
                _ => 136,
            };
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let counts = [self.tensors.len(), self.pairs.len()].map(|it| (it as u64).to_le_bytes());
        [b"GGUF\x03\0\0\0".to_vec(), counts.concat(), self.pairs.concat(), self.tensors.concat()]
            .concat()
    }

    pub fn header(&self) -> Header {
        read(&self.bytes(), 4096, None).unwrap()
    }
}

pub fn read(bytes: &[u8], slice_bytes: usize, file_size: Option<u64>) -> Result<Header, Refusal> {
    let mut reader = Reader::new(file_size);
    let outcome = bytes.chunks(slice_bytes).find_map(|slice| reader.feed(slice).transpose());
    outcome.unwrap_or_else(|| Err(reader.cut_short()))
}

pub fn list(kind: u32, length: u64, entries: Vec<u8>) -> Vec<u8> {
    [kind.to_le_bytes().to_vec(), length.to_le_bytes().to_vec(), entries].concat()
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}
