//! The agent's tools. `wit/tools.wit` lists the options of a call.

use super::parse;
use crate::runtime::exports::tools as wit;
use crate::{Options, Result, SentFile, Session};
use serde_json::Value;

/// The tools of `docs/tools.md`. [`Options::tools`] chooses among them.
#[derive(Clone)]
pub struct Tools(Session);

/// A tool, as a provider's request lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolDefinition {
    /// What [`Tools::call`] knows it by.
    pub name: String,
    /// For the model.
    pub description: String,
    /// A JSON Schema.
    pub input_schema: Value,
}

/// What a tool answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolResult {
    /// Bounded, and says how to get more.
    pub text: String,
    /// An array of the text and then any reference, which [`Session::for_model`] resolves.
    pub content: Value,
    /// Whether the model asked for something that cannot be done. The text says why.
    pub is_error: bool,
    /// The snapshot that `send_file` took.
    pub sent: Option<SentFile>,
}

impl Session {
    /// Tools with which an agent reads this session's uploads and sends files back.
    pub fn tools(&self) -> Tools {
        Tools(self.clone())
    }
}

impl Tools {
    /// What to tell the model.
    pub fn definitions(&self) -> Result<Vec<ToolDefinition>> {
        self.definitions_for(&Options::new())
    }

    /// Those that are of use to the model that `options` choose.
    pub fn definitions_for(&self, options: &Options) -> Result<Vec<ToolDefinition>> {
        let all = self.0.satchel.call(options, |call| {
            call.models()?.call_usable_tools(&mut *call.store, &options.properties)
        })??;
        let lift = |wit::Definition { name, description, input_schema }| {
            Ok(ToolDefinition { name, description, input_schema: parse(input_schema)? })
        };
        all.into_iter().map(lift).collect()
    }

    /// Runs a tool. A mistake of the model's is a result; only a fault of the host is an error.
    /// `send_file` answers with a link: for a directive, use [`Turn`](crate::Turn).
    pub fn call(&self, name: &str, input: &Value, options: &Options) -> Result<ToolResult> {
        Ok(self.call_with_directive(name, input, options)?.0)
    }

    /// The result of MCP's `tools/list`.
    pub fn list_for_mcp(&self, options: &Options) -> Result<Value> {
        parse(self.0.satchel.call(options, |call| {
            call.mcp()?.call_list_tools(&mut *call.store, &options.properties)
        })??)
    }

    /// Runs a tool, and returns the result of MCP's `tools/call`, with its pictures.
    pub fn call_for_mcp(&self, name: &str, input: &Value, options: &Options) -> Result<Value> {
        let (id, input) = (&self.0.id, input.to_string());
        let (result, ()) = self.0.collect(options, |call, output| {
            call.mcp()?.call_call_tool(
                &mut *call.store,
                id,
                name,
                &input,
                &options.properties,
                output,
            )
        })?;
        Ok(result)
    }

    pub(super) fn call_with_directive(
        &self,
        name: &str,
        input: &Value,
        options: &Options,
    ) -> Result<(ToolResult, Option<Value>)> {
        let (Session { satchel, id }, input) = (&self.0, input.to_string());
        let wit::Answer { text, content, is_error, directive, sent } = satchel
            .call(options, |call| {
                call.tools()?.call_call(&mut *call.store, id, name, &input, &options.properties)
            })??;
        let result = ToolResult { text, content: parse(content)?, is_error, sent };
        Ok((result, directive.map(parse).transpose()?))
    }
}
