//! Takes wasm-bindgen out of a core module. The 7z library links it without calling it, which is
//! enough to make a module import JavaScript.

use super::Result;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, ExportSection, Function, FunctionSection, ImportSection, Module};
use wasmparser::{CodeSectionReader, Export, FunctionSectionReader, ImportSectionReader};
use wasmparser::{Parser, Payload, TypeRef};

const PREFIXES: [&str; 2] = ["__wbindgen", "__externref"];

/// Each of its imports becomes a function that traps. These come first among the module's own, which
/// so keep their indexes.
#[derive(Default)]
struct Stubs {
    /// The index and the type of each.
    replaced: Vec<(u32, u32)>,
    imports: u32,
}

fn is_bindgen(name: &str) -> bool {
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn remove(module: Vec<u8>) -> Result<Vec<u8>> {
    let mut stubs = Stubs::default();
    for payload in Parser::new(0).parse_all(&module) {
        let Payload::ImportSection(section) = payload? else { continue };
        for import in section.into_imports() {
            let import = import?;
            if let TypeRef::Func(ty) = import.ty {
                stubs.replaced.extend(is_bindgen(import.module).then_some((stubs.imports, ty)));
                stubs.imports += 1;
            }
        }
    }
    if stubs.replaced.is_empty() {
        return Ok(module);
    }
    let mut without = Module::new();
    stubs.parse_core_module(&mut without, Parser::new(0), &module)?;
    Ok(without.finish())
}

type Written<T = ()> = std::result::Result<T, Error>;

impl Reencode for Stubs {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, index: u32) -> Written<u32> {
        Ok(match self.replaced.binary_search_by_key(&index, |(index, _)| *index) {
            Ok(place) => self.imports - (self.replaced.len() - place) as u32,
            Err(before) if index < self.imports => index - before as u32,
            Err(_) => index,
        })
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: ImportSectionReader,
    ) -> Written {
        for import in section.into_imports() {
            let import = import?;
            if !is_bindgen(import.module) {
                utils::parse_import(self, imports, import)?;
            }
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Written {
        for (_, ty) in &self.replaced {
            functions.function(*ty);
        }
        utils::parse_function_section(self, functions, section)
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Written {
        let mut stub = Function::new([]);
        stub.instructions().unreachable().end();
        for _ in &self.replaced {
            code.function(&stub);
        }
        utils::parse_code_section(self, code, section)
    }

    fn parse_export(&mut self, exports: &mut ExportSection, export: Export) -> Written {
        if is_bindgen(export.name) { Ok(()) } else { utils::parse_export(self, exports, export) }
    }
}
