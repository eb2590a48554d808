//! What a plan may be made of: the GPUs, the quants that each runs well, and the layouts.

use super::Brief;
use crate::advise::prices::Product;
use crate::catalog::{
    Backend, Catalog, Class, Device, Engine, Kernel, LinkKind, Quant, Quote, by_id,
};
use crate::scenario::{Changes, Choice, Key, Precision, Value, Vendor};
use crate::setup::{Model, Setup};

/// Today's servers leave these behind, or run no BF16 on them.
const OUTDATED: [&str; 5] = ["maxwell", "pascal", "volta", "turing", "cdna1"];
/// The one chip with unified memory that is sold to be clustered under a server.
const SPARK: &str = "dgx-spark";
/// Each of these is a machine of its own.
const ONE_A_MACHINE: [&str; 3] = ["gh200-96gb", "gh200-144gb", "dgx-station-gb300"];
const GPUS_A_MACHINE: f64 = 8.0;

/// One device in one of its sizes, and what it costs for an hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gpu {
    pub device: &'static Device,
    pub memory_gb: f64,
    pub usd: Option<f64>,
    /// Where the price is from, unless it is the user's.
    pub quote: Option<&'static Quote>,
}

/// One replica.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub gpus: f64,
    stages: f64,
    experts: Experts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Experts {
    /// Split like the rest of a layer, if there are any.
    Sliced,
    Whole,
    /// Whole, and each GPU attends to its own chats.
    WholeWithGroups,
}

/// Whether a server is commonly run on it.
pub(crate) fn is_for_servers(device: &Device) -> bool {
    let is_of_a_kind = matches!(device.class, Class::Hbm | Class::Workstation | Class::Desktop);
    (is_of_a_kind || device.id == SPARK)
        && matches!(Backend::usual_for(device), Backend::Cuda | Backend::Rocm)
        && !OUTDATED.contains(&device.architecture.as_str())
}

impl Gpu {
    /// Those that are named or else all that suit. A gaming card needs a rent to be among them.
    pub fn all(brief: &Brief) -> Vec<Self> {
        let settings = &brief.settings;
        let vendor = settings.chosen::<Vendor>();
        let is_wanted = |gpu: &Self| match settings.get(Key::Only) {
            Some(Value::Devices(named)) => named.contains(&gpu.device),
            _ => {
                is_for_servers(gpu.device)
                    && (gpu.device.class != Class::Desktop || gpu.usd.is_some())
                    && vendor.is_none_or(|it| gpu.device.vendor.eq_ignore_ascii_case(it.id()))
            }
        };
        let devices = Catalog::figures().devices.iter();
        let supported = devices.filter(|device| brief.runtime.supports(Backend::usual_for(device)));
        supported.map(|device| Self::of(device, brief)).filter(is_wanted).collect()
    }

    /// In the largest size that has a price, or in its largest.
    fn of(device: &'static Device, brief: &Brief) -> Self {
        let priced = device.memory_gb.iter().rev().find_map(|&memory_gb| {
            let product = Product::new(device, memory_gb).rented(&brief.settings);
            let (usd, quote) = product.price(&brief.settings)?;
            Some(Self { device, memory_gb, usd: Some(usd), quote })
        });
        priced.unwrap_or(Self {
            device,
            memory_gb: device.largest_memory_gb(),
            usd: None,
            quote: None,
        })
    }

    pub(super) fn changes(self) -> Changes {
        Changes::of(Key::Device, self.device).and(Key::Vram, self.memory_gb)
    }

