//! Members that are converted in batches, ahead of their turn.

use crate::fixtures::{self, add, archive, drain, files, session, upload};
use crate::slices::{assert_no_fault_changes, result};
use satchel_draft::Draft;
use satchel_io::pack::{PACK, unpack};
use satchel_io::{Budget, Code, Error, SMALL_FILE_BYTES, Source, memory::MemorySource};
use satchel_uploads::Status;
use satchel_uploads::testing::{MemoryHost, answer};

fn archive_of(members: &[Vec<u8>]) -> Vec<u8> {
    let names: Vec<_> = (0..members.len()).map(|number| format!("{number}.txt")).collect();
    archive(&names.iter().zip(members).map(|(name, it)| (&**name, &**it)).collect::<Vec<_>>())
}

/// Members that fail, hold pictures and scans, and hold enough members for a pack of their own.
fn mixed(rounds: usize) -> Vec<Vec<u8>> {
    let inner = archive_of(&vec![b"Inner".repeat(20); 6]);
    let round = [&b"Plain"[..], b"PICTURE", &inner, b"TRAP", b"SCAN 2", b"Last"];
    round.repeat(rounds).into_iter().map(Vec::from).collect()
}

fn host_with(width: usize, limit: (&str, u64)) -> MemoryHost {
    let host = fixtures::host();
    host.width.set(width);
    host.set(&format!("limits.{}", limit.0), limit.1);
    host.preprocess("ocr", &["image/*"], &[], |_, _, _, to| answer(to, "Read"));
    host
}

fn queue(host: &MemoryHost, bytes: &[u8]) -> String {
    add(host, "a.txt", bytes, &[("inlineMembers", "true")]).unwrap().upload_id
}

#[test]
fn the_result_is_that_of_one_member_at_a_time_under_any_limit() {
    let large = b"A line of a large member.\n".repeat(SMALL_FILE_BYTES / 20);
    let bytes = archive_of(&[mixed(3), vec![large; 2], mixed(2)].concat());
    let limits: [(_, &[u64]); 7] = [
        ("maxMembers", &[5000, 62, 50, 38, 33, 10]),
        ("maxImages", &[0, 1, 2, 4]),
        ("maxOutputBytes", &[1000, 1500, 3000, 200_000, 345_000]),
        ("maxExpandedBytes", &[348_000, 349_000, 350_000, 400_000]),
        ("maxWork", &[87_000, 87_300, 87_600, 88_000, 200_000]),
        ("maxNesting", &[0, 1]),
        ("sliceMs", &[0, 70, 400, 900]),
    ];
    let (mut batched, mut results) = (0, Vec::new());
    for limit in limits.iter().flat_map(|(name, values)| values.iter().map(|it| (*name, *it))) {
        let [plain, others @ ..] = [0, 1, 2, 16].map(|width| {
            let host = host_with(width, limit);
            let id = queue(&host, &bytes);
            drain(&host);
            batched += host.batched.get();
            result(&host, &id)
        });
        assert!(others.iter().all(|other| *other == plain), "{limit:?}");
        if !results.contains(&plain) {
            results.push(plain);
        }
    }
    assert!(batched > 1000 && results.len() > 15, "{batched} jobs, {} results", results.len());
}

#[test]
fn a_fault_at_any_call_of_a_pack_or_a_batch_changes_nothing() {
    let (bytes, limit) = (archive_of(&mixed(1)), ("sliceMs", 600));
    let whole = assert_no_fault_changes(|| {
        let host = host_with(2, limit);
        let id = queue(&host, &bytes);
        (host, id)
    });
    assert!(whole.batched.get() >= 12);
}

#[test]
fn a_preprocessor_before_the_converter_gets_its_members_even_under_its_name() {
    for name in ["own", "builtins"] {
        let host = MemoryHost::default();
        host.preprocess(name, &["text/csv"], &["member"], |_, _, _, to| answer(to, "Mine"));
        fixtures::add_builtins(&host);
        let members: [(_, &[u8]); 4] =
            [("a.txt", b"A"), ("b.csv", b"b,c"), ("c.txt", b"C"), ("d.csv", b"d,e")];
        let folder = files(&host, &upload(&host, "a.txt", &archive(&members)));
        let text = |(name, _)| folder.text(&format!("converted/members/{name}/content.md"));
        assert_eq!(members.map(text).map(Option::unwrap), ["A\n", "Mine", "C\n", "Mine"]);
        assert_eq!(host.batched.get(), 2);
    }
}

#[test]
fn what_a_batch_has_converted_when_the_time_runs_out_is_kept() {
    let [alone, batched] = [0, 2].map(|width| {
        let host = MemoryHost::default();
        host.width.set(width);
        host.set("processingTimeoutMs", 2500);
        let clock = host.clock.clone();
        host.preprocess("builtins", &["text/*"], &[], move |source, kind, context, to| {
            let read = |source: &dyn Source, draft: &mut Draft| {
                if context.deadline.is_some_and(|deadline| clock.get() >= deadline) {
                    return Err(Error::timeout("Too late."));
                }
                fixtures::toy(source, draft)?;
                clock.set(clock.get() + 1000);
                if context.filename == "1.txt" { Err(Error::timeout("Cut.")) } else { Ok(()) }
            };
            let budget = Budget::unwatched(&context.options.limits);
            satchel_draft::convert(read, source, kind, context, to, &budget)
        });
        let id = queue(&host, &archive_of(&["Whole", "Begun", "Never"].map(Vec::from)));
        drain(&host);
        let text = session(&host, "s").get(&id).unwrap().extracted_content.unwrap();
        assert_eq!(["Whole", "Begun", "Never"].map(|it| text.contains(it)), [true, true, false]);
        result(&host, &id)
    });
    assert_eq!(alone, batched);
}

#[test]
fn an_original_may_have_the_name_of_the_pack() {
    let (host, bytes) = (fixtures::host(), archive_of(&mixed(2)));
    let id = upload(&host, PACK, &bytes).upload_id;
    let upload = session(&host, "s").get(&id).unwrap();
    assert_eq!((upload.status, files(&host, &upload).bytes(PACK)), (Status::Ready, Some(bytes)));
}

#[test]
fn a_pack_that_was_tampered_with_is_refused() {
    let field = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let entry = |path: &str| [field(path.as_bytes()), field(b"bytes")].concat();
    let read = |pack: &[u8]| {
        let mut all = Vec::new();
        let written = unpack(&MemorySource::new(pack), |files| {
            all.extend(files);
            Ok(())
        });
        written.map(|()| all).map_err(|error| error.code)
    };
    let sound = entry("members/a");
    assert_eq!(read(&sound), Ok(vec![("members/a".into(), b"bytes".into())]));
    assert_eq!(read(&entry("meta.json")), Err(Code::Crashed));
    assert_eq!(read(&entry("members/../meta.json")), Err(Code::Forbidden));
    assert_eq!(read(&[255; 64]), Err(Code::Crashed));
    assert!((1..sound.len()).all(|end| read(&sound[..end]) == Err(Code::Crashed)));
}
