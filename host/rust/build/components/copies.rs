//! Makes a core module copy bytes through its own function, which is quicker for a few of them.

use super::Result;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, Module};
use wasmparser::{FunctionBody, Operator, Parser, Payload, TypeRef};

/// It takes what `memory.copy` does.
const COPY: &str = "satchel_copy";

struct Copies {
    copy: u32,
    /// The index of the function whose body comes next.
    next: u32,
}

pub fn redirect(module: Vec<u8>) -> Result<Vec<u8>> {
    let (mut copy, mut next) = (None, 0);
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(all) => {
                let imports = all.into_imports().flatten();
                next = imports.filter(|it| matches!(it.ty, TypeRef::Func(_))).count().try_into()?;
            }
            Payload::ExportSection(all) => {
                copy = all.into_iter().flatten().find(|it| it.name == COPY).map(|it| it.index);
            }
            _ => {}
        }
    }
    let Some(copy) = copy else { return Ok(module) };
    let mut redirected = Module::new();
    Copies { copy, next }.parse_core_module(&mut redirected, Parser::new(0), &module)?;
    Ok(redirected.finish())
}

impl Reencode for Copies {
    type Error = std::convert::Infallible;

    fn parse_function_body(
        &mut self,
        code: &mut CodeSection,
        body: FunctionBody,
    ) -> std::result::Result<(), reencode::Error> {
        let is_copy = self.next == self.copy;
        self.next += 1;
        let mut function = self.new_function_with_parsed_locals(&body)?;
        // An engine can do as well by itself where it knows the length.
        let mut is_after_constant = false;
        for operator in body.get_operators_reader()? {
            let operator = match operator? {
                Operator::MemoryCopy { .. } if !is_copy && !is_after_constant => {
                    Operator::Call { function_index: self.copy }
                }
                other => other,
            };
            is_after_constant = matches!(operator, Operator::I32Const { .. });
            function.instruction(&self.instruction(operator)?);
        }
        code.function(&function);
        Ok(())
    }
}
