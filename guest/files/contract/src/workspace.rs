//! `wit/workspace.wit`.

use crate::Checks;
use crate::pattern::{self, MIB, fill, is_in};
use satchel_host::Host;
use satchel_io::{Code, Entry, Folder, Result};

/// Holds what URLs, XML and SQL patterns give a meaning to.
const ODD_NAME: &str = "%41_+ #&'é😀";
/// More than one request to S3 needs to carry.
const LARGE: u64 = 6 * MIB + 1;

pub fn check(host: Host, [session, other]: [&str; 2], checks: &mut Checks) -> Result<()> {
    let root = host.workspace.session_folder(session)?;
    let neighbour = host.workspace.session_folder(other)?;
    let names = |path| -> Result<Vec<String>> {
        let label = |it: Entry| it.name + if it.is_folder { "/" } else { "" };
        Ok(root.list(path)?.into_iter().map(label).collect())
    };

    fill(root.create("a/big")?, LARGE)?;
    let big = root.open("a/big")?;
    checks.expect("a file's size", big.size(), LARGE);
    checks.expect("a range over several writes", is_in(&*big, 20_000..20_000 + MIB)?, true);
    checks.expect("a read past the end", big.read(LARGE - 1, 9)?, pattern::bytes(LARGE - 1..LARGE));
    checks.expect("an earlier range", is_in(&*big, 5..9)?, true);

    for path in ["a/b/c", "a/b/d", "a.txt", "a0", "a/b.txt", &format!("a/{ODD_NAME}")] {
        fill(root.create(path)?, 0)?;
    }
    fill(neighbour.create("kept")?, 1)?;
    checks.expect("an empty file", root.open(&format!("a/{ODD_NAME}"))?.size(), 0);
    checks.expect("the root's list", names("")?, ["a/", "a.txt", "a0"]);
    checks.expect("a folder's list", names("a")?, [ODD_NAME, "b/", "b.txt", "big"]);
    checks.expect("a listed size", root.list("a")?.pop().map(|it| it.size), Some(LARGE));
    checks.expect("a missing folder's list", names("none")?, [""; 0]);
    checks.expect_refusal("opening a folder", root.open("a"), Code::NotFound);
    checks.expect_refusal("another session's file", neighbour.open("a0"), Code::NotFound);

    let mut unfinished = root.create("a/big")?;
    pattern::pieces(0..LARGE - 1).try_for_each(|piece| unfinished.write(&piece))?;
    checks.expect("a file that is being replaced", root.open("a/big")?.size(), LARGE);
    drop(unfinished);
    checks.expect("a file after a dropped sink", root.open("a/big")?.size(), LARGE);
    fill(root.create("a/big")?, 3)?;
    checks.expect("a replaced file", root.open("a/big")?.size(), 3);

    ["a", "a0", "none/at/all"].iter().try_for_each(|path| root.remove(path))?;
    checks.expect("what stays beside a removed tree", files_in(&*root)?, ["a.txt"]);
    root.remove("")?;
    checks.expect("an emptied session", files_in(&*root)?, [""; 0]);
    checks.expect("the session beside it", neighbour.list("")?.len(), 1);
    Ok(())
}

/// At any depth. Some stores list an empty folder for a while, which does no harm.
fn files_in(folder: &dyn Folder) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for Entry { name, is_folder, .. } in folder.list("")? {
        names.extend(if is_folder { files_in(&*folder.folder(&name)?)? } else { vec![name] });
    }
    Ok(names)
}

pub fn clean(host: Host, sessions: [&str; 2]) -> Result<()> {
    sessions.iter().try_for_each(|id| host.workspace.session_folder(id)?.remove(""))
}
