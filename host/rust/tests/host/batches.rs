//! An archive's members, in batches and on several threads.

use crate::support::{component, convert, in_front, zip};
use satchel::stores::{Entry, Folder, MemoryFolder, Sink};
use satchel::{Builder, Code, Options, Result, Satchel, UploadSource};
use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

fn on_threads(count: usize) -> Builder {
    Satchel::builder().threads(count.try_into().unwrap())
}

fn archive(members: impl IntoIterator<Item = (&'static str, String)>) -> Vec<u8> {
    let number = |(number, (kind, text))| (format!("{number}.{kind}"), text);
    let members: Vec<_> = members.into_iter().enumerate().map(number).collect();
    zip(&members.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
}

fn small(count: usize) -> impl Iterator<Item = (&'static str, String)> {
    (0..count).map(|n| {
        if n % 2 == 0 { ("txt", format!("Member {n}.")) } else { ("csv", format!("a,b\n{n},2\n")) }
    })
}

fn large(count: usize) -> impl Iterator<Item = (&'static str, String)> {
    (0..count).map(|n| ("txt", format!("A line of member {n}.\n").repeat(20_000)))
}

fn all_files(folder: &dyn Folder) -> Vec<(String, Vec<u8>)> {
    let files = |Entry { name, is_folder, .. }| match is_folder {
        true => {
            let inner = all_files(&*folder.subfolder(&name).unwrap()).into_iter();
            inner.map(|(path, bytes)| (format!("{name}/{path}"), bytes)).collect()
        }
        false => vec![(name.clone(), folder.open(&name).unwrap().bytes().unwrap())],
    };
    folder.list("").unwrap().into_iter().flat_map(files).collect()
}

#[test]
fn every_file_is_the_same_on_any_threads_as_with_no_batches() {
    let bad = [("pdf", "%PDF-1.7\n1 0 obj".to_owned())];
    let bytes = archive(small(140).chain(large(2)).chain(bad).chain(large(2)).chain(small(5)));
    let unbatched = Satchel::builder().component(&component("satchel")).unwrap();
    let hosts = [unbatched, on_threads(1), on_threads(4)].map(|it| it.build().unwrap());
    let options = [
        Options::new(),
        Options::new().inline_members(true),
        Options::new().limit("maxOutputBytes", 600_000),
    ];
    for options in options {
        let [expected, others @ ..] = hosts.each_ref().map(|satchel| {
            let (source, folder) = (UploadSource::from_bytes(&bytes[..]), MemoryFolder::new());
            let outcome =
                satchel.convert(source, "a.zip", &options, folder.clone()).outcome.unwrap();
            let warnings: Vec<_> = outcome.warnings.into_iter().map(|it| it.message).collect();
            (outcome.artifacts, warnings, all_files(&folder))
        });
        assert!(expected.2.len() > 290 && !expected.1.is_empty());
        assert!(others.iter().all(|other| *other == expected));
    }
}

#[test]
fn a_small_member_costs_a_few_host_calls() {
    let file = UploadSource::from_bytes(archive(small(400)));
    let converted = satchel::convert(file, "a.zip", &Options::new()).unwrap();
    assert_eq!(converted.markdown.matches("\n## ").count(), 400);
    assert!(converted.stats.host_calls < 4 * 400, "{}", converted.stats.host_calls);
}

/// Lets no member's Markdown be begun until another's is, or a minute has passed.
#[derive(Clone)]
struct Meeting {
    inner: Arc<dyn Folder>,
    is_members: bool,
    arrived: Arc<(Mutex<u32>, Condvar)>,
}

impl Folder for Meeting {
    fn open(&self, path: &str) -> Result<UploadSource> {
        self.inner.open(path)
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        if self.is_members && path == "content.md" {
            let (count, changed) = &*self.arrived;
            *count.lock().unwrap() += 1;
            changed.notify_all();
            let patience = Duration::from_secs(60);
            let waited = changed.wait_timeout_while(count.lock().unwrap(), patience, |n| *n < 2);
            assert!(!waited.unwrap().1.timed_out(), "no other member came");
        }
        self.inner.create(path)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.inner.list(path)
    }

    fn remove(&self, path: &str) -> Result<()> {
        self.inner.remove(path)
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(Arc::new(Self { inner: self.inner.subfolder(path)?, is_members: true, ..self.clone() }))
    }
}

#[test]
fn large_members_are_converted_side_by_side() {
    let inner = Arc::new(MemoryFolder::new());
    let folder = Meeting { inner, is_members: false, arrived: Arc::default() };
    let (satchel, file) =
        (on_threads(2).build().unwrap(), UploadSource::from_bytes(archive(large(2))));
    let outcome = satchel.convert(file, "a.zip", &Options::new(), folder.clone()).outcome.unwrap();
    assert_eq!((outcome.warnings.len(), *folder.arrived.0.lock().unwrap()), (0, 2));
}

#[test]
fn members_that_fit_the_memory_only_alone_are_converted() {
    let bytes = archive(vec![("csv", format!("a,b\n{},1\n", "x*".repeat(3_000_000))); 4]);
    let run = |builder: Builder| {
        let (source, folder) = (UploadSource::from_bytes(&bytes[..]), MemoryFolder::new());
        let done =
            builder.build().unwrap().convert(source, "a.zip", &Options::new(), folder.clone());
        assert_eq!(done.outcome.unwrap().warnings.len(), 0);
        (all_files(&folder), done.stats.peak_memory_bytes)
    };
    let (expected, alone) = run(on_threads(1));
    assert!(alone > 32 << 20, "the cap must allow two threads, and {alone} does not");
    assert!(run(on_threads(2).max_memory(alone + (2 << 20))).0 == expected);
}

#[test]
fn a_preprocessor_before_the_built_in_ones_gets_its_members() {
    let list = in_front("text/csv", |job| job.answer(&format!("Mine: {}", job.filename())));
    let satchel = on_threads(2).preprocessors(list).build().unwrap();
    let (_, markdown) = convert(&satchel, "a.zip", archive(small(20)), Options::new()).unwrap();
    assert_eq!((markdown.matches("Mine: ").count(), markdown.matches("Member ").count()), (10, 10));
}

#[test]
fn a_listener_cancels_in_the_middle_of_a_batch() {
    let options = Options::new().on_progress(|progress| match (&*progress.stage, progress.done) {
        ("artifacts", 5) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let converted = convert(&on_threads(2).build().unwrap(), "a.zip", archive(small(20)), options);
    assert_eq!(converted.unwrap_err().code, Code::Cancelled);
}
