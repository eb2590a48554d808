//! Machines by any name: what drivers and browsers print, products, instances, and "2x 3090".

mod index;
mod product;
mod said;

use super::{MAX_NAME_BYTES, Miss, cheapest};
use crate::catalog::{self, Catalog, Class, Device, fold};
use crate::print::count;
use said::Said;

/// Devices whose bandwidths agree to within this share are bins of one chip.
const SAME_SPEED: f64 = 0.01;
/// A driver shows a little less memory than is sold, and a maker may round it up.
const SAME_MEMORY: f64 = 0.07;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedMachine {
    /// One, or each card of a mixed machine.
    pub devices: Vec<&'static Device>,
    pub vram: Option<f64>,
    /// How many there are of the one device, if more than one.
    pub gpus: Option<f64>,
    /// How many of those one machine has, where the name is that of a server or an instance.
    pub gpus_a_machine: Option<f64>,
    /// What was assumed, as the rest of a sentence that starts with the name.
    pub remark: Option<String>,
}

type Found = Result<NamedMachine, Miss<Device>>;

/// The devices that `text` means, with the memory and the count that it brings.
pub fn machine(text: &str) -> Found {
    let all = &Catalog::named().devices;
    // Some names have a comma of their own.
    if let Some(found) = exactly(text) {
        return Ok(found);
    }
    let each: Option<Vec<_>> = text.split(',').map(exactly).collect();
    if let Some(each) = each {
        return Ok(mixed(each));
    }
    if text.len() > MAX_NAME_BYTES {
        return Err(Miss::NONE);
    }
    let text = said::unwrapped(text);
    let names = said::listed(&text);
    let mut each: Vec<Found> = names.iter().map(|name| one(name)).collect();
    let is_card = |found: &Found| found.as_ref().is_ok_and(|it| it.devices[0].class.is_card());
    // The processor beside a card is not what the model runs on.
    if each.iter().any(is_card) {
        each.retain(|found| !found.as_ref().is_ok_and(|it| it.devices[0].class == Class::Cpu));
    }
    if each.len() == 1 || each.iter().all(is_card) {
        let each: Result<_, _> = each.into_iter().collect();
        return each.map(mixed).map_err(|miss| miss.or_slip(all, &text));
    }
    // The commas may part a name from its memory, and not one card from another.
    one(&text).map_err(|miss| {
        each.into_iter()
            .find_map(Result::err)
            .filter(|part| *part != Miss::NONE)
            .unwrap_or(miss)
            .or_slip(all, &text)
    })
}

/// What half a name says besides its words, for the devices that it may become.
#[derive(Default)]
pub(crate) struct Counts {
    pub words: String,
    pub gpus: Option<f64>,
    pub memory_gb: Option<f64>,
}

pub(crate) fn counts_in(text: &str) -> Counts {
    if text.len() > MAX_NAME_BYTES {
        return Counts::default();
    }
    let said = Said::new(&said::unwrapped(text));
    let memory_gb = said.memory_gb.or(said.last_number());
    Counts { gpus: said.count.filter(|count| *count > 1.0), memory_gb, words: said.name }
}

/// An id, a name or an alias. Some aliases stand for the commonest of several devices.
fn exactly(text: &str) -> Option<NamedMachine> {
    let (all, text) = (&Catalog::named().devices, text.trim());
    let device = catalog::find(all, text)?;
    let is_its_name = |name: &String| fold(name) == fold(text);
    let is_shared = || {
        cheapest(index::matches(&Said::new(&text.to_ascii_lowercase()))).len() > 1
            || all.iter().any(|other| other != device && other.keywords.iter().any(is_its_name))
    };
    let is_guess = device.aliases.iter().any(is_its_name) && is_shared();
    Some(NamedMachine {
        devices: vec![device],
        vram: None,
        gpus: None,
        gpus_a_machine: None,
        remark: is_guess.then(|| taken_for(device)),
    })
}

fn mixed(mut each: Vec<NamedMachine>) -> NamedMachine {
    if each.len() == 1 {
        return each.remove(0);
    }
    let copies = |it: &NamedMachine| it.devices.repeat(it.gpus.map_or(1, |gpus| gpus as usize));
    let devices: Vec<&Device> = each.iter().flat_map(copies).collect();
    let is_resized =
        |it: &NamedMachine| it.vram.is_some_and(|gb| gb != it.devices[0].largest_memory_gb());
    let remark = each.iter().any(|it| it.remark.is_some() || is_resized(it)).then(|| {
        let title =
            |it: &&Device| format!("{} with {} GB", it.short_name(), count(it.largest_memory_gb()));
        format!(
            "is taken to be {}",
            crate::print::list(&devices.iter().map(title).collect::<Vec<_>>())
        )
    });
    NamedMachine { devices, vram: None, gpus: None, gpus_a_machine: None, remark }
}

