//! Makes each host call of an upload's life go wrong in turn, and then several at random.

use crate::fixtures::{self, archive, drain, files, meta, restart, session, sized};
use satchel_io::{Artifact, Code, Folder, Result, read_all, role};
use satchel_uploads::testing::{ChunkedBody, Fault, MemoryHost, answer, properties};
use satchel_uploads::{Session, Status, Upload};
use std::collections::BTreeSet;

const FAULTS: [Fault; 3] = [Fault::Refuse, Fault::LoseAnswer, Fault::Kill];
/// A stretch of the life, and how many live uploads the sessions `s` and `t` have after it.
type Stage = (fn(&World), [usize; 2]);
const STAGES: [Stage; 4] = [(take_in, [3, 0]), (rework, [3, 3]), (erase, [1, 3]), (end, [0, 0])];

struct World {
    host: MemoryHost,
    /// Plans a fault before each of a client's steps, if it is set.
    chaos: std::cell::Cell<Option<u64>>,
}

impl World {
    fn new() -> Self {
        let host = fixtures::host();
        host.set("limits.minPartBytes", 4);
        host.set("limits.maxLocalArtifactBytes", 6);
        host.preprocess("ocr", &["image/*"], &["scan"], |_, _, _, to| answer(to, "Read"));
        host.blobs.stored.write_file("s/given", b"PICTURE").unwrap();
        let blobs = host.blobs.stored.clone();
        host.preprocess("keeper", &["image/*"], &["image"], move |_, _, context, to| {
            let (session, upload) = (context.session_id.clone(), context.upload_id.clone());
            let blob_ref = format!("{}/full-{}", session.unwrap(), upload.unwrap());
            let mut outcome = answer(to, "A cat")?;
            blobs.write_file(&blob_ref, b"full")?;
            let full = Artifact::new("full.png", media::PNG, role::DATA, 4);
            outcome.artifacts.push(Artifact { blob_ref: Some(blob_ref), ..full });
            Ok(outcome)
        });
        Self { host, chaos: None.into() }
    }

    /// Acts as a client, who repeats a request until it is answered.
    fn insist<T>(&self, request: impl Fn(&Session) -> Result<T>) -> Result<T> {
        self.stir();
        loop {
            let answer = request(&session(&self.host, "s"));
            if self.host.faults.is_dead() {
                restart(&self.host);
            } else if !answer.as_ref().is_err_and(|error| error.status >= 500) {
                return answer;
            }
        }
    }

    /// For a request that is refused with `code` when it is repeated after it took effect.
    fn insist_once<T>(&self, code: Code, request: impl Fn(&Session) -> Result<T>) {
        if let Err(error) = self.insist(request) {
            assert_eq!(error.code, code, "{error}");
        }
    }

    fn settle(&self) {
        self.stir();
        drain(&self.host);
        if self.host.faults.is_dead() {
            restart(&self.host);
            drain(&self.host);
        }
    }

    fn stir(&self) {
        let Some(seed) = self.chaos.get() else { return };
        let seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        self.chaos.set(Some(seed));
        self.host.faults.plan((seed >> 33) % 90, FAULTS[(seed >> 20) as usize % FAULTS.len()]);
    }

    fn ids(&self) -> Vec<String> {
        let page = self.insist(|session| session.list(&[])).unwrap();
        page.uploads.into_iter().map(|upload| upload.upload_id).collect()
    }

