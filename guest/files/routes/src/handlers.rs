//! What each route does.

use crate::json_body::JsonBody;
use crate::request::required;
use crate::route::{Route, Target};
use crate::{Request, Response, agent, download, form, pages};
use satchel_blocks::View;
use satchel_host::{Body, Host};
use satchel_io::{Error, Properties, Result, Sink, property};
use satchel_uploads::{Parts, Session, Upload};
use serde_json::{Map, json};

pub struct Call<'a> {
    pub host: Host<'a>,
    pub session: Session<'a>,
    pub target: Target,
    pub request: &'a Request,
    pub body: &'a dyn Body,
}

impl Call<'_> {
    pub fn answer(&self, spool: Option<Box<dyn Sink>>) -> Result<Response> {
        let Self { session, request, body, target, .. } = self;
        let id = target.upload_id.as_deref().unwrap_or_default();
        let done = |()| Response::bare(204);
        match target.route {
            Route::DeleteSession => session.delete_session().map(done),
            Route::CloseSession => session.close_session().map(done),
            Route::OpenSession => session.open_session().map(done),
            Route::Limits => Ok(self.limits()),
            Route::Upload => self.upload(),
            Route::UploadAsync => form::add(session, request, *body).map(queued),
            Route::RegisterStored => self.register_stored().map(queued),
            Route::MarkUsed => self.mark_used().map(done),
            Route::List => self.list(),
            Route::Attachments => self.attachments(),
            Route::Get => Response::serialized(200, &session.get(id)?.into_json()),
            Route::Delete => match property(&request.query(), "purge")? {
                Some(true) => session.purge(id).map(done),
                _ => session.delete(id).map(done),
            },
            Route::Reprocess => session.reprocess(id, &self.options(&self.json()?)).map(queued),
            Route::Download => {
                session.atomically(|| download::serve(session, id, &target.rest, request))
            }
            Route::Page => pages::serve(self.host, target, request),
            Route::Blocks(view) => self.blocks(id, view),
            Route::ListTools => agent::list_tools(self),
            Route::CallTool => agent::call_tool(self),
            Route::ForModel => agent::for_model(self, spool),
            Route::BeginParts => {
                let json = self.json()?;
                Ok(parts(201, &session.begin_parts(&json.file()?, &self.options(&json))?))
            }
            Route::GetParts => Ok(parts(200, &session.get_parts(id)?)),
            Route::AbortParts => session.abort_parts(id).map(done),
            Route::CompleteParts => session.complete_parts(id).map(queued),
            Route::PutPart => {
                let not_a_number = |_| Error::invalid_argument("A part is named by its number.");
                session.put_part(id, target.rest.parse().map_err(not_a_number)?, *body).map(done)
            }
        }
    }

    fn upload(&self) -> Result<Response> {
        let added = form::add(&self.session, self.request, self.body)?;
        let upload = self.session.process(&added.upload_id)?;
        let answer = json!({
            "uploadId": upload.upload_id,
            "status": upload.status,
            "extractedContent": upload.extracted_content,
            "error": upload.error.as_ref().map(|error| &error.message),
            "errorCode": upload.error.as_ref().map(|error| error.code.as_str()),
        });
        Ok(Response::json(201, answer))
    }

    fn register_stored(&self) -> Result<Upload> {
        let json = self.json()?;
        self.session.register_stored(&json.file()?, &json.text("blobRef")?, &self.options(&json))
    }

    fn mark_used(&self) -> Result<()> {
        let json = self.json()?;
        self.session.mark_used(&json.ids("uploadIds")?, &json.text("messageId")?)
    }

    fn list(&self) -> Result<Response> {
        let options = [self.request.query(), vec![("brief".into(), "true".into())]].concat();
        let page = self.session.list(&options)?;
        let uploads: Vec<_> = page.uploads.into_iter().map(Upload::into_json).collect();
        Ok(Response::json(200, json!({ "uploads": uploads, "next": page.next })))
    }

    fn blocks(&self, upload_id: &str, view: &str) -> Result<Response> {
        let mut query = self.request.query();
        let view = View::new(view, &query)?;
        query.retain(|(name, _)| name == "file");
        let session = satchel_library::Session::new(self.host, &self.target.session_id, &query)?;
        let page = satchel_library::read_upload(&session, upload_id, &view)?;
        let next = page.next.map(|cursor| format!(r#","next":"{cursor}""#)).unwrap_or_default();
        let json = format!(r#"{{"items":[{}]{next}}}"#, page.items.join(","));
        Ok(Response::text(200, "application/json", json))
    }

    fn limits(&self) -> Response {
        let values = self.session.limits().values().into_iter();
        let limits: Map<_, _> = values.map(|(name, value)| (name.into(), value.into())).collect();
        Response::json(
            200,
            json!({ "limits": limits, "allowedTypes": self.session.allowed_types() }),
        )
    }

    fn attachments(&self) -> Result<Response> {
        let ids: String = required("uploadIds", property(&self.request.query(), "uploadIds")?)?;
        let ids: Vec<_> = ids.split(',').map(String::from).collect();
        Ok(Response::text(200, "text/plain; charset=utf-8", self.session.attachment_block(&ids)?))
    }

    fn options(&self, json: &JsonBody) -> Properties {
        self.request.options(&json.properties())
    }

    pub fn json(&self) -> Result<JsonBody> {
        JsonBody::read(self.body, self.session.limits().uploads.max_request_bytes)
    }
}

fn queued(upload: Upload) -> Response {
    Response::json(202, json!({ "uploadId": upload.upload_id, "status": upload.status }))
}

fn parts(status: u16, parts: &Parts) -> Response {
    let answer = json!({
        "uploadId": parts.upload_id,
        "size": parts.size,
        "partSize": parts.part_size,
        "partCount": parts.part_count,
        "received": parts.received,
        "expiresAt": parts.expires_at,
    });
    Response::json(status, answer)
}
