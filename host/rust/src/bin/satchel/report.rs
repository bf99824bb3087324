//! The report of `convert --json`.

use satchel::{Artifact, Error, Outcome, Stats};
use serde_json::{Map, Value, json};

pub fn report(mime_type: Option<&str>, outcome: Result<&Outcome, &Error>, stats: Stats) -> Value {
    let nothing = Outcome::default();
    let Outcome { artifacts, capabilities, warnings, pages, .. } = outcome.unwrap_or(&nothing);
    let flags: Map<_, _> =
        capabilities.iter().map(|flag| (flag.to_string(), true.into())).collect();
    let remark = |code: &str, message: &str| json!({ "code": code, "message": message });
    let warnings: Vec<_> = warnings.iter().map(|each| remark(&each.code, &each.message)).collect();
    without_nulls(json!({
        "status": if outcome.is_ok() { "ready" } else { "failed" },
        "error": outcome.err().map(|error| remark(error.code.as_str(), &error.message)),
        "mimeType": mime_type,
        "pages": pages,
        "capabilities": flags,
        "artifacts": artifacts.iter().map(artifact).collect::<Vec<_>>(),
        "warnings": warnings,
        "stats": {
            "peakMemoryBytes": stats.peak_memory_bytes,
            "bytesRead": stats.bytes_read,
            "reads": stats.reads,
            "hostCalls": stats.host_calls,
            "elapsedMs": stats.elapsed.as_millis() as u64,
        },
    }))
}

fn artifact(artifact: &Artifact) -> Value {
    without_nulls(json!({
        "path": artifact.path,
        "mimeType": artifact.mime_type,
        "role": artifact.role.as_str(),
        "size": artifact.size,
        "page": artifact.page,
        "description": artifact.description,
    }))
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
