//! An imported model, written compactly enough to travel in a link.
//!
//! The text is a format version and then parts, joined by `:`. A part is a letter and numbers
//! joined by `-`, in which 0 stands for "none" and trailing zeros are left out:
//! `1:m8030261248-525336576-32-4096-32-131072:p32-8-128`. Two parts hold a word
//! instead: `q` the quant and `f` the family.

use std::fmt;
use std::str::FromStr;

use super::number;
use crate::catalog::{Bits, Cache, CacheKind, Catalog, Design, Experts, Recurrent, Shape, Stored};
use crate::print::round_to;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnModel {
    pub shape: Shape,
    pub stored: Option<Stored>,
}

const VERSION: &str = "1";
const CACHE_LETTERS: [char; 3] = ['p', 'l', 'i'];
const CACHE_KINDS: [CacheKind; 3] = [CacheKind::Pairs, CacheKind::Latent, CacheKind::Index];

impl fmt::Display for OwnModel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let s = &self.shape;
        let zero = Option::unwrap_or_default;
        out.write_str(VERSION)?;
        let sizes = [s.params, s.embedding, s.layers, s.hidden, s.heads, zero(s.max_context)];
        let extras = [f64::from(s.tied), s.lookup, s.bare_ffn_layers];
        part(out, 'm', &[&sizes[..], &extras].concat())?;
        if let Some(e) = s.experts {
            part(out, 'e', &[e.params, e.total, e.used, e.layers, zero(e.native_bits)])?;
        }
        if let Some(r) = s.recurrent {
            part(out, 'r', &[r.layers, r.state_bytes])?;
        }
        for c in &s.caches {
            let options = [c.window, c.stride, c.top, c.readers, c.queries].map(zero);
            let numbers = [&[c.layers, c.heads, c.width][..], &options].concat();
            part(out, CACHE_LETTERS[c.kind as usize], &numbers)?;
        }
        let d = &s.design;
        if *d != Design::default() {
            let widths = [d.ffn_width, d.expert_width, d.leading_dense_layers];
            let extras = [d.mtp_layers, d.vision_params, f64::from(d.is_ungated)];
            part(out, 'd', &[widths, extras].concat())?;
            write!(out, ":f{}", d.family)?;
        }
        if let Some(Stored { quant, bits }) = &self.stored {
            part(out, 'b', &[bits.body, bits.experts, bits.head, bits.embedding])?;
            write!(out, ":q{quant}")?;
        }
        Ok(())
    }
}

fn part(out: &mut fmt::Formatter, letter: char, numbers: &[f64]) -> fmt::Result {
    let kept = numbers.iter().rposition(|number| *number != 0.0).map_or(1, |last| last + 1);
    let texts: Vec<String> =
        numbers[..kept].iter().map(|number| round_to(*number, 15).to_string()).collect();
    write!(out, ":{letter}{}", texts.join("-"))
}

impl FromStr for OwnModel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let mut parts = text.split(':');
        if parts.next() != Some(VERSION) {
            return Err("is not an imported model that this version can read".into());
        }
        let mut model = Self::default();
        parts.try_for_each(|part| model.add(part)).ok_or("is damaged; import the model again")?;
        model.shape.check()?;
        if let Some(Stored { quant, bits }) = &model.stored {
            bits.check()?;
            if Catalog::figures().quants.iter().all(|known| known.id != *quant) {
                return Err("names no quant that is known".into());
            }
        }
        Ok(model)
    }
}

impl OwnModel {
    fn add(&mut self, part: &str) -> Option<()> {
        let letter = part.chars().next()?;
        let rest = part.get(1..)?;
        if letter == 'q' {
            self.stored.as_mut()?.quant = rest.into();
            return Some(());
        }
        if letter == 'f' {
            self.shape.design.family = Design::family_of(rest);
            return (self.shape.design.family == rest).then_some(());
        }
        let mut n = [0.0; 9];
        for (index, text) in rest.split('-').enumerate() {
            *n.get_mut(index)? = number::decimal(text, 0)?;
        }
        let optional = |index: usize| Some(n[index]).filter(|number| *number != 0.0);
        let s = &mut self.shape;
        match letter {
            'm' => {
                [
                    s.params,
                    s.embedding,
                    s.layers,
                    s.hidden,
                    s.heads,
                    _,
                    _,
                    s.lookup,
                    s.bare_ffn_layers,
                ] = n;
                (s.max_context, s.tied) = (optional(5), n[6] != 0.0);
            }
            'e' => {
                let [params, total, used, layers, ..] = n;
                s.experts = Some(Experts { params, total, used, layers, native_bits: optional(4) });
            }
            'd' => {
                let d = &mut s.design;
                [d.ffn_width, d.expert_width, d.leading_dense_layers] = [n[0], n[1], n[2]];
                (d.mtp_layers, d.vision_params, d.is_ungated) = (n[3], n[4], n[5] != 0.0);
            }
            'r' => s.recurrent = Some(Recurrent { layers: n[0], state_bytes: n[1] }),
            'b' => {
                let [body, experts, head, embedding, ..] = n;
                let bits = Bits { body, experts, head, embedding };
                self.stored = Some(Stored { quant: String::new(), bits });
            }
            _ => {
                let kind = CACHE_KINDS[CACHE_LETTERS.iter().position(|known| *known == letter)?];
                let [layers, heads, width, ..] = n;
                let [window, stride, top, readers, queries] = [3, 4, 5, 6, 7].map(optional);
                s.caches.push(Cache {
                    kind,
                    layers,
                    readers,
                    heads,
                    width,
                    window,
                    stride,
                    top,
                    queries,
                });
            }
        }
        Some(())
    }
}
