//! Every fuzz target in one program, so that the guest is linked once. `SATCHEL_FUZZ` names the
//! target, and `fuzz/run` sets it.

#![no_main]

mod container;
mod files;
mod heap;
mod messages;
mod mutate;
mod pdf;
mod uploads;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mutate::Random;
use std::{env, fs, path::Path, sync::LazyLock};

static NAME: LazyLock<String> =
    LazyLock::new(|| env::var("SATCHEL_FUZZ").expect("SATCHEL_FUZZ should name a target"));
static TARGET: LazyLock<Target> = LazyLock::new(|| Target::named(&NAME));

struct Target {
    /// Panics on a finding.
    read: fn(&[u8]),
    /// Changes one part of a file and keeps the rest sound. Without an answer, any byte changes.
    mutate: fn(&[u8], &mut Random) -> Option<Vec<u8>>,
    /// Inputs to start from, where no test converts any.
    seeds: fn() -> Vec<String>,
}

impl Target {
    fn named(name: &str) -> Self {
        let file = |read, mutate| Self { read, mutate, seeds: Vec::new };
        let text = |read, seeds| Self { read, mutate: |_, _| None, seeds };
        match name {
            "pdf-objects" => file(files::convert_and_cut_pdf, pdf::mutate_dictionary),
            "pdf-content" => file(files::convert_pdf, pdf::mutate_content),
            "pdf-fonts" => file(files::convert_pdf, pdf::mutate_font),
            "image" => file(files::convert_image, |_, _| None),
            "text" => file(files::convert_text, |_, _| None),
            "sniff" => file(files::sniff, container::mutate_part),
            "multipart" => text(uploads::post_form, uploads::forms),
            "journal" => text(uploads::replay_log, uploads::logs),
            "meta" => text(uploads::take_in_meta, uploads::metas),
            "data-url" => text(messages::land_url, messages::urls),
            "history" => text(messages::read_history, messages::histories),
            _ => file(|bytes| files::convert_as(&NAME, bytes), container::mutate_part),
        }
    }
}

fn write_seeds() {
    let Some(folder) = env::var_os("SATCHEL_SEEDS") else { return };
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(Path::new(&folder).join(index.to_string()), seed).unwrap();
    }
}

fuzz_target!(init: write_seeds(), |bytes: &[u8]| heap::bounded(|| (TARGET.read)(bytes)));

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let (input, random) = (&buffer[..size], &mut Random::new(seed));
    // Some changes go to the bytes around the parts, which have a parser too.
    let sound = if random.below(8) == 0 { None } else { (TARGET.mutate)(input, random) };
    let output = sound.unwrap_or_else(|| mutate::bytes(input, random));
    let size = output.len().min(max_size);
    buffer[..size].copy_from_slice(&output[..size]);
    size
});
