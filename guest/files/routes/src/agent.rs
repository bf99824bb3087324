//! The routes for an agent in any language: its tools, and its files put before a model.

use crate::Response;
use crate::handlers::Call;
use crate::spool::Spool;
use satchel_host::Body;
use satchel_io::{Error, Properties, Result, Sink, SinkWriter, Source, memory::MemorySource};
use satchel_library::{Scratch, Session};
use satchel_model::{messages, pack::FileReport};
use satchel_tools::{Answer, Definition, SentFile};
use serde_json::{Value, json};

/// What a client may say in the query. Limits and the choice of tools are the host's alone.
const OPTIONS: [&str; 8] =
    ["provider", "model", "format", "sdkProvider", "sdkModelId", "tokenBudget", "baseUrl", "paper"];

pub fn list_tools(call: &Call) -> Result<Response> {
    let usable = satchel_tools::usable(call.host.control.settings(), &options(call))?;
    let tools: Vec<_> = usable.iter().map(Definition::to_json).collect();
    Ok(Response::json(200, json!({ "tools": tools })))
}

pub fn call_tool(call: &Call) -> Result<Response> {
    let input = call.json()?.into_json();
    let Answer { text, content, is_error, sent, .. } =
        satchel_tools::call(&session(call)?, &call.target.rest, &input)?;
    let content: Value = serde_json::from_str(&content).unwrap_or_default();
    let sent = sent.map(|SentFile { upload_id, name, mime_type, size, url }| {
        json!({ "uploadId": upload_id, "name": name, "mimeType": mime_type, "size": size, "url": url })
    });
    let answer = json!({ "text": text, "content": content, "isError": is_error, "sent": sent });
    Ok(Response::json(200, answer))
}

pub fn for_model(call: &Call, spool: Option<Box<dyn Sink>>) -> Result<Response> {
    let session = session(call)?;
    session.settings.require_provider()?;
    let (history, _scratch) = receive(&session, call.body)?;
    let mut answer = Spool::new(spool);
    answer.write(br#"{"messages":"#)?;
    let reports = messages::for_model(&session, &*history, &mut answer)?;
    let files: Value = reports.into_iter().map(describe).collect();
    answer.write(format!(r#","files":{files}}}"#).as_bytes())?;
    Ok(Response::new(200, "application/json", answer.into_content())
        .with("cache-control", "no-store"))
}

fn options(call: &Call) -> Properties {
    let mut options = call.request.query();
    options.retain(|(name, _)| OPTIONS.contains(&&**name));
    options
}

fn session<'a>(call: &'a Call) -> Result<Session<'a>> {
    Session::new(call.host, &call.target.session_id, &options(call))
}

/// A history is read by range. One that is too long to hold waits in a scratch folder.
fn receive<'a>(
    session: &'a Session,
    body: &dyn Body,
) -> Result<(Box<dyn Source>, Option<Scratch<'a>>)> {
    let limits = &session.limits().uploads;
    let mut chunk = Vec::new();
    while chunk.len() as u64 <= limits.max_request_bytes {
        match body.next(body.chunk_bytes())? {
            more if more.is_empty() => return Ok((Box::new(MemorySource::new(chunk)), None)),
            more => chunk.extend(more),
        }
    }
    let (scratch, max) = (Scratch::new(session)?, limits.max_history_bytes);
    let mut file = SinkWriter::new(scratch.folder.create("history")?);
    while !chunk.is_empty() {
        file.put(&chunk)?;
        if file.size() > max {
            let message = format!("The history has more than {max} bytes (maxHistoryBytes).");
            return Err(Error::too_large(message));
        }
        chunk = body.next(body.chunk_bytes())?;
    }
    file.finish()?;
    Ok((scratch.folder.open("history")?, Some(scratch)))
}

fn describe(report: FileReport) -> Value {
    let FileReport { message, url, filename, outcome, reason, bytes, tokens } = report;
    let mut file = json!({
        "message": message,
        "url": url,
        "filename": filename,
        "outcome": outcome,
        "bytes": bytes,
        "tokens": tokens,
    });
    if let Some(reason) = reason {
        file["reason"] = reason.into();
    }
    file
}
