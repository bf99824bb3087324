//! Two processes on one set of stores. The first is frozen before each host call of a run in turn.

use crate::fixtures::{self, add, archive, session};
use satchel_host::{Control, Host, Monitor, Owner, Progress, Run};
use satchel_io::{Properties, Result, read_all};
use satchel_uploads::testing::{ChunkedBody, Gap, MemoryHost, answer, properties};
use satchel_uploads::{Session, Status, recover, renew_lease, run_due};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const LEASE_MS: u64 = 30_000;

/// A second process, which sees nothing of the first's runs.
struct Second(Rc<MemoryHost>);

impl Second {
    fn host(&self) -> Host<'_> {
        Host { control: self, monitor: self, ..self.0.host() }
    }

    fn session(&self) -> Session<'_> {
        Session::new(self.host(), "s").unwrap()
    }

    fn wait_out_the_lease(&self) {
        self.0.clock.update(|now| now + LEASE_MS);
    }
}

impl Control for Second {
    fn now(&self) -> u64 {
        self.0.now()
    }

    fn random(&self, length: u32) -> Vec<u8> {
        self.0.random(length)
    }

    fn settings(&self) -> Properties {
        [self.0.settings(), properties(&[("hostId", "second")])].concat()
    }

    fn wake(&self, _: &str, _: u64) -> Result<()> {
        Ok(())
    }

    fn begin_run(&self, _: &Owner, _: bool) -> Result<Option<Run>> {
        Ok(Some(Box::new(())))
    }

    fn stop_run(&self, _: &Owner) {}

    fn run_progress(&self, _: &Owner) -> Option<Progress> {
        None
    }

    fn sleep(&self, milliseconds: u32) {
        self.0.clock.update(|now| now + u64::from(milliseconds));
    }
}

impl Monitor for Second {
    fn report(&self, _: &Progress) -> Result<()> {
        Ok(())
    }
}

/// Each reading of a scan gives other words, so that a late one would show.
fn first() -> Rc<MemoryHost> {
    let (host, readings) = (fixtures::host(), Cell::new(0));
    host.set("hostId", "first");
    host.set("limits.maxLocalArtifactBytes", 5);
    host.preprocess("ocr", &["image/*"], &["scan"], move |_, _, _, to| {
        answer(to, &format!("Reading {}", readings.replace(readings.get() + 1)))
    });
    Rc::new(host)
}

fn queue(host: &MemoryHost, members: usize) -> String {
    let names: Vec<_> = (0..members).map(|number| format!("{number}.txt")).collect();
    let mut members: Vec<(&str, &[u8])> = names.iter().map(|it| (&**it, &b"Hi"[..])).collect();
    members.push(("scan.txt", b"SCAN 1"));
    add(host, "a.txt", &archive(&members), &[]).unwrap().upload_id
}

/// All that a reader can see of the upload.
fn seen(session: &Session, id: &str) -> String {
    let upload = session.get(id).unwrap();
    let paths = upload.artifacts.iter().map(|it| Some(&*it.path)).chain([None]);
    let read = |path| read_all(&*session.open(id, path).unwrap(), u64::MAX, "file").unwrap();
    format!("{upload:?} {:?}", paths.map(read).collect::<Vec<_>>())
}

/// Has the second process do `meanwhile` at every `step`th point of the first's run. `check` gets
/// what it returned, once the first has gone on to its end.
fn freeze_everywhere<T: 'static>(
    (members, step): (usize, usize),
    meanwhile: fn(&Second, &str) -> T,
    check: impl Fn(&MemoryHost, &str, T),
) {
    for point in (0..).step_by(step) {
        let (host, found) = (first(), Rc::new(RefCell::new(None)));
        let id = queue(&host, members);
        let freeze_at = host.faults.calls() + point;
        let (second, slot, upload) = (Second(Rc::clone(&host)), Rc::clone(&found), id.clone());
        host.faults.schedule(Some(Rc::new(move |gap| {
            if gap == Gap::BeforeHostCall && second.0.faults.calls() == freeze_at {
                second.0.faults.schedule(None);
                slot.replace(Some(meanwhile(&second, &upload)));
            }
        })));
        run_due(host.host()).unwrap();
        host.faults.schedule(None);
        let Some(found) = found.take() else { return assert!(point > 30, "the run was too short") };
        check(&host, &id, found);
    }
}

fn take_over(second: &Second, id: &str) -> String {
    second.wait_out_the_lease();
    run_due(second.host()).unwrap();
    seen(&second.session(), id)
}

