//! Every folder keeps the contract of `wit/workspace.wit`.

use crate::support::{files_below, text};
use satchel::stores::{BlobStore, DiskFolder, Folder, FolderBlobStore, MemoryFolder, Owner};
use satchel::{Code, stores::PartedBlob};
use std::fs;

fn each_folder(check: impl Fn(&dyn Folder)) {
    let [store, output] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    check(&MemoryFolder::new());
    check(&MemoryFolder::scratch().unwrap());
    check(&DiskFolder::store(&store).unwrap());
    check(&DiskFolder::output(&output).unwrap());
}

fn names(folder: &dyn Folder, path: &str) -> Vec<String> {
    folder.list(path).unwrap().into_iter().map(|entry| entry.name).collect()
}

#[test]
fn a_file_appears_only_when_it_is_finished() {
    each_folder(|folder| {
        folder.write("a/file", b"old").unwrap();
        let (mut kept, mut dropped) =
            (folder.create("a/file").unwrap(), folder.create("b/c").unwrap());
        for piece in ["ne", "w te", "xt"] {
            kept.write(piece.as_bytes()).unwrap();
            dropped.write(b"lost").unwrap();
        }
        assert_eq!(text(folder, "a/file"), "old");
        kept.finish().unwrap();
        drop(dropped);
        assert_eq!(text(folder, "a/file"), "new text");
        assert_eq!(folder.open("a/file").unwrap().range(1..7).unwrap(), b"ew tex");
        assert_eq!(names(folder, ""), ["a"]);
    });
}

#[test]
fn removing_takes_a_tree_and_spares_its_neighbours() {
    each_folder(|folder| {
        for path in ["a/1", "a/b/2", "a.txt", "ab/3"] {
            folder.write(path, b"x").unwrap();
        }
        assert_eq!(names(folder, "a"), ["1", "b"]);
        folder.subfolder("a").unwrap().remove("").unwrap();
        folder.remove("missing/path").unwrap();
        assert_eq!(names(folder, ""), ["a.txt", "ab"]);
        for path in ["a/1", "ab", "a.txt/x"] {
            assert_eq!(folder.open(path).err().unwrap().code, Code::NotFound, "{path}");
        }
    });
}

#[test]
fn no_path_leaves_a_folder() {
    each_folder(|folder| {
        let inner = folder.subfolder("inner").unwrap();
        for path in ["..", "../x", "/x", "a/../../x", "a//b", "a\\b", "a\0", "."] {
            let errors = [
                inner.open(path).err(),
                inner.create(path).err(),
                inner.list(path).err(),
                inner.remove(path).err(),
                inner.subfolder(path).err(),
            ];
            assert!(
                errors.into_iter().all(|error| error.unwrap().code == Code::Forbidden),
                "{path}"
            );
        }
    });
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_is_followed() {
    let root = tempfile::tempdir().unwrap();
    let all = DiskFolder::store(&root).unwrap();
    all.write("other/secret", b"secret").unwrap();
    all.write("own/file", b"").unwrap();
    for (target, link) in [("../other", "own/folder"), ("../other/secret", "own/link")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let own = all.subfolder("own").unwrap();
    let errors = [
        own.open("link").err(),
        own.open("folder/secret").err(),
        own.create("folder/new").err(),
        own.list("folder").err(),
        own.remove("folder/secret").err(),
    ];
    assert!(errors.into_iter().all(|error| error.unwrap().code == Code::Forbidden));
    own.write("link", b"replaced").unwrap();
    own.remove("folder").unwrap();
    assert_eq!(text(&all, "other/secret"), "secret");
}

#[test]
fn a_store_drops_the_files_that_a_crash_cut_off() {
    let root = tempfile::tempdir().unwrap();
    std::mem::forget(DiskFolder::store(&root).unwrap().create("file").unwrap());
    assert_eq!(files_below(root.path()).len(), 1);
    DiskFolder::store(&root).unwrap();
    assert!(files_below(root.path()).is_empty());
}

fn owner(session: &str) -> Owner {
    Owner { session_id: session.into(), upload_id: "u".into() }
}

#[test]
fn a_blob_is_its_sessions_alone() {
    let blobs = FolderBlobStore::default();
    let blob_ref = blobs.new_ref(&owner("a")).unwrap();
    blobs.create(&owner("a"), &blob_ref, None).unwrap().finish().unwrap();
    for foreign in [blob_ref.clone(), format!("b/../{blob_ref}"), "b".into(), "b/".into()] {
        assert_eq!(blobs.open(&owner("b"), &foreign).err().unwrap().code, Code::Forbidden);
        assert_eq!(blobs.release(&owner("b"), &[foreign]).unwrap_err().code, Code::Forbidden);
    }
    assert!(blobs.open(&owner("a"), &blob_ref).is_ok());
}

#[test]
fn parts_join_in_order_and_a_release_leaves_nothing() {
    let root = tempfile::tempdir().unwrap();
    let (blobs, owner) = (FolderBlobStore::open(&root).unwrap(), owner("a"));
    let blob_ref = blobs.new_ref(&owner).unwrap();
    let token = blobs.begin_parts(&owner, &blob_ref).unwrap();
    let blob = PartedBlob { owner: &owner, blob_ref: &blob_ref, token: &token };
    let [second, _, first] = [(2, "cd"), (1, "??"), (1, "ab")].map(|(number, bytes)| {
        let mut part = blobs.create_part(blob, number, 2).unwrap();
        part.write(bytes.as_bytes()).unwrap();
        part.finish().unwrap()
    });
    let receipts = [first, second];
    for _ in 0..2 {
        blobs.complete_parts(blob, &receipts).unwrap();
        assert_eq!(blobs.open(&owner, &blob_ref).unwrap().bytes().unwrap(), b"abcd");
    }
    blobs.release(&owner, &[blob_ref]).unwrap();
    let left: Vec<_> =
        fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, [".staging"]);
}
