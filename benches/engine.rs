//! How long the engine takes natively. `make bench` runs this, and then the browser's benchmark.

use std::hint::black_box;
use std::time::Instant;

use tokenpace::advise::find;
use tokenpace::advise::job::Conversation;
use tokenpace::answer::serving::Planning;
use tokenpace::catalog::{Catalog, Device};
use tokenpace::estimate::{Estimate, Room};
use tokenpace::scenario::{Problem, Reading};

fn main() -> Result<(), Problem> {
    let setup = |query| Reading::of(query).strictly()?.setup(0);
    let queries = [
        "prompt=100&output=10",
        "prompt=100m&output=100m&context=100m",
        "model=deepseek-v4.1-flash&device=rtx-4090,rtx-3090&cpumoe=30&batch=8&draft=2",
    ];
    for query in queries {
        let setup = setup(query)?;
        report(&format!("An estimate, {query}"), || Estimate::of(black_box(&setup)));
        report("  and the most that fits", || Room::new(black_box(&setup)));
    }
    let agent = setup("turns=1000")?;
    report("A job of 1,000 turns", || Conversation::new(black_box(&agent)));

    let (settings, devices) =
        (Reading::of("model=gpt-oss-120b").scenario.first, &Catalog::bundled().devices);
    for times in [1, 10] {
        let devices: &'static [Device] = vec![devices.clone(); times].concat().leak();
        report(&format!("A search of {} devices", devices.len()), || {
            find::hardware(&settings, devices)
        });
        let models: &'static [_] = vec![Catalog::bundled().models.clone(); times].concat().leak();
        report(&format!("A search of {} models", models.len()), || find::models(&settings, models));
    }
    let operator = Reading::of("view=serve&model=gpt-oss-120b").scenario.first;
    report("A search for a plan", || Planning::of(&operator).finding());
    Ok(())
}

/// Prints the median of nine rounds, each of at least 20 ms.
fn report<T>(name: &str, work: impl Fn() -> T) {
    let round = |_| {
        let (start, mut calls) = (Instant::now(), 0.0);
        while start.elapsed().as_millis() < 20 {
            black_box(work());
            calls += 1.0;
        }
        start.elapsed().as_secs_f64() / calls
    };
    let mut times: Vec<f64> = (0..9).map(round).collect();
    times.sort_by(f64::total_cmp);
    println!("{:>10.1} µs  {name}", times[4] * 1e6);
}
