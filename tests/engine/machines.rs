//! How devices make up a machine, and which keys overrule which.

use tokenpace::catalog::{Backend, LinkKind};
use tokenpace::scenario::{Key, Reading};
use tokenpace::setup::Machine;

use crate::{figures, scenario, setup};

fn machine(query: &str) -> Machine {
    setup(query).machine.unwrap()
}

#[test]
fn a_device_listed_twice_is_two_of_it() {
    for split in ["layer", "tensor"] {
        let on = |keys| figures(&format!("model=llama-3.3-70b&prompt=8k&split={split}&{keys}"));
        assert_eq!(on("device=rtx-3090,rtx-3090"), on("device=rtx-3090&gpus=2"));
    }
    let three = machine("device=rtx-3090,p40,rtx-3090&gpus=6");
    assert_eq!(three.title(), "4 × RTX 3090 + 2 × Tesla P40");
}

#[test]
fn a_card_and_a_mac_are_two_machines_in_either_order() {
    let both = machine("device=rtx-3090,m4-max-40c");
    assert_eq!(both, machine("device=m4-max-40c,rtx-3090"));
    assert_eq!((both.nodes, both.link.kind), (2.0, LinkKind::Network));
}

#[test]
fn machines_have_a_gpu_each_unless_told_otherwise() {
    assert_eq!(machine("device=dgx-spark&nodes=2"), machine("device=dgx-spark&gpus=2"));
    assert_eq!(machine("device=h200&nodes=3").count(), 3.0);
    assert!(Reading::of("device=h200&nodes=3&gpus=2").strictly().is_err());
}

#[test]
fn only_so_many_devices_can_be_put_together() {
    let cases = [
        ("rtx-4090-laptop", 1.0),
        ("iphone-15-pro", 1.0),
        ("ddr5-5600-2ch", 1.0),
        ("rtx-4090&backend=cpu", 1.0),
        ("dgx-spark", 4.0),
        ("rtx-4090", 8.0),
        ("h200&nodes=2", 16.0),
    ];
    for (device, most) in cases {
        assert_eq!(machine(&format!("device={device}")).most_gpus(), most, "{device}");
    }
}

#[test]
fn a_mac_with_no_layer_on_its_gpu_is_its_cpu() {
    assert_eq!(machine("device=m2-max-30c&ngl=0"), machine("device=m2-max-30c&backend=cpu"));
    assert_eq!(machine("device=m2-max-30c&ngl=0").main_card().backend, Backend::Cpu);
    assert_eq!(machine("device=rtx-3090&ngl=0").main_card().backend, Backend::Cuda);
}

#[test]
fn a_key_that_has_no_effect_is_named() {
    let cases: [(&str, &[Key]); 10] = [
        ("device=rtx-3090&backend=cpu&bw=200&rambw=100", &[Key::Bandwidth]),
        ("kv=100000&kvheads=4&layers=20", &[Key::KvHeads]),
        ("size=10&bits=3", &[Key::Bits]),
        ("device=m4-10c&ram=64", &[Key::Ram]),
        ("device=rtx-3090,rx-7900-xtx&backend=cuda", &[Key::Backend]),
        ("gpus=2&split=tensor&runtime=ollama", &[Key::Split]),
        ("runtime=simple&ctx=8k", &[Key::Ctx]),
        ("model=llama-3.1-8b&cpumoe=4&accept=50", &[Key::Accept, Key::CpuMoe]),
        ("device=rtx-3090&bw=200&ram=32&kvheads=4&bits=3", &[]),
        ("gpus=2&split=tensor&scaling=70&draft=2&accept=50", &[]),
    ];
    for (query, keys) in cases {
        let overruled = setup(query).overruled(&scenario(query).first);
        assert_eq!(overruled.iter().map(|(key, _)| *key).collect::<Vec<_>>(), keys, "{query}");
    }
}

#[test]
fn a_layout_that_a_list_of_devices_cannot_take_is_refused_by_name() {
    for devices in ["rtx-3090", "rtx-3090,rtx-3090", "rtx-3090,rtx-4090", "l4,l40s,h200"] {
        for (key, parts) in [("pp", 2), ("pp", 3), ("pp", 4), ("dp", 3), ("dp", 4)] {
            let query = format!("runtime=vllm&device={devices}&{key}={parts}&replicas=2");
            let reading = tokenpace::scenario::Reading::of(&query);
            let blamed: Vec<&str> = reading.problems.iter().map(|it| it.name.as_str()).collect();
            let listed = devices.split(',').count();
            let divides = listed == 1 || listed % parts == 0;
            assert_eq!(blamed, if divides { vec![] } else { vec![key] }, "{query}");
        }
    }
}