    /// The published quant, and the smaller ones that the brief allows. The smallest first.
    pub(super) fn quants(
        self,
        published: &'static Quant,
        precision: Precision,
    ) -> Vec<&'static Quant> {
        let relative =
            self.device.compute_like.as_ref().map(|id| by_id(&Catalog::figures().devices, id));
        let lacks = |kernel| relative.unwrap_or(self.device).tflops.lacks(kernel);
        let eight = if lacks(Kernel::Fp8) { "int8" } else { "fp8" };
        let four = if lacks(Kernel::Fp4) { "awq" } else { "nvfp4" };
        let ids: &[&str] = match precision {
            Precision::Four => &[four, eight],
            Precision::Eight => &[eight],
            Precision::Published => &[],
        };
        let quants = ids.iter().map(|id| by_id(&Catalog::figures().quants, id));
        let smaller = quants.filter(|quant| quant.typical_bits * 1.5 < published.typical_bits);
        smaller.chain([published]).collect()
    }

    /// The smallest first.
    pub(super) fn layouts(self, model: &Model) -> Vec<Layout> {
        let device = self.device;
        let has_fabric = device.link.is_some_and(|link| link.kind == LinkKind::Fabric);
        let sizes: &[f64] = match device.class {
            _ if self.gpus_a_machine() == 1.0 => &[1.0, 2.0, 4.0],
            Class::Hbm if has_fabric => &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0],
            Class::Hbm | Class::Workstation | Class::Desktop => &[1.0, 2.0, 4.0, 8.0],
            _ => &[1.0],
        };
        let mut layouts = Vec::new();
        for &gpus in sizes {
            let plain = Layout { gpus, stages: 1.0, experts: Experts::Sliced };
            layouts.push(plain);
            // Stages keep the all-reduces off the network, and off PCIe past two cards.
            let together =
                if has_fabric { self.gpus_a_machine() } else { self.gpus_a_machine().min(2.0) };
            let mut ways = gpus.min(together);
            while !model.divides_among(ways) {
                ways /= 2.0;
            }
            if ways < gpus {
                layouts.push(Layout { stages: gpus / ways, ..plain });
            }
            if gpus > 1.0 && model.shape.experts.is_some() {
                layouts.push(Layout { experts: Experts::Whole, ..plain });
                layouts.push(Layout { experts: Experts::WholeWithGroups, ..plain });
            }
        }
        layouts
    }

    fn gpus_a_machine(self) -> f64 {
        let is_alone = self.device.id == SPARK || ONE_A_MACHINE.contains(&self.device.id.as_str());
        if is_alone { 1.0 } else { GPUS_A_MACHINE }
    }
}

impl Layout {
    /// Only the keys that differ from their defaults, for a short link.
    pub(super) fn changes(self, gpu: Gpu, replicas: f64) -> Changes {
        let machines = (self.gpus / gpu.gpus_a_machine()).ceil();
        let groups = if self.experts == Experts::WholeWithGroups { self.gpus } else { 1.0 };
        let counts = [
            (Key::Gpus, self.gpus * replicas),
            (Key::Nodes, if machines > 1.0 { machines * replicas } else { 1.0 }),
            (Key::Replicas, replicas),
            (Key::Stages, self.stages),
            (Key::Groups, groups),
        ];
        let several = counts.into_iter().filter(|(_, count)| *count > 1.0);
        let changes = several.fold(Changes::default(), |all, (key, count)| all.and(key, count));
        if self.experts == Experts::Sliced { changes } else { changes.and(Key::WholeExperts, "1") }
    }
}

/// The model as its maker published it or, where a server cannot load that, in 16 bits.
pub(super) fn published(brief: &Brief) -> Option<Model> {
    let is_of_a_file = |key| matches!(key, Key::Quant | Key::Bits | Key::Size);
    let own = brief.settings.only(|key| key.scope() == Key::Model.scope() && !is_of_a_file(key));
    let own = own.with(Key::Runtime, brief.runtime.id());
    let model = Setup::new(&own).ok()?.model?;
    if model.quant.suits(Engine::Server) {
        return Some(model);
    }
    let whole = Value::Quant(by_id(&Catalog::figures().quants, "bf16"));
    Setup::new(&own.with(Key::Quant, whole)).ok()?.model
}