    fn check(&self, counts: [usize; 2]) {
        let host = &self.host;
        restart(host);
        drain(host);
        let (mut paths, mut blobs) = (BTreeSet::new(), BTreeSet::new());
        for (id, count) in ["s", "t"].into_iter().zip(counts) {
            let uploads = session(host, id).list(&[]).unwrap().uploads;
            assert_eq!(uploads.len(), count, "uploads of {id}");
            for upload in &uploads {
                self.check_upload(upload);
                let artifacts = upload.artifacts.iter();
                let local =
                    artifacts.clone().filter(|it| it.blob_ref.is_none()).map(|it| &*it.path);
                let original = upload.blob_ref.is_none().then_some(&*upload.original_name);
                let place = |name| format!("{id}/uploads/{}/{name}", upload.upload_id);
                paths.extend(local.chain(original).map(place));
                let refs = artifacts.map(|artifact| &artifact.blob_ref).chain([&upload.blob_ref]);
                blobs.extend(refs.flatten().cloned());
            }
        }
        let is_meta = |path: &String| path.ends_with("/meta.json");
        let (metas, mut found): (BTreeSet<_>, _) =
            host.workspace.root.paths().into_iter().partition(is_meta);
        found.retain(|path| !path.ends_with("/content.index"));
        assert_eq!(found, paths, "no file is stale or lost");
        let deleted = host.journal.dump().matches(r#""type":"deleted""#).count();
        assert!(metas.len() <= counts[0] + counts[1] + deleted, "no meta.json is stale");
        assert_eq!(
            BTreeSet::from_iter(host.blobs.stored.paths()),
            blobs,
            "no blob leaks or is lost"
        );
        assert_eq!(host.blobs.parts.paths(), [""; 0], "no part leaks");
        assert_eq!(*host.blobs.released_twice.borrow(), [""; 0]);
        if counts == [0, 0] {
            assert_eq!(host.journal.dump(), "");
        }
    }

    fn check_upload(&self, upload: &Upload) {
        assert!(upload.attempts <= 3);
        assert_eq!(upload.status, Status::Ready, "{:?}", upload.error);
        assert!(upload.warnings.is_empty(), "a fault of the host is never blamed on the file");
        assert_eq!(meta(&self.host, upload)["status"], "ready");
        assert!(files(&self.host, upload).text("content.md").is_some());
        let original = session(&self.host, &upload.session_id).open(&upload.upload_id, None);
        assert_eq!(read_all(&*original.unwrap(), 1000, "file").unwrap().len() as u64, upload.size);
    }
}

fn take_in(world: &World) {
    let key = |key| properties(&[("idempotencyKey", key)]);
    let bundle = archive(&[("scan.txt", b"SCAN 2"), ("long.txt", b"over the limit")]);
    let (file, body) = (sized("a.txt", bundle.len()), || ChunkedBody::new(&bundle, 50));
    world.insist(|session| session.add(&file, &body(), &key("a"))).unwrap();
    world.insist(|it| it.register_stored(&sized("b.txt", 7), "s/given", &key("b"))).unwrap();

    let options = [key("c"), properties(&[("partSize", "4")])].concat();
    let id = world.insist(|it| it.begin_parts(&sized("c.txt", 6), &options)).unwrap().upload_id;
    for (number, bytes) in [(2, &b"ef"[..]), (1, b"abcd")] {
        world.insist(|session| session.put_part(&id, number, &ChunkedBody::new(bytes, 3))).unwrap();
    }
    world.insist(|session| session.complete_parts(&id)).unwrap();
    world.settle();
}

fn rework(world: &World) {
    let ids = world.ids();
    world.insist_once(Code::Conflict, |session| session.reprocess(&ids[0], &[]));
    world.insist(|session| session.close_session()).unwrap();
    world.settle();
    world.insist(|session| session.fork_session("t")).unwrap();
    world.insist(|session| session.open_session()).unwrap();
    world.insist(|session| session.mark_used(&ids[1..2], "m")).unwrap();
    world.settle();
}

fn erase(world: &World) {
    let ids = world.ids();
    world.insist(|session| session.delete(&ids[0])).unwrap();
    world.insist_once(Code::NotFound, |session| session.purge(&ids[1]));
    world.settle();
}

fn end(world: &World) {
    world.insist(|session| session.delete_session()).unwrap();
    world.insist(|_| session(&world.host, "t").delete_session()).unwrap();
}

/// Lives up to and through a stage with `fault` planned in it, and counts that stage's calls.
fn live(stage: usize, fault: Option<(u64, Fault)>) -> u64 {
    let world = World::new();
    STAGES[..stage].iter().for_each(|(run, _)| run(&world));
    let (faults, (run, counts)) = (&world.host.faults, STAGES[stage]);
    let start = faults.calls();
    if let Some((call, fault)) = fault {
        faults.plan(call, fault);
    }
    run(&world);
    let calls = faults.calls() - start;
    world.check(counts);
    end(&world);
    world.check([0, 0]);
    calls
}

fn fail_each_call(fault: Fault) {
    for stage in 0..STAGES.len() {
        let calls = live(stage, None);
        assert!(calls > 40);
        for call in 0..calls {
            println!("stage {stage}, call {call}");
            live(stage, Some((call, fault)));
        }
    }
}

#[test]
fn any_call_may_be_refused() {
    fail_each_call(Fault::Refuse);
}

#[test]
fn any_answer_may_be_lost() {
    fail_each_call(Fault::LoseAnswer);
}

#[test]
fn the_process_may_die_at_any_call() {
    fail_each_call(Fault::Kill);
}

#[test]
fn faults_may_come_in_numbers() {
    for seed in 0..100 {
        println!("seed {seed}");
        let world = World::new();
        world.chaos.set(Some(seed));
        for (run, counts) in STAGES {
            run(&world);
            world.check(counts);
        }
    }
}
