//! The built components, alone and composed.

use crate::support::{component, convert, sample};
use satchel::{Options, Satchel, load_preprocessors};

const SUBTITLES: &str = "1\n00:00:01,000 --> 00:00:02,000\nHello\n";

fn composed(name: &str) -> Satchel {
    Satchel::builder().component(&component(name)).unwrap().preprocessors([]).build().unwrap()
}

fn assert_reads_the_sample(satchel: &Satchel) {
    let pdf = std::fs::read(sample()).unwrap();
    let (_, markdown) = convert(satchel, "report.pdf", pdf, Options::new()).unwrap();
    assert!(markdown.contains("| Second | 468 | 44,900 | 6.1 h |"), "{markdown}");
}

fn assert_reads_subtitles(satchel: &Satchel) {
    let (_, markdown) = convert(satchel, "film.srt", SUBTITLES, Options::new()).unwrap();
    assert_eq!(markdown, "- **00:00:01** Hello\n");
}

#[test]
fn the_two_components_work_as_one() {
    assert_reads_the_sample(&composed("satchel"));
}

#[test]
fn a_composed_preprocessor_comes_before_the_built_in_ones() {
    let satchel = composed("satchel-subtitles");
    assert_reads_subtitles(&satchel);
    assert_reads_the_sample(&satchel);
}

#[test]
fn a_preprocessor_composed_with_the_converter_alone_loads_as_a_list() {
    let list = load_preprocessors(&component("converter-subtitles")).unwrap();
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    assert_reads_subtitles(&satchel);
    assert_reads_the_sample(&satchel);
}

#[test]
fn a_component_that_wants_more_than_a_preprocessor_gets_is_refused() {
    for wasm in [component("subtitles"), b"not wasm".to_vec()] {
        let error = load_preprocessors(&wasm).err().unwrap();
        assert!(error.message.starts_with("The component cannot be loaded"), "{error}");
    }
}
