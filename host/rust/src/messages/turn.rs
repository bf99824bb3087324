//! One turn of smooth-operator's protocol.

use super::parse;
use crate::runtime::exports::transfer as wit;
use crate::{Dropped, Options, Result, Session, ToolResult, TurnFile, TurnImage, UploadSource};
use serde_json::Value;

/// What a `send_message` frame brought, and the turn's directive slot.
#[derive(Clone)]
pub struct Turn {
    /// The plain text, for retrieval.
    pub text: String,
    /// The user message, safe to log: [`Session::for_model`] resolves its images.
    pub message: Value,
    /// For the model.
    pub images: Vec<TurnImage>,
    /// For the agent's tools. The model never sees them.
    pub files: Vec<TurnFile>,
    /// What was left out of the frame, and after [`finish`](Self::finish), of the response.
    pub dropped: Vec<Dropped>,
    /// The slot, which any tool may overwrite. Null is empty.
    pub directive: Value,
    session: Session,
}

impl Session {
    /// Reads a `send_message` frame and stores its attachments. A malformed entry is dropped
    /// alone; a frame without a `message` is refused.
    pub fn begin_turn(&self, frame: impl Into<Vec<u8>>, options: &Options) -> Result<Turn> {
        let wit::Turn { text, message, images, files, dropped } =
            self.satchel.call(options, |call| {
                let frame = call.lend(UploadSource::from_bytes(frame))?;
                call.transfer()?.call_begin_turn(
                    &mut *call.store,
                    &self.id,
                    frame,
                    &options.properties,
                )
            })??;
        let (message, directive, session) = (parse(message)?, Value::Null, self.clone());
        Ok(Turn { text, message, images, files, dropped, directive, session })
    }
}

impl Turn {
    /// As [`Tools::call`](crate::Tools::call), but `send_file` adds its file to the directive.
    pub fn call_tool(
        &mut self,
        name: &str,
        input: &Value,
        options: &Options,
    ) -> Result<ToolResult> {
        let options =
            options.clone().set("delivery", "directive").set("directive", &self.directive);
        let (result, directive) =
            self.session.tools().call_with_directive(name, input, &options)?;
        if let Some(directive) = directive {
            self.directive = directive;
        }
        Ok(result)
    }

    /// Drains the slot onto an `eventual_response` frame. With an empty slot the frame is
    /// unchanged.
    pub fn finish(&mut self, response: &Value) -> Result<Value> {
        let (id, response, slot) =
            (&self.session.id, response.to_string(), self.directive.to_string());
        let (frame, lost) = self.session.collect(&Options::new(), |call, output| {
            call.transfer()?.call_finish_turn(&mut *call.store, id, &response, Some(&slot), output)
        })?;
        self.directive = Value::Null;
        self.dropped.extend(lost);
        Ok(frame)
    }
}
