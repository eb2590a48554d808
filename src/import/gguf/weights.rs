//! Sums the tensor list by class.

use std::collections::{BTreeMap, BTreeSet};

use super::header::{Metadata, Tensor};
use super::types;
use crate::catalog::{Bits, Shape, Stored};

pub const EMBEDDING: &str = "token_embd.weight";

#[derive(Default)]
pub struct Weights {
    pub body: Sum,
    pub experts: Sum,
    pub head: Sum,
    pub embedding: Sum,
    pub lookup: Sum,
    /// Draft layers, and the vision and audio towers that Ollama packs into the same file.
    pub unloaded: Sum,
    pub expert_layers: BTreeSet<usize>,
    /// The layers' tensors, by type.
    types: BTreeMap<u32, Sum>,
}

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub params: f64,
    pub bytes: f64,
}

impl Weights {
    pub fn sum(tensors: &[&Tensor], layers: usize) -> Self {
        let mut weights = Self::default();
        for tensor in tensors {
            weights.class_of(tensor, layers).add(tensor);
        }
        weights
    }

    fn class_of(&mut self, tensor: &Tensor, layers: usize) -> &mut Sum {
        let name = tensor.name.as_str();
        let is_tower =
            ["v.", "a.", "mm.", "mtp.", "nextn."].iter().any(|start| name.starts_with(start));
        match tensor.in_layer() {
            _ if name == EMBEDDING => &mut self.embedding,
            _ if name == "output.weight" => &mut self.head,
            _ if is_tower => &mut self.unloaded,
            Some((layer, _)) if layer >= layers => &mut self.unloaded,
            _ if is_lookup_table(name) => &mut self.lookup,
            Some((layer, part)) => {
                self.types.entry(tensor.type_id).or_default().add(tensor);
                if is_routed_expert(part) {
                    self.expert_layers.insert(layer);
                    &mut self.experts
                } else {
                    &mut self.body
                }
            }
            None => &mut self.body,
        }
    }

    pub fn params(&self) -> f64 {
        let classes = [self.body, self.experts, self.head, self.embedding, self.lookup];
        classes.iter().map(|class| class.params).sum()
    }

    /// Bits are taken over the shape's own counts, so that it gives the tensors' bytes back.
    pub fn stored(&self, shape: &Shape, metadata: &Metadata) -> Stored {
        let (head, tables) = if shape.tied {
            (self.embedding.bytes, self.lookup.bytes)
        } else {
            (self.head.bytes, self.embedding.bytes + self.lookup.bytes)
        };
        let bits = |bytes: f64, params: f64| (params > 0.0).then(|| 8.0 * bytes / params);
        let body = bits(self.body.bytes, shape.body()).unwrap_or_default();
        let head = bits(head, shape.embedding).unwrap_or(body);
        let experts = bits(self.experts.bytes, shape.expert_params()).unwrap_or(body);
        let embedding = bits(tables, shape.tables()).unwrap_or(head);
        Stored { quant: self.quant(metadata).into(), bits: Bits { body, experts, head, embedding } }
    }

    /// MXFP4 experts are kept as published, whatever the rest of the file is.
    pub fn native_expert_bits(&self) -> Option<f64> {
        let mxfp4 = self.types.get(&types::MXFP4)?;
        (mxfp4.params > 0.9 * self.experts.params).then_some(4.25)
    }

    fn quant(&self, metadata: &Metadata) -> &'static str {
        let label = metadata.number("general.file_type").and_then(types::quant_of_file);
        let commonest = self.types.iter().max_by(|(_, a), (_, b)| a.params.total_cmp(&b.params));
        let seen =
            commonest.map(|(&id, sum)| types::quant_of_tensors(id, 8.0 * sum.bytes / sum.params));
        // A label of full precision is often left over from before the file was quantised.
        let label = label.filter(|label| !["f32", "f16", "bf16"].contains(label));
        label.or(seen).unwrap_or("f16")
    }
}

impl Sum {
    fn add(&mut self, tensor: &Tensor) {
        self.params += tensor.params;
        self.bytes += tensor.bytes;
    }
}

/// Files of 2023 have a tensor for each expert, named like `ffn_up.3.weight`.
fn is_routed_expert(part: &str) -> bool {
    let numbered = part.split('.').nth(1).is_some_and(|expert| expert.parse::<u32>().is_ok());
    part.starts_with("ffn_") && !part.contains("norm") && (part.contains("_exps") || numbered)
}

fn is_lookup_table(name: &str) -> bool {
    let tables = ["per_layer_token_embd.", "position_embd.", "value_embd.", "tid2eid"];
    tables.iter().any(|table| name.contains(table))
}
