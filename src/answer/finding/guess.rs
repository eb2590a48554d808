//! A guess at the visitor's machine, from the name that WebGL gives its GPU.

use crate::scenario::{Key, Named, Unnamed, Value};

const MOST_CANDIDATES: usize = 6;
/// What draws a page without a GPU.
const SOFTWARE: [&str; 4] = ["SwiftShader", "llvmpipe", "Basic Render", "Software"];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess {
    pub sentence: String,
    /// The values of `device` to offer. None is ever applied unasked.
    pub candidates: Vec<Value>,
}

impl Guess {
    /// `read` is `Named::read`, which the page loads apart.
    pub fn of(renderer: Option<&str>, read: fn(Key, &str) -> Result<Named, Unnamed>) -> Self {
        let refused = |why: &str| Self {
            sentence: format!("{why} Search for your machine by name."),
            candidates: Vec::new(),
        };
        let Some(renderer) = renderer.filter(|it| !SOFTWARE.iter().any(|name| it.contains(name)))
        else {
            return refused("This browser names no GPU.");
        };
        if renderer.contains("or similar") {
            return refused(
                "Firefox blurs the GPU’s name: every newer GeForce reads as a GTX 980, and every Mac as an M1.",
            );
        }
        let name = product(renderer);
        if name == "Apple GPU" {
            return refused(
                "Safari says only “Apple GPU”. “About This Mac” has the chip and its memory.",
            );
        }
        let mut candidates = match read(Key::Device, &name) {
            Ok(named) => vec![named.value],
            Err(unnamed) => unnamed.candidates,
        };
        candidates.truncate(MOST_CANDIDATES);
        if candidates.is_empty() {
            return refused(&format!("The browser says “{name}”, which is not in the catalogue."));
        }
        let caveat = "It is a guess: no browser gives the memory or the number of cards, and a laptop may name only its built-in graphics.";
        Self { sentence: format!("The browser says “{name}”. {caveat}"), candidates }
    }
}

/// The product in `ANGLE (NVIDIA, NVIDIA GeForce RTX 3090 (0x00002204) Direct3D11 …, D3D11)`.
fn product(renderer: &str) -> String {
    let mut name = renderer.replace("(R)", "").replace("(TM)", "").replace("(tm)", "");
    if let Some(wrapped) = name.strip_prefix("ANGLE (") {
        name = wrapped.split(", ").nth(1).unwrap_or(wrapped).into();
    }
    let mut rest = name.trim_start_matches("ANGLE Metal Renderer: ").trim_start_matches("Mesa ");
    if rest.starts_with("Vulkan") {
        rest = rest.split_once('(').map_or(rest, |(_, inner)| inner);
    }
    for tail in ["(", ")", "/", " Direct3D", " OpenGL"] {
        rest = rest.split(tail).next().unwrap_or(rest);
    }
    let mut words: Vec<&str> = rest.split_whitespace().collect();
    words.dedup();
    words.join(" ")
}
