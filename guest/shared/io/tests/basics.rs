//! The block cache, the budget, names, page lists and options.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use satchel_io::memory::MemorySource;
use satchel_io::names::{Names, check_path, safe_name};
use satchel_io::{BlockCache, Budget, Code, Context, Error, Limits, Options, PageSet};
use satchel_io::{Result, Source};
use std::cell::RefCell;
use std::collections::HashSet;
use std::io;

/// Remembers the length of each read.
struct Watched(MemorySource, RefCell<Vec<usize>>);

impl Source for Watched {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.1.borrow_mut().push(length);
        self.0.read(offset, length)
    }
}

fn zeros(mebibytes: usize) -> Watched {
    Watched(MemorySource::new(vec![0; mebibytes << 20]), RefCell::default())
}

#[test]
fn streaming_reads_each_byte_once_in_few_calls() {
    let source = zeros(16);
    io::copy(&mut BlockCache::new(&source).reader(0), &mut io::sink()).unwrap();
    assert_eq!(source.1.borrow().iter().sum::<usize>(), 16 << 20);
    assert!(source.1.borrow().len() < 24);
}

#[test]
fn jumping_reads_few_bytes() {
    let source = zeros(16);
    let cache = BlockCache::new(&source);
    for mebibyte in (0..16).chain(0..16) {
        cache.read(mebibyte << 20, 100).unwrap();
    }
    assert!(source.1.borrow().iter().sum::<usize>() <= 1 << 20);
}

#[test]
fn the_budget_ends_work_and_expansion() {
    let mut limits = Limits::default();
    limits.set("maxWork", 1000).unwrap();
    limits.set("maxExpandedBytes", 100).unwrap();
    let budget = Budget::unwatched(&limits);
    assert!(budget.expand(101).unwrap_err().message.contains("maxExpandedBytes"));
    budget.spend(1000).unwrap();
    assert!(budget.spend(1).unwrap_err().message.contains("maxWork"));
}

#[test]
fn an_order_to_stop_is_repeated_to_a_caller_who_ignores_it() {
    let budget = Budget::new(&Limits::default(), &|_| Err(Error::cancelled("Stop.")));
    assert_eq!(budget.spend(1 << 30).unwrap_err().code, Code::Cancelled);
    assert_eq!(budget.spend(1).unwrap_err().code, Code::Cancelled);
}

#[test]
fn names_become_harmless_and_stay_recognisable() {
    let cases = [
        ("../../etc/passwd", "passwd"),
        ("C:\\Users\\x\\report.pdf", "report.pdf"),
        ("CON.txt", "_CON.txt"),
        ("a<b>:c?.txt ", "a_b__c_.txt"),
        ("photo\u{202e}gpj.exe", "photo_gpj.exe"),
        ("Cafe\u{301}.txt", "Café.txt"),
        ("..", "file"),
    ];
    for (name, safe) in cases {
        assert_eq!(safe_name(name), safe);
    }
    assert!(safe_name(&format!("{}.pdf", "é".repeat(300))).ends_with("é.pdf"));
}

#[test]
fn page_lists_are_merged_and_bad_ones_refused() {
    let pages: PageSet = "9, 1-3,4,12-".parse().unwrap();
    assert_eq!(pages.to_string(), "1-4,9,12-");
    assert_eq!(pages.within(13).collect::<Vec<_>>(), [1, 2, 3, 4, 9, 12, 13]);
    for bad in ["", "0", "3-1", "a", "1,,2", "-4"] {
        assert_eq!(bad.parse::<PageSet>().unwrap_err().code, Code::InvalidArgument, "{bad}");
    }
}

#[test]
fn a_context_survives_the_wire() {
    let mut options = Options { pages: Some(PageSet::range(2, 5)), ..Options::default() };
    options.limits.set("maxPages", 7).unwrap();
    let context = Context { page: Some(3), deadline: Some(9), ..Context::new("a.pdf", options) };
    assert_eq!(Context::from_properties(&context.to_properties()).unwrap(), context);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_cache_returns_the_sources_bytes(
        reads in prop::collection::vec((0..7_000_000_usize, 0..1_500_000_usize), 1..12),
    ) {
        let bytes = Vec::from_iter(0..251).repeat(26_000);
        let source = MemorySource::new(bytes.clone());
        let cache = BlockCache::new(&source);
        for (offset, length) in reads {
            let expected = &bytes[offset.min(bytes.len())..(offset + length).min(bytes.len())];
            prop_assert!(cache.read(offset as u64, length).unwrap() == expected);
        }
    }

    #[test]
    fn claimed_paths_stay_inside_and_never_collide(
        wanted in prop::collection::vec("[aA2./\\\\ -]{0,6}", 1..40),
    ) {
        let mut names = Names::default();
        let paths: Vec<_> = wanted.iter().map(|path| names.claim_path(path).to_lowercase()).collect();
        prop_assert_eq!(paths.iter().collect::<HashSet<_>>().len(), paths.len());
        for path in &paths {
            prop_assert!(check_path(path).is_ok());
            let as_folder = format!("{path}/");
            prop_assert!(!paths.iter().any(|other| other.starts_with(&as_folder)));
        }
    }
}