fn one(text: &str) -> Found {
    let mut said = Said::new(text);
    if said.count == Some(0.0) {
        return Err(Miss::NONE);
    }
    // "Two 3090s" is a plural, where there is no such SUPER.
    if said.count.is_some() && said.name.ends_with("0s") && index::matches(&said).is_empty() {
        said.name.pop();
    }
    let (mut assumes, mut gpus_a_machine) = (None, None);
    let candidates = match product::contents(&said.name) {
        Some(product::Contents { product, devices, gpus: Some(gpus) }) if !devices.is_empty() => {
            said.memory_gb = said.memory_gb.or(product.vram);
            if devices.len() > 1 && said.memory_gb.is_none() {
                return Err(Miss::among(devices));
            }
            said.count = Some(said.count.unwrap_or(1.0) * gpus);
            gpus_a_machine = (gpus > 1.0).then_some(gpus);
            assumes = product.assumes.as_ref();
            devices.into_iter().map(|device| (0, device)).collect()
        }
        Some(contents) => return Err(Miss::among(contents.devices)),
        None => index::matches(&said),
    };
    if candidates.is_empty() {
        return by_keyword(&said)
            .ok_or_else(|| Miss::Unknown { neighbour: index::neighbour(&said) })?;
    }
    if said.is_system_ram && candidates.iter().all(|(_, device)| device.class.is_card()) {
        said.memory_gb = None;
    }
    let (devices, vram) = with_memory(candidates, &said);
    let device = usual(&devices, &said).ok_or_else(|| Miss::among(devices.iter().copied()))?;
    let gpus = said.count.filter(|count| *count > 1.0);
    // Workshops double a card's memory. Any more than that is some other memory's size.
    let is_too_large = |gb: f64| device.class.is_card() && gb > 2.0 * device.largest_memory_gb();
    let stands_alone = matches!(device.class, Class::Cpu | Class::Phone);
    if (gpus.is_some() && stands_alone) || vram.is_some_and(is_too_large) {
        return Err(Miss::Unknown { neighbour: Some(device) });
    }
    let remark = match (assumes, vram) {
        (Some(assumption), _) => Some(format!("{}, {assumption}", taken_for(device))),
        (_, Some(gb)) if device.class.is_card() && !device.memory_gb.contains(&gb) => {
            Some(format!("{}, but with {} GB", taken_for(device), count(gb)))
        }
        _ => (devices.len() > 1).then(|| taken_for(device)),
    };
    Ok(NamedMachine { devices: vec![device], vram, gpus, gpus_a_machine, remark })
}

/// "Mac Studio 512 GB" names no chip, but few of them have that memory.
fn by_keyword(said: &Said) -> Option<Found> {
    let product = fold(&super::pattern!(r" \d+$").replace(&said.name, ""));
    let is_kind = |device: &&Device| {
        device.keywords.iter().chain(&device.aliases).any(|name| fold(name) == product)
    };
    let kind: Vec<_> = Catalog::named().devices.iter().filter(is_kind).map(|it| (0, it)).collect();
    let (devices, vram) = with_memory(kind, said);
    let gpus = said.count.filter(|count| *count > 1.0);
    Some(match devices[..] {
        [] => return None,
        [device] if device.class.is_card() => return None,
        [device] => Ok(NamedMachine {
            devices,
            vram,
            gpus,
            gpus_a_machine: None,
            remark: Some(taken_for(device)),
        }),
        _ => Err(Miss::among(devices)),
    })
}

/// Those that are sold with the name's memory, if any are, and that memory.
fn with_memory(
    candidates: Vec<(usize, &'static Device)>,
    said: &Said,
) -> (Vec<&'static Device>, Option<f64>) {
    // A bare number after the chip is its memory, as in "M3 Ultra 512", but a MacBook has inches.
    let is_inches = |number: f64| said.name.contains("macbook") && number <= 16.0;
    let is_in_name =
        |number: f64| candidates.iter().any(|(_, it)| it.id.contains(&number.to_string()));
    let bare = said.last_number().filter(|number| !is_inches(*number) && !is_in_name(*number));
    // "2x 3090 48GB" gives the memory of both.
    let each = said.memory_gb.zip(said.count).map(|(total, count)| total / count);
    for gb in [said.memory_gb.or(bare), each].into_iter().flatten() {
        let size_of = |device: &Device| {
            device.memory_gb.iter().copied().find(|sold| (gb / sold - 1.0).abs() < SAME_MEMORY)
        };
        let sold = cheapest(candidates.iter().copied().filter(|(_, it)| size_of(it).is_some()));
        if let Some(first) = sold.first() {
            let vram = size_of(first);
            return (sold, vram);
        }
    }
    (cheapest(candidates), said.memory_gb)
}

/// The one to take, where the choice changes little or the name usually means it.
fn usual(devices: &[&'static Device], said: &Said) -> Option<&'static Device> {
    let words = index::words(&said.name);
    let is_called_so = |alias: &String| {
        index::words(&alias.to_ascii_lowercase()).iter().any(|word| words.contains(word))
    };
    // "A100" has a usual meaning, but "A100 40GB" has two.
    let is_told_by_memory =
        said.memory_gb.is_some_and(|gb| devices.iter().any(|it| it.memory_gb.contains(&gb)));
    let is_commonest = |device: &&&Device| {
        (device.class.is_card() && !is_told_by_memory && device.aliases.iter().any(is_called_so))
            || (device.vendor == "Generic" && device.id.ends_with("-2ch"))
    };
    if let Some(commonest) = devices.iter().find(is_commonest) {
        return Some(commonest);
    }
    let fastest = devices
        .iter()
        .max_by(|a, b| a.tflops.fp16.unwrap_or(0.0).total_cmp(&b.tflops.fp16.unwrap_or(0.0)))?;
    let is_a_bin = |it: &&Device| {
        (it.bandwidth_gbs / fastest.bandwidth_gbs - 1.0).abs() < SAME_SPEED
            && (it.class, it.link) == (fastest.class, fastest.link)
    };
    let is_one_size = |it: &&Device| {
        said.memory_gb.is_some()
            || it.memory_gb.last() == fastest.memory_gb.last()
            || it.vendor == "Apple"
    };
    devices.iter().all(|it| is_a_bin(it) && is_one_size(it)).then_some(fastest)
}

fn taken_for(device: &Device) -> String {
    format!("is taken to be {}", device.short_name())
}