fn is_as_it_was(host: &MemoryHost, id: &str, before: String) {
    let upload = session(host, "s").get(id).unwrap();
    assert_eq!((upload.status, seen(&session(host, "s"), id)), (Status::Ready, before));
    let journal = host.journal.dump();
    assert_eq!(journal.matches(r#""finished""#).count(), 1, "{journal}");
    assert!(!journal.contains(r#""leased""#), "{journal}");

    let home = format!("s/{}/", upload.folder);
    let files = host.workspace.root.paths();
    assert!(files.iter().all(|path| path.starts_with(&home)), "{home} {files:?}");
    let meta = host.workspace.root.text(&format!("{home}meta.json")).unwrap();
    assert!(meta.contains(r#""status": "ready""#), "{meta}");
    let mut blobs: Vec<_> = upload.artifacts.into_iter().filter_map(|it| it.blob_ref).collect();
    blobs.sort();
    assert_eq!(host.blobs.stored.paths(), blobs);

    session(host, "s").purge(id).unwrap();
    assert_is_gone(host, id);
}

fn assert_is_gone(host: &MemoryHost, id: &str) {
    assert_eq!([host.workspace.root.paths(), host.blobs.stored.paths()].concat(), [""; 0]);
    assert!(!host.journal.dump().contains(id), "{}", host.journal.dump());
}

#[test]
fn a_late_run_changes_nothing() {
    freeze_everywhere((1, 1), take_over, is_as_it_was);
}

#[test]
fn nor_a_list_of_artifacts_that_has_logs_of_its_own() {
    freeze_everywhere((33, 5), take_over, is_as_it_was);
}

#[test]
fn a_late_run_of_a_purged_upload_leaves_nothing() {
    let purge = |second: &Second, id: &str| second.session().purge(id).unwrap();
    freeze_everywhere((1, 1), purge, |host, id, ()| assert_is_gone(host, id));
}

#[test]
fn a_late_run_of_a_deleted_upload_leaves_only_its_record() {
    let delete = |second: &Second, id: &str| second.session().delete(id).unwrap();
    freeze_everywhere((1, 1), delete, |host, id, ()| {
        assert_eq!(host.workspace.root.paths(), [format!("s/uploads/{id}/meta.json")]);
        assert_eq!(host.blobs.stored.paths(), [""; 0]);
        assert!(!host.journal.dump().contains("answer"), "{}", host.journal.dump());
    });
}

#[test]
fn a_late_run_of_a_deleted_session_leaves_nothing() {
    let delete = |second: &Second, _: &str| second.session().delete_session().unwrap();
    freeze_everywhere((1, 1), delete, |host, id, ()| {
        assert_is_gone(host, id);
        assert_eq!(host.journal.dump(), "");
    });
}

/// Has `meanwhile` run while the first process reads a scan.
fn during_a_run(meanwhile: impl Fn(&Second, &Owner) + 'static) -> satchel_uploads::Upload {
    let host = Rc::new(fixtures::host());
    let second = Second(Rc::clone(&host));
    host.set("hostId", "first");
    host.preprocess("ocr", &["image/*"], &["scan"], move |_, _, context, to| {
        let upload_id = context.upload_id.clone().unwrap();
        meanwhile(&second, &Owner { session_id: "s".into(), upload_id });
        answer(to, "Read")
    });
    let id = add(&host, "a.txt", b"SCAN 1", &[]).unwrap().upload_id;
    run_due(host.host()).unwrap();
    session(&host, "s").get(&id).unwrap()
}

#[test]
fn a_run_that_is_renewed_is_never_taken_over_and_shows_its_progress() {
    let upload = during_a_run(|second, run| {
        for _ in 0..100 {
            second.sleep(1000);
            assert_eq!(renew_lease(second.0.host(), run), Ok(true));
            assert!(run_due(second.host()).unwrap().is_some_and(|next| next > second.now()));
        }
        assert!(second.session().get(&run.upload_id).unwrap().progress.is_some());
    });
    assert_eq!((upload.status, upload.attempts), (Status::Ready, 1));
    assert_eq!(upload.folder, format!("uploads/{}", upload.upload_id));
}

#[test]
fn a_run_hears_that_another_process_has_closed_its_session() {
    during_a_run(|second, run| {
        second.session().close_session().unwrap();
        assert_eq!(renew_lease(second.0.host(), run), Ok(false));
    });
}

#[test]
fn a_process_that_starts_leaves_the_others_uploads_alone() {
    let host = first();
    let second = Second(Rc::clone(&host));
    let start_second = || recover(second.host()).map(|_| Properties::new());
    let (file, body) = (fixtures::named("a.txt"), ChunkedBody::new(b"Hello", 2));
    let upload = session(&host, "s").add_with_trailer(&file, &body, &[], start_second).unwrap();
    assert_eq!(second.session().process(&upload.upload_id).unwrap().status, Status::Ready);
}
