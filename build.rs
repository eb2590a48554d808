//! Checks the JSON in `data/` and packs it. The browser then needs no JSON parser to start, which
//! would weigh more than the data does.

#![allow(dead_code, unused_imports, reason = "only the types of these modules are needed here")]

#[path = "src/catalog/mod.rs"]
mod catalog;
#[expect(clippy::struct_field_names, reason = "the library exports these names")]
#[path = "src/estimate/constants.rs"]
mod constants;
#[path = "src/names/lexicon.rs"]
mod lexicon;
#[path = "src/estimate/memory/overheads.rs"]
mod overheads;
#[path = "src/evidence/records.rs"]
mod records;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use catalog::pack::{Pack, Writer};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn main() -> Result<(), Box<dyn Error>> {
    let mut catalog = catalog::Catalog {
        models: read("models")?,
        devices: read("devices")?,
        quants: read("quants")?,
        workloads: read("workloads")?,
    };
    catalog.add_files(read("sizes")?).map_err(|error| format!("data/sizes.json: {error}"))?;
    // A second source is a record of the checking, which the page does not link to.
    catalog.devices.iter_mut().for_each(|device| device.source.urls.truncate(1));
    let [figures, names, sources] = catalog::stages::pack(&catalog);
    let mut lexicon = Writer::default();
    read::<lexicon::Lexicon>("names")?.pack(&mut lexicon);
    for (name, packed) in
        [("figures", figures), ("names", names), ("sources", sources), ("lexicon", lexicon)]
    {
        write(&format!("{name}.words"), packed.words.as_bytes())?;
        write(&format!("{name}.numbers"), &packed.numbers)?;
    }
    let mut runs: Vec<records::Measurement> = read("measurements")?;
    let serving: Vec<records::Measurement> = read("serving")?;
    runs.extend(serving.into_iter().map(|run| records::Measurement { is_serving: true, ..run }));
    let mut values = Vec::new();
    for run in &mut runs {
        values.push(std::mem::take(&mut run.value));
        // Only the tests need the sizes of the files, and they read the JSON.
        run.file_gb = None;
    }
    let (credits, accuracy) = (read("sources")?, read("accuracy")?);
    pack("evidence", &records::Packed { runs, values, credits, accuracy })?;
    for name in ["prices", "rents"] {
        let mut quotes: Vec<catalog::Quote> = read(name)?;
        quotes.sort_by(|a, b| a.device.cmp(&b.device));
        pack(name, &quotes)?;
    }
    pack("overheads", &read::<overheads::Overheads>("overheads")?)?;
    pack("constants", &read::<constants::Constants>("constants")?)
}

fn read<T: DeserializeOwned>(name: &str) -> Result<T, Box<dyn Error>> {
    let path = format!("data/{name}.json");
    println!("cargo::rerun-if-changed={path}");
    Ok(serde_json::from_str(&fs::read_to_string(&path)?)
        .map_err(|error| format!("{path}: {error}"))?)
}

fn pack(name: &str, data: &impl Serialize) -> Result<(), Box<dyn Error>> {
    write(name, &postcard::to_stdvec(data)?)
}

fn write(name: &str, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), bytes)?)
}
