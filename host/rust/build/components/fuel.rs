//! Makes the loops of a core module burn fuel, if it asks for that by its exports. A JS host cannot
//! interrupt a module, so this is all that ends one that is stuck in a library.

use super::Result;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{BlockType, CodeSection, ConstExpr, Function, MemArg, Module};
use wasm_encoder::{GlobalSection, GlobalType, ValType};
use wasmparser::{FunctionBody, GlobalSectionReader, Operator, Parser, Payload};

/// The address of a signed number of 64 bits, and what is called when that falls below zero.
const FUEL: &str = "satchel_fuel";
const OUT_OF_FUEL: &str = "satchel_out_of_fuel";
/// What a call is taken to cost, in instructions, beside its own loops.
const CALL_COST: i64 = 60;

struct Meter {
    fuel: MemArg,
    out_of_fuel: u32,
    /// A global that is added, to hold a value for a moment.
    spare: u32,
}

pub fn meter(module: Vec<u8>) -> Result<Vec<u8>> {
    let Some(mut meter) = Meter::find(&module)? else { return Ok(module) };
    let mut metered = Module::new();
    meter.parse_core_module(&mut metered, Parser::new(0), &module)?;
    Ok(metered.finish())
}

impl Meter {
    fn find(module: &[u8]) -> Result<Option<Self>> {
        let (mut globals, mut exports) = (Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::GlobalSection(all) => globals = all.into_iter().collect(),
                Payload::ExportSection(all) => exports = all.into_iter().flatten().collect(),
                _ => {}
            }
        }
        let index = |name| exports.iter().find(|it| it.name == name).map(|it| it.index);
        let Some((global, out_of_fuel)) = index(FUEL).zip(index(OUT_OF_FUEL)) else {
            return Ok(None);
        };
        let spare = globals.len().try_into()?;
        let address = globals.swap_remove(global as usize)?.init_expr;
        let Operator::I32Const { value } = address.get_operators_reader().read()? else {
            return Err("The fuel has no fixed address.".into());
        };
        let fuel = MemArg {
            offset: value.try_into()?,
            align: 3,
            target: Default::default(),
            ordering: None,
        };
        Ok(Some(Self { fuel, out_of_fuel, spare }))
    }

    /// Burns one for each of the bytes that the value on top of the stack counts, and leaves it there.
    fn burn_length(&self, function: &mut Function) {
        let mut code = function.instructions();
        code.global_set(self.spare).i32_const(0).i32_const(0).i64_load(self.fuel);
        code.global_get(self.spare).i64_extend_i32_u().i64_sub().i64_store(self.fuel);
        code.global_get(self.spare);
    }

    fn burn(&self, function: &mut Function, cost: i64) {
        let mut code = function.instructions();
        code.i32_const(0).i32_const(0).i64_load(self.fuel).i64_const(cost).i64_sub();
        code.i64_store(self.fuel);
        code.i32_const(0).i64_load(self.fuel).i64_const(0).i64_lt_s();
        code.if_(BlockType::Empty).call(self.out_of_fuel).unreachable().end();
    }
}

impl Reencode for Meter {
    type Error = std::convert::Infallible;

    fn parse_global_section(
        &mut self,
        globals: &mut GlobalSection,
        section: GlobalSectionReader,
    ) -> std::result::Result<(), reencode::Error> {
        reencode::utils::parse_global_section(self, globals, section)?;
        let spare = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
        globals.global(spare, &ConstExpr::i32_const(0));
        Ok(())
    }

    fn parse_function_body(
        &mut self,
        code: &mut CodeSection,
        body: FunctionBody,
    ) -> std::result::Result<(), reencode::Error> {
        let mut function = self.new_function_with_parsed_locals(&body)?;
        let operators: Vec<_> =
            body.get_operators_reader()?.into_iter().collect::<wasmparser::Result<_>>()?;
        for (cost, operator) in loop_costs(&operators).into_iter().zip(operators) {
            if matches!(operator, Operator::MemoryCopy { .. } | Operator::MemoryFill { .. }) {
                self.burn_length(&mut function);
            }
            function.instruction(&self.instruction(operator)?);
            if cost > 0 {
                self.burn(&mut function, cost);
            }
        }
        code.function(&function);
        Ok(())
    }
}

/// At the place of each loop, what one turn costs without the loops inside it. A long loop is
/// mostly branches that are not taken, so it is capped.
fn loop_costs(operators: &[Operator]) -> Vec<i64> {
    const MAX_COST: i64 = 400;
    let mut costs = vec![0; operators.len()];
    // For each open block, the innermost loop around or at it.
    let mut open: Vec<Option<usize>> = Vec::new();
    for (at, operator) in operators.iter().enumerate() {
        match operator {
            Operator::Loop { .. } => open.push(Some(at)),
            Operator::Block { .. } | Operator::If { .. } => {
                open.push(open.last().copied().flatten())
            }
            Operator::End => drop(open.pop()),
            _ => {}
        }
        if let Some(&Some(start)) = open.last() {
            let is_call = matches!(operator, Operator::Call { .. } | Operator::CallIndirect { .. });
            costs[start] = (costs[start] + if is_call { CALL_COST } else { 1 }).min(MAX_COST);
        }
    }
    costs
}
