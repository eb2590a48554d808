//! Every key of a link, said once. The form, the link, the command line's help and the reference
//! page all follow from this table.

use super::kind::{self, Kind};
use crate::catalog::{Backend, Runtime};

pub struct Field {
    pub key: Key,
    /// The key as a link spells it, and the `name` of its form control.
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub kind: Kind,
}

macro_rules! fields {
    ($($key:ident $name:literal $label:literal, $kind:expr, $hint:literal;)*) => {
        /// In the order that a link is written in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key { $($key),* }

        pub static FIELDS: &[Field] =
            &[$(Field { key: Key::$key, name: $name, label: $label, hint: $hint, kind: $kind }),*];
    };
}

use Kind::{Choice, Count, Number, Tokens};

fields! {
    Model "model" "Model", Kind::Model, "A preset fills in the numbers below";
    Params "params" "Size", Number(&kind::BILLIONS, 1e-6, 1e6), "All parameters";
    Active "active" "Active", Number(&kind::BILLIONS, 1e-6, 1e6), "Used for a token";
    Shape "shape" "Imported shape", Kind::Shape, "An imported model’s architecture";
    Name "name" "Model name", Kind::Text, "What to call an imported model";
    Layers "layers" "Layers", Count(1.0, 1e4), "How deep the model is";
    KvHeads "kvheads" "KV heads", Count(1.0, 1e4), "Heads that keep a cache";
    HeadDim "headdim" "Head size", Count(1.0, 1e5), "Values in each head";
    Kv "kv" "Cache a token", Number(&kind::BYTES, 0.0, 1e10), "Instead of the shape";
    Quant "quant" "Quant", Kind::Quant, "How it is packed";
    Bits "bits" "Bits", Number(&kind::BITS, 0.1, 64.0), "For each weight";
    Size "size" "File size", Number(&kind::GIGABYTES, 1e-6, 1e7), "Instead of the quant’s size";
    KvQuant "kvquant" "Cache precision", Choice(kind::KV_QUANTS), "Lower saves memory";

    Device "device" "Machine", Kind::Devices, "A card, chip or CPU; commas mix cards";
    Bandwidth "bw" "Bandwidth", Number(&kind::GB_PER_S, 0.01, 1e8), "Limits writing";
    Tflops "tflops" "Compute", Number(&kind::TFLOPS, 1e-4, 1e7), "Limits reading";
    Vram "vram" "Memory", Number(&kind::MEMORY, 0.01, 1e7), "Each, as sold";
    Usable "usable" "Usable memory", Number(&kind::PERCENT, 1.0, 100.0), "What the model may take";
    Gpus "gpus" "GPUs", Count(1.0, 4096.0), "How many";
    Nodes "nodes" "Machines", Count(1.0, 4096.0), "Joined by a network";
    Split "split" "Split", Choice(kind::SPLITS), "Take turns, or share layers";
    Link "link" "Link", Number(&kind::GB_PER_S, 0.001, 1e6), "Between devices";
    GpuLayers "ngl" "GPU layers", Count(0.0, 1e5), "The rest go to RAM (-ngl)";
    CpuMoe "cpumoe" "Experts in RAM", Count(0.0, 1e5), "Layers of them (-ncmoe)";
    Ram "ram" "System RAM", Number(&kind::MEMORY, 0.01, 1e7), "Holds what is offloaded";
    RamBandwidth "rambw" "RAM speed", Number(&kind::GB_PER_S, 0.01, 1e6), "Its rated bandwidth";
    Runtime "runtime" "Runtime", Choice(&Runtime::CHOICES), "What runs the model";
    Backend "backend" "Backend", Choice(&Backend::CHOICES), "How it talks to the device";
    FlashAttention "fa" "Flash attention", Choice(kind::ON_OFF), "Speeds up long chats";
    Ctx "ctx" "Context set aside", Tokens(1.0, 1e9), "For each chat (-c, num_ctx)";
    Chunk "ubatch" "Prompt chunk", Tokens(1.0, 1e7), "Read in one pass (ubatch)";
    Build "build" "Build year", Count(2020.0, 2100.0), "Before 2025 is slower";
    Efficiency "eff" "Bandwidth reached", Number(&kind::PERCENT, 0.1, 100.0), "Share of the peak (MBU)";
    ComputeEfficiency "ceff" "Compute reached", Number(&kind::PERCENT, 0.1, 100.0), "Share of the peak (MFU)";
    Scaling "scaling" "GPU scaling", Number(&kind::PERCENT, 0.1, 100.0), "Share of the ideal";
    Draft "draft" "Guesses a step", Count(0.0, 256.0), "Speculation (draft tokens)";
    DraftModel "draftmodel" "Draft model", Kind::Model, "Makes the guesses, instead of a built-in head";
    Accept "accept" "Guesses accepted", Number(&kind::PERCENT, 0.0, 100.0), "Share that turn out right";
    TuneDecode "tunedecode" "Writing adjusted to", Number(&kind::PERCENT, 0.01, 1e5), "Share of the estimate";
    TunePrefill "tuneprefill" "Reading adjusted to", Number(&kind::PERCENT, 0.01, 1e5), "Share of the estimate";
    Price "price" "Machine price", Number(&kind::DOLLARS, 0.01, 1e10), "For all of it";
    Watts "watts" "Power", Number(&kind::WATTS, 0.1, 1e8), "Drawn while it works";
    Label "label" "Name", Kind::Text, "What to call this setup";
    Load "load" "Load time", Number(&kind::SECONDS, 0.0, 1e6), "For a cold start";
    Decode "decode" "Known writing speed", Number(&kind::SPEED, 1e-4, 1e8), "Used as given (decode)";
    Prefill "prefill" "Known reading speed", Number(&kind::SPEED, 1e-4, 1e10), "Used as given (prefill)";
    Latency "latency" "Fixed wait", Number(&kind::SECONDS, 0.0, 1e6), "Each request (latency)";

    Context "context" "Chat so far", Tokens(0.0, 1e9), "Earlier tokens (context)";
    Cached "cached" "Still cached", Number(&kind::PERCENT, 0.0, 100.0), "The rest is read again";
    Prompt "prompt" "Prompt", Tokens(0.0, 1e9), "New tokens to read";
    Reasoning "reasoning" "Thinking", Tokens(0.0, 1e9), "Hidden (reasoning)";
    Output "output" "Reply", Tokens(0.0, 1e9), "Tokens to write (output)";
    Batch "batch" "Chats at once", Count(1.0, 1e6), "Served together (batch)";
    Arrivals "arrivals" "Chats arrive", Choice(kind::ARRIVALS), "Newcomers interrupt";
    Turns "turns" "Turns", Count(1.0, 1e5), "Each adds to the chat";
    Documents "docs" "Documents", Count(1.0, 1e12), "Prompts to get through";

    Electricity "kwh" "Electricity", Number(&kind::DOLLARS, 0.0, 1e4), "Your price for a kWh";
    ApiInput "apiin" "API input", Number(&kind::DOLLARS, 0.0, 1e6), "For a million tokens read";
    ApiOutput "apiout" "API output", Number(&kind::DOLLARS, 0.0, 1e6), "For a million tokens written";
    MinDecode "mindecode" "Writes at least", Number(&kind::SPEED, 0.0, 1e8), "For each chat";
    MaxWait "maxttft" "First token within", Number(&kind::SECONDS, 0.001, 1e7), "The longest wait";
    MaxMemory "maxvram" "Memory at most", Number(&kind::MEMORY, 0.01, 1e7), "All cards together";
    Vendor "vendor" "Vendor", Choice(kind::VENDORS), "Who makes the device";
    Sort "sort" "Sort by", Choice(kind::SORTS), "The order of the results";
    Bandwidths "bws" "Bandwidths", Kind::Bandwidths, "Up to 12, in GB/s, separated by commas or spaces";
    View "view" "View", Choice(kind::VIEWS), "Which part of the site is open";
    Embed "embed" "Show", Choice(kind::EMBEDS), "What the frame holds";
    Theme "theme" "Theme", Choice(kind::THEMES), "Light or dark";
    Editable "edit" "Reader may change", Kind::Keys, "The inputs that an embed offers";
    Title "title" "Title", Kind::Text, "A heading for an embed";
}

impl Key {
    pub fn field(self) -> &'static Field {
        &FIELDS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.field().name
    }

    pub fn named(name: &str) -> Option<Self> {
        FIELDS.iter().find(|field| field.name.eq_ignore_ascii_case(name)).map(|field| field.key)
    }

    /// Whether it belongs to the page as a whole, so that setups cannot differ in it.
    pub fn is_shared(self) -> bool {
        self >= Self::Electricity
    }

    /// Whether it says how the page is shown, and nothing about what is asked.
    pub fn is_of_the_page(self) -> bool {
        self >= Self::View
    }

    /// Whether `other` describes the preset that this key chooses, and goes when it is replaced.
    pub fn governs(self, other: Self) -> bool {
        match self {
            Self::Model => (Self::Params..=Self::Size).contains(&other),
            Self::Device => (Self::Bandwidth..=Self::Latency).contains(&other),
            _ => false,
        }
    }
}
