//! Plugs built components together, as the `wac` command line would.

use crate::build::component;
use crate::components::Result;
use std::fs;
use wac_graph::{CompositionGraph, EncodeOptions, PackageId, types::Package};

const PREPROCESSOR: &str = "satchel:files/preprocessor@0.1.0";
const PREPARE: &str = "satchel:files/prepare@0.1.0";

/// `satchel.wasm`, and the same with the example preprocessor in front of the built-in ones.
pub fn all() -> Result<()> {
    plug("converter", "files", "satchel")?;
    put_in_front("subtitles", "converter-subtitles")?;
    plug("converter-subtitles", "files", "satchel-subtitles")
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

/// `socket`, with its imports served by `plug`'s exports.
fn plug(plug: &str, socket: &str, name: &str) -> Result<()> {
    let mut graph = CompositionGraph::new();
    let (plug, socket) = (register(&mut graph, plug)?, register(&mut graph, socket)?);
    wac_graph::plug(&mut graph, vec![plug], socket)?;
    write(&graph, name)
}

/// A converter whose preprocessors are those of `plugin`, which is given the built-in ones.
fn put_in_front(plugin: &str, name: &str) -> Result<()> {
    let mut graph = CompositionGraph::new();
    let (converter, plugin) = (register(&mut graph, "converter")?, register(&mut graph, plugin)?);
    let (converter, plugin) = (graph.instantiate(converter), graph.instantiate(plugin));
    let builtins = graph.alias_instance_export(converter, PREPROCESSOR)?;
    graph.set_instantiation_argument(plugin, PREPROCESSOR, builtins)?;
    for (instance, interface) in [(plugin, PREPROCESSOR), (converter, PREPARE)] {
        let export = graph.alias_instance_export(instance, interface)?;
        graph.export(export, interface)?;
    }
    write(&graph, name)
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
        for imports in ["converter", "files", "satchel"].map(imports) {
            assert!(imports.contains(&"satchel:files/upload-source@0.1.0".into()), "{imports:?}");
            assert!(imports.iter().all(|name| name.starts_with("satchel:files/")), "{imports:?}");
        }
    }

    #[test]
    fn the_converter_imports_no_store() {
        let names = ["monitor", "types", "upload-source", "workspace"];
        assert_eq!(imports("converter"), names.map(|name| format!("satchel:files/{name}@0.1.0")));
    }
}
