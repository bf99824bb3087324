//! A folder of `guest/` is a sandbox: its crates use one another and `shared/`, and nothing else.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A crate's name and folder, and those of a crate of the workspace that it depends on.
type Edge = [(String, PathBuf); 2];

fn edges() -> Vec<Edge> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let guest = Path::new(metadata["workspace_root"].as_str().unwrap()).join("guest");
    let sandbox = |item: &serde_json::Value, key: &str| {
        let path = Path::new(item[key].as_str()?).strip_prefix(&guest).ok()?;
        Some((item["name"].as_str()?.to_owned(), path.iter().next()?.into()))
    };
    let mut edges = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        for dependency in package["dependencies"].as_array().unwrap() {
            edges.extend(
                sandbox(package, "manifest_path").zip(sandbox(dependency, "path")).map(Edge::from),
            );
        }
    }
    assert!(edges.len() > 50);
    edges
}

#[test]
fn no_crate_uses_the_folder_of_another_component() {
    let mut crossing = edges();
    crossing.retain(|[(_, own), (_, used)]| used != own && used != Path::new("shared"));
    assert_eq!(crossing, Vec::<Edge>::new());
}

#[test]
fn readers_reach_the_markdown_writer_only_through_the_model() {
    let mut direct = edges();
    direct.retain(|[(name, own), (used, _)]| {
        used == "satchel-markdown" && (own == Path::new("converter") || name == "satchel-layout")
    });
    assert_eq!(direct, Vec::<Edge>::new());
}
