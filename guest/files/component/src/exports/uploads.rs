use crate::wit::exports::satchel::files::uploads::{FileInfo, Guest, Parts, Upload, UploadPage};
use crate::wit::exports::satchel::files::{cancellation, leases};
use crate::wit::satchel::files::body::Reader;
use crate::{Files, imports::host};
use satchel_bindings::types::{Error, Owner, Progress, Properties};
use satchel_bindings::{into_host_source, upload_source::Source};
use satchel_uploads::Session;

type Result<T> = std::result::Result<T, Error>;

fn session(id: &str) -> Result<Session<'static>> {
    Ok(Session::new(host(), id)?)
}

impl Guest for Files {
    fn add(id: String, file: FileInfo, body: &Reader, options: Properties) -> Result<Upload> {
        Ok(session(&id)?.add(&file.into(), body, &options)?.into())
    }

    fn register_stored(
        id: String,
        file: FileInfo,
        blob_ref: String,
        options: Properties,
    ) -> Result<Upload> {
        Ok(session(&id)?.register_stored(&file.into(), &blob_ref, &options)?.into())
    }

    fn process(id: String, upload_id: String) -> Result<Upload> {
        Ok(session(&id)?.process(&upload_id)?.into())
    }

    fn reprocess(id: String, upload_id: String, options: Properties) -> Result<Upload> {
        Ok(session(&id)?.reprocess(&upload_id, &options)?.into())
    }

    fn get(id: String, upload_id: String) -> Result<Upload> {
        Ok(session(&id)?.get(&upload_id)?.into())
    }

    fn list_uploads(id: String, options: Properties) -> Result<UploadPage> {
        let satchel_uploads::UploadPage { uploads, next } = session(&id)?.list(&options)?;
        Ok(UploadPage { uploads: uploads.into_iter().map(Into::into).collect(), next })
    }

    fn mark_used(id: String, upload_ids: Vec<String>, message_id: String) -> Result<()> {
        Ok(session(&id)?.mark_used(&upload_ids, &message_id)?)
    }

    fn delete(id: String, upload_id: String) -> Result<()> {
        Ok(session(&id)?.delete(&upload_id)?)
    }

    fn purge(id: String, upload_id: String) -> Result<()> {
        Ok(session(&id)?.purge(&upload_id)?)
    }

    fn attachment_block(id: String, upload_ids: Vec<String>) -> Result<String> {
        Ok(session(&id)?.attachment_block(&upload_ids)?)
    }

    fn open(id: String, upload_id: String, path: Option<String>) -> Result<Source> {
        Ok(into_host_source(session(&id)?.open(&upload_id, path.as_deref())?)?)
    }

    fn begin_parts(id: String, file: FileInfo, options: Properties) -> Result<Parts> {
        Ok(session(&id)?.begin_parts(&file.into(), &options)?.into())
    }

    fn get_parts(id: String, upload_id: String) -> Result<Parts> {
        Ok(session(&id)?.get_parts(&upload_id)?.into())
    }

    fn put_part(id: String, upload_id: String, number: u32, body: &Reader) -> Result<()> {
        Ok(session(&id)?.put_part(&upload_id, number, body)?)
    }

    fn complete_parts(id: String, upload_id: String) -> Result<Upload> {
        Ok(session(&id)?.complete_parts(&upload_id)?.into())
    }

    fn abort_parts(id: String, upload_id: String) -> Result<()> {
        Ok(session(&id)?.abort_parts(&upload_id)?)
    }

    fn close_session(id: String) -> Result<()> {
        Ok(session(&id)?.close_session()?)
    }

    fn open_session(id: String) -> Result<()> {
        Ok(session(&id)?.open_session()?)
    }

    fn fork_session(id: String, new_session_id: String) -> Result<()> {
        Ok(session(&id)?.fork_session(&new_session_id)?)
    }

    fn delete_session(id: String) -> Result<()> {
        Ok(session(&id)?.delete_session()?)
    }

    fn run_due() -> Result<Option<u64>> {
        Ok(satchel_uploads::run_due(host())?)
    }

    fn recover() -> Result<Option<u64>> {
        Ok(satchel_uploads::recover(host())?)
    }
}

impl cancellation::Guest for Files {
    fn cancel_upload(id: String, upload_id: String) -> Result<()> {
        Ok(session(&id)?.cancel(&upload_id)?)
    }
}

impl leases::Guest for Files {
    fn renew(Owner { session_id, upload_id }: Owner) -> Result<bool> {
        Ok(satchel_uploads::renew_lease(host(), &satchel_host::Owner { session_id, upload_id })?)
    }
}

impl From<FileInfo> for satchel_uploads::FileInfo {
    fn from(FileInfo { filename, mime_type, size, sha256 }: FileInfo) -> Self {
        Self { filename, mime_type, size, sha256 }
    }
}

impl From<satchel_uploads::Parts> for Parts {
    fn from(parts: satchel_uploads::Parts) -> Self {
        let satchel_uploads::Parts { upload_id, size, part_size, part_count, received, expires_at } =
            parts;
        Self { upload_id, size, part_size, part_count, received, expires_at, extra: Vec::new() }
    }
}

impl From<satchel_uploads::Upload> for Upload {
    fn from(upload: satchel_uploads::Upload) -> Self {
        let lower = |satchel_host::Progress { stage, done, total }| Progress { stage, done, total };
        Self {
            upload_id: upload.upload_id,
            session_id: upload.session_id,
            filename: upload.filename,
            mime_type: upload.mime_type,
            size: upload.size,
            sha256: upload.sha256,
            status: upload.status.as_str().into(),
            base_path: upload.base_path,
            original_name: upload.original_name,
            blob_ref: upload.blob_ref,
            created_at: upload.created_at,
            completed_at: upload.completed_at,
            attempts: upload.attempts,
            used_in_message_id: upload.used_in_message_id,
            extracted_content: upload.extracted_content,
            artifacts: upload.artifacts.into_iter().map(Into::into).collect(),
            capabilities: upload.capabilities,
            warnings: upload.warnings.into_iter().map(Into::into).collect(),
            pages: upload.pages,
            error: upload.error.map(Into::into),
            progress: upload.progress.map(lower),
            extra: Vec::new(),
        }
    }
}
