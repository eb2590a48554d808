//! Every key of a link, said once. The form, the link, the command line's help and the reference
//! page all follow from this table.

use super::kind::{self, Kind};
use super::{Axis, Hardware, Hosts, Precision, Statistic};
use crate::catalog::{Backend, Runtime};

pub(crate) const MOST_GPUS: f64 = 4096.0;

pub struct Field {
    pub key: Key,
    /// The key as a link spells it, and the `name` of its form control.
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub kind: Kind,
    pub scope: Scope,
}

/// What a key is about, which decides when it is kept and who shares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// It goes when the model is replaced.
    Model,
    /// It goes when the machine is replaced.
    Machine,
    /// It belongs to one setup, and outlives its model and its machine.
    Setup,
    /// What is asked of the setups. They share it, unless a link says otherwise.
    Work,
    /// Prices and targets, in which setups cannot differ.
    Question,
    /// How the page is shown.
    Page,
}

macro_rules! fields {
    ($($scope:ident { $($key:ident $name:literal $label:literal, $kind:expr, $hint:literal;)* })*) => {
        /// In the order that a link is written in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key { $($($key,)*)* }

        pub static FIELDS: &[Field] = &[$($(Field {
            key: Key::$key, name: $name, label: $label, hint: $hint, kind: $kind, scope: Scope::$scope,
        },)*)*];
    };
}

use Kind::{Choice, Count, Number, Tokens};

