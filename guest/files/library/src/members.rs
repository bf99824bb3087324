//! The files inside an upload, under the names by which a model asks for them.

use satchel_io::{Artifact, names::CONTENT, role};
use satchel_pipeline::CONVERTED;
use std::collections::HashMap;

pub struct Member<'a> {
    /// Its path in the archive, after those of the archives around it.
    pub name: String,
    pub file: &'a Artifact,
    /// The folder that holds what was made of it, with a closing slash.
    pub home: String,
    /// None if it was not converted.
    pub markdown: Option<&'a Artifact>,
}

/// All members, those of nested archives too. It relies on an archive's artifacts coming before
/// those that were made from them.
pub fn members(artifacts: &[Artifact]) -> Vec<Member<'_>> {
    let by_path: HashMap<_, _> = artifacts.iter().map(|it| (it.path.as_str(), it)).collect();
    // The name of each member, by its home.
    let mut homes = HashMap::<String, String>::new();
    let mut found = Vec::new();
    for file @ Artifact { path, .. } in artifacts.iter().filter(|it| it.role == role::MEMBER) {
        let mut folders = path.rmatch_indices('/').map(|(slash, _)| path.split_at(slash + 1));
        let (outer, own) =
            folders.find(|(folder, _)| homes.contains_key(*folder)).unwrap_or(("", path));
        let before = homes.get(outer).map(|name| format!("{name}/")).unwrap_or_default();
        let name = before + own.strip_prefix("members/").unwrap_or(own);
        let home = format!("{outer}{CONVERTED}/{own}/");
        let markdown = by_path.get(format!("{home}{CONTENT}").as_str()).copied();
        homes.insert(home.clone(), name.clone());
        found.push(Member { name, file, home, markdown });
    }
    found
}
