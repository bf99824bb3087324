//! Plugs built components together, with the libraries behind the `wac` command line.

use crate::build::component;
use crate::components::Result;
use crate::shell::root;
use std::fs;
use wac_graph::types::{BorrowedPackageKey, Package};
use wac_graph::{CompositionGraph, EncodeOptions, PackageId};
use wac_parser::Document;

/// The `--dep` flags of `docs/preprocessors.md`: a package's name, and its component.
const PACKAGES: [(&str, &str); 6] = [
    ("satchel:converter", "converter"),
    ("satchel:extras", "extras"),
    ("satchel:renderer", "renderer"),
    ("satchel:workbench", "workbench"),
    ("satchel:files-component", "files"),
    ("example:subtitles", "subtitles"),
];

/// `satchel.wasm`, the two for WASI, and the two compositions of the example preprocessor.
pub fn all() -> Result<()> {
    plug(&["converter", "extras", "renderer", "workbench"], "files", "satchel")?;
    for (name, imports, front) in
        [("satchel-cli", "wasi-disk", "wasi-cli"), ("satchel-http", "wasi-memory", "wasi-http")]
    {
        let adapters = [("satchel:wasi-imports", imports), ("satchel:wasi-front", front)];
        compose("host/wasi/convert.wac", &adapters, name)?;
    }
    compose("examples/preprocessor/compose.wac", &[], "satchel-subtitles")?;
    compose("examples/preprocessor/converter.wac", &[], "converter-subtitles")
}

/// `wac plug`: `socket`, with its imports served by the exports of `plugs`.
fn plug(plugs: &[&str], socket: &str, name: &str) -> Result<()> {
    let mut graph = CompositionGraph::new();
    let plugs = plugs.iter().map(|plug| register(&mut graph, plug)).collect::<Result<_>>()?;
    let socket = register(&mut graph, socket)?;
    wac_graph::plug(&mut graph, plugs, socket)?;
    write(&graph, name)
}

/// `wac compose`, with `more` packages.
fn compose(recipe: &str, more: &[(&'static str, &str)], name: &str) -> Result<()> {
    let source = fs::read_to_string(root().join(recipe))?;
    let document = Document::parse(&source)?;
    let read = |(name, built)| {
        Ok((BorrowedPackageKey { name, version: None }, fs::read(component(built))?))
    };
    let packages = PACKAGES.iter().chain(more).copied().map(read).collect::<Result<_>>()?;
    write(document.resolve(packages)?.graph(), name)
}

fn register(graph: &mut CompositionGraph, name: &str) -> Result<PackageId> {
    let package = Package::from_file(name, None, component(name), graph.types_mut())?;
    Ok(graph.register_package(package)?)
}

fn write(graph: &CompositionGraph, name: &str) -> Result<()> {
    // The tests load each, which validates it in a fraction of the time.
    let options = EncodeOptions { validate: false, ..EncodeOptions::default() };
    Ok(fs::write(component(name), graph.encode(options)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the built component: all that the modules inside it can reach.
    fn imports(name: &str) -> Vec<String> {
        let mut graph = CompositionGraph::new();
        let package = register(&mut graph, name).expect("run `cargo xtask build` first");
        let mut names: Vec<_> =
            graph.types()[graph[package].ty()].imports.keys().cloned().collect();
        names.sort();
        names
    }

    #[test]
    fn the_components_import_nothing_but_satchel() {
        for imports in
            ["converter", "extras", "files", "renderer", "workbench", "satchel"].map(imports)
        {
            assert!(imports.contains(&"satchel:files/upload-source@0.1.0".into()), "{imports:?}");
            assert!(imports.iter().all(|name| name.starts_with("satchel:files/")), "{imports:?}");
        }
    }

    #[test]
    fn the_manual_names_the_packages_that_are_composed() {
        let page = include_str!("../../docs/preprocessors.md");
        let flags = page.lines().filter_map(|line| line.trim().strip_prefix("--dep "));
        let named = flags.filter_map(|flag| {
            let (name, path) = flag.split_once('=')?;
            Some((name, path.split_once(".wasm")?.0.rsplit('/').next()?))
        });
        assert_eq!(named.collect::<Vec<_>>(), PACKAGES);
    }

    #[test]
    fn only_the_rules_import_a_store() {
        let names = ["monitor", "types", "upload-source", "workspace"];
        let names = names.map(|name| format!("satchel:files/{name}@0.1.0"));
        for name in ["converter", "extras", "renderer", "workbench"] {
            assert_eq!(imports(name), names);
        }
    }
}