fields! {
    Model {
        Model "model" "Model", Kind::Model, "A preset, an Ollama tag or a Hugging Face id";
        Params "params" "Size", Number(&kind::BILLIONS, 1e-6, 1e6), "All parameters, in billions";
        Active "active" "Active", Number(&kind::BILLIONS, 1e-6, 1e6), "The parameters that one token uses: fewer than all in a mixture of experts";
        Shape "shape" "Imported shape", Kind::Shape, "An imported model’s architecture";
        Name "name" "Model name", Kind::Text, "What to call an imported model";
        Layers "layers" "Layers", Count(1.0, 1e4), "How deep the model is";
        KvHeads "kvheads" "KV heads", Count(1.0, 1e4), "Heads that keep a cache";
        HeadDim "headdim" "Head size", Count(1.0, 1e5), "Values in each KV head";
        Kv "kv" "KV a token", Number(&kind::BYTES, 0.0, 1e10), "The KV cache of one token, instead of its shape";
        Quant "quant" "Quant", Kind::Quant, "How the weights are packed";
        Bits "bits" "Quant bits", Number(&kind::BITS, 0.1, 64.0), "Bits for each weight, on average";
        Size "size" "File size", Number(&kind::GIGABYTES, 1e-6, 1e7), "Instead of the quant’s size";
    }
    Setup {
        KvQuant "kvquant" "KV cache type", Choice(kind::KV_QUANTS), "Fewer bits save memory";
    }
    Machine {
        Device "device" "Machine", Kind::Devices, "A GPU, a Mac or a CPU. Commas mix cards";
        Bandwidth "bw" "Bandwidth", Number(&kind::GB_PER_S, 0.01, 1e8), "Memory bandwidth, which limits decode";
        Tflops "tflops" "Compute", Number(&kind::TFLOPS, 1e-4, 1e7), "Dense FP16 rate, which limits prefill";
        Vram "vram" "VRAM", Number(&kind::MEMORY, 0.01, 1e7), "VRAM or unified memory of each device, as sold";
        Usable "usable" "Usable memory", Number(&kind::PERCENT, 1.0, 100.0), "What the model may take";
        Gpus "gpus" "GPUs", Count(1.0, MOST_GPUS), "How many, in all";
        Nodes "nodes" "Machines", Count(1.0, 4096.0), "Joined by a network";
        Split "split" "Split", Choice(kind::SPLITS), "Take turns, or share layers";
        Replicas "replicas" "Replicas", Count(1.0, 4096.0), "Independent copies behind a balancer, which divide the GPUs";
        Stages "pp" "Pipeline stages", Count(1.0, 4096.0), "Each holds some of a replica’s layers";
        Groups "dp" "Data-parallel groups", Count(1.0, 4096.0), "Each attends to its own chats, and they share the experts";
        WholeExperts "ep" "Expert parallel", Choice(kind::ON_OFF), "Spreads whole experts over the GPUs";
        Link "link" "Link", Number(&kind::GB_PER_S, 0.001, 1e6), "Between devices";
        GpuLayers "ngl" "GPU layers", Count(0.0, 1e5), "The rest go to RAM (-ngl)";
        CpuMoe "cpumoe" "Experts in RAM", Count(0.0, 1e5), "Layers of them (-ncmoe)";
        Ram "ram" "System RAM", Number(&kind::MEMORY, 0.01, 1e7), "Holds what is offloaded";
        RamBandwidth "rambw" "RAM speed", Number(&kind::GB_PER_S, 0.01, 1e6), "Its rated bandwidth";
        Runtime "runtime" "Runtime", Choice(&Runtime::CHOICES), "What runs the model";
        Backend "backend" "Backend", Choice(&Backend::CHOICES), "How it talks to the device";
        FlashAttention "fa" "Flash attention", Choice(kind::ON_OFF), "Speeds up long chats";
        Chunk "ubatch" "Prefill chunk", Tokens(1.0, 1e7), "Prompt tokens in one pass (ubatch)";
        Ctx "ctx" "Context set aside", Tokens(1.0, 1e9), "For each chat (-c, num_ctx)";
        Build "build" "Build year", Count(2020.0, 2100.0), "Before 2025 is slower";
        Efficiency "eff" "Bandwidth use (MBU)", Number(&kind::PERCENT, 0.1, 100.0), "The share of the peak that decode reaches";
        ComputeEfficiency "ceff" "Compute use (MFU)", Number(&kind::PERCENT, 0.1, 100.0), "The share of the peak that prefill reaches";
        Scaling "scaling" "GPU scaling", Number(&kind::PERCENT, 0.1, 100.0), "Share of the ideal";
        Draft "draft" "Draft tokens", Count(0.0, 256.0), "Speculative decoding: tokens guessed in each step";
        DraftModel "draftmodel" "Draft model", Kind::Model, "Guesses the draft tokens, instead of a built-in head";
        Accept "accept" "Acceptance", Number(&kind::PERCENT, 0.0, 100.0), "The share of draft tokens that turn out right";
        TuneDecode "tunedecode" "Decode adjusted to", Number(&kind::PERCENT, 0.01, 1e5), "Share of the estimate";
        TunePrefill "tuneprefill" "Prefill adjusted to", Number(&kind::PERCENT, 0.01, 1e5), "Share of the estimate";
        Price "price" "Machine price", Number(&kind::DOLLARS, 0.01, 1e10), "For all of it";
        Watts "watts" "Power", Number(&kind::WATTS, 0.1, 1e8), "Drawn while it works";
        Label "label" "Name", Kind::Text, "What to call this setup";
        Load "load" "Load time", Number(&kind::SECONDS, 0.0, 1e6), "For a cold start";
        Decode "decode" "Known decode", Number(&kind::SPEED, 1e-4, 1e8), "Used as given";
        Prefill "prefill" "Known prefill", Number(&kind::SPEED, 1e-4, 1e10), "Used as given";
        Latency "latency" "Latency", Number(&kind::SECONDS, 0.0, 1e6), "A fixed wait for each request";
    }
    Work {
        Context "context" "Context", Tokens(0.0, 1e9), "Tokens already in the chat, before this prompt";
        Cached "cached" "Prefix cached", Number(&kind::PERCENT, 0.0, 100.0), "The share of the context that is not read again";
        Shared "shared" "Shared prefix", Number(&kind::PERCENT, 0.0, 100.0), "The share of the context that all chats have in common";
        Prompt "prompt" "Prompt", Tokens(0.0, 1e9), "New tokens to read";
        Reasoning "reasoning" "Reasoning", Tokens(0.0, 1e9), "Hidden thinking tokens, before the reply";
        Output "output" "Reply", Tokens(0.0, 1e9), "Output tokens to write";
        Batch "batch" "Batch", Count(1.0, 1e6), "Chats served at once";
        Arrivals "arrivals" "Arrivals", Choice(kind::ARRIVALS), "All at once, or steadily, so that newcomers interrupt";
        Rate "rate" "Request rate", Number(&kind::RATE, 0.001, 1e6), "Arriving at random. A batch, if given, caps the chats in flight";
        Requests "requests" "Requests", Count(1.0, 1e9), "In a benchmark of steady arrivals, whose first wave comes together";
        Turns "turns" "Turns", Count(1.0, 1e5), "Each adds to the chat";
        Documents "docs" "Documents", Count(1.0, 1e12), "Prompts to get through";
    }
    Question {
        Electricity "kwh" "Electricity", Number(&kind::DOLLARS, 0.0, 1e4), "Your price for a kWh";
        ApiInput "apiin" "API input", Number(&kind::DOLLARS, 0.0, 1e6), "For a million tokens read";
        ApiCached "apicached" "API cached input", Number(&kind::DOLLARS, 0.0, 1e6), "For a million tokens of cached context. If empty, the price of input";
        ApiOutput "apiout" "API output", Number(&kind::DOLLARS, 0.0, 1e6), "For a million tokens written";
        MinDecode "mindecode" "Decode at least", Number(&kind::SPEED, 0.0, 1e8), "For each chat";
        MaxWait "maxttft" "First token within", Number(&kind::SECONDS, 0.001, 1e7), "The longest wait";
        MaxTokenTime "maxtpot" "Time a token within", Number(&kind::MILLISECONDS, 0.01, 1e7), "Between a reply’s tokens (TPOT)";
        Statistic "slo" "Targets hold for", Choice(Statistic::CHOICES), "The 99th percentile, or the mean";
        Headroom "headroom" "Headroom", Choice(kind::ON_OFF), "Keeps room in a plan for the estimate’s error";
        Precision "precision" "Weights", Choice(Precision::CHOICES), "The fewest bits that a plan may use";
        Only "only" "GPU", Kind::Devices, "Holds a plan to these";
        Hosts "hosts" "Rent from", Choice(Hosts::CHOICES), "Whose prices a plan uses";
        Rents "rents" "Your rents", Kind::Prices, "For one GPU and one hour";
        MaxMemory "maxvram" "Memory at most", Number(&kind::MEMORY, 0.01, 1e7), "All cards together";
        MinContext "minctx" "Context at least", Tokens(1.0, 1e9), "Room for a chat this long";
        Budget "budget" "Budget", Number(&kind::DOLLARS, 1.0, 1e10), "The most that a search may spend";
        Pc "pc" "PC around the card", Number(&kind::DOLLARS, 0.0, 1e10), "Added to the price of cards, once for each machine";
        Prices "prices" "Your prices", Kind::Prices, "Each instead of the listed one";
        Like "like" "Name has", Kind::Text, "Words that a model’s name must have";
        Vendor "vendor" "Vendor", Choice(kind::VENDORS), "Who makes the device";
        Sort "sort" "Sort by", Choice(kind::SORTS), "The order of the results";
        Bandwidths "bws" "Bandwidths", Kind::Bandwidths, "Up to 12, in GB/s, separated by commas or spaces";
    }
    Page {
        View "view" "View", Choice(kind::VIEWS), "Which part of the site is open";
        Axis "by" "Chart by", Choice(Axis::CHOICES), "What the chart varies";
        Embed "embed" "Show", Choice(kind::EMBEDS), "What the frame holds";
        Theme "theme" "Theme", Choice(kind::THEMES), "Light or dark";
        Editable "edit" "Reader may change", Kind::Keys, "The inputs that an embed offers";
        Title "title" "Title", Kind::Text, "The link’s name, for the browser’s tab, and an embed’s heading";
        Hardware "hardware" "Class of machine", Choice(Hardware::CHOICES), "Which measured runs the Accuracy view shows";
        Runs "runs" "Filter", Kind::Text, "Words that those runs must have, such as “3090” or “gpt-oss metal”";
    }
}

impl Key {
    pub fn field(self) -> &'static Field {
        &FIELDS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.field().name
    }

    pub fn scope(self) -> Scope {
        self.field().scope
    }

    pub fn named(name: &str) -> Option<Self> {
        FIELDS.iter().find(|field| field.name.eq_ignore_ascii_case(name)).map(|field| field.key)
    }

    /// Whether it belongs to the page as a whole, so that setups cannot differ in it.
    pub fn is_shared(self) -> bool {
        matches!(self.scope(), Scope::Question | Scope::Page)
    }

    /// Whether it says how the page is shown, and nothing about what is asked.
    pub fn is_of_the_page(self) -> bool {
        self.scope() == Scope::Page
    }

    /// Whether it says how the page shows a setup. The link's name is of the setup that it names.
    pub fn is_a_way_of_looking(self) -> bool {
        self.is_of_the_page() && self != Self::Title
    }

    /// Whether `other` describes the preset that this key chooses, and goes when it is replaced.
    pub fn governs(self, other: Self) -> bool {
        matches!(self, Self::Model | Self::Device) && other != self && other.scope() == self.scope()
    }
}
