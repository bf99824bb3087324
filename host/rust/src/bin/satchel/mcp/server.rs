//! A session's tools as an MCP server, on whichever transport.

use super::folder::ServedFolder;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};
use satchel::{Options, Result, Session};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::task::spawn_blocking;

#[derive(Clone)]
pub struct Server {
    pub session: Session,
    pub options: Options,
    /// Whose files are the session's uploads, if a folder's are.
    pub folder: Option<Arc<ServedFolder>>,
}

impl Server {
    fn call(&self, name: &str, input: &Value) -> Result<Value> {
        let gaps = self.folder.as_ref().map(|folder| folder.refresh(&self.session)).transpose()?;
        let mut result = self.session.tools().call_for_mcp(name, input, &self.options)?;
        // These two answer for the whole folder.
        let is_about_all =
            name == "list_uploads" || name == "search_upload" && input["upload"].is_null();
        if let Some((gaps, content)) =
            gaps.flatten().filter(|_| is_about_all).zip(result["content"].as_array_mut())
        {
            content.push(json!({ "type": "text", "text": gaps }));
        }
        Ok(result)
    }

    /// A store's own words may hold paths or secrets, so only the log has them.
    async fn answer<T: DeserializeOwned>(
        &self,
        work: impl FnOnce(Self) -> Result<Value> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let server = self.clone();
        let fault = |error: &dyn std::error::Error| {
            tracing::error!("{error}");
            ErrorData::internal_error("The tool could not be run. The server's log says why.", None)
        };
        let json = spawn_blocking(|| work(server)).await.map_err(|error| fault(&error))?;
        let json = json.map_err(|error| match error.status {
            Some(400..500) => ErrorData::invalid_request(error.message, None),
            _ => fault(&error),
        })?;
        serde_json::from_value(json).map_err(|error| fault(&error))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("satchel", env!("CARGO_PKG_VERSION")));
        match &self.folder {
            Some(folder) => info.with_instructions(folder.instructions()),
            None => info,
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = self.answer(|server| server.session.tools().list_for_mcp(&server.options));
        listed.await.map(|listed: ListToolsResult| ListToolsResult::with_all_items(listed.tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let input = Value::Object(request.arguments.unwrap_or_default());
        let CallToolResult { content, is_error, .. } =
            self.answer(move |server| server.call(&request.name, &input)).await?;
        let result =
            if is_error == Some(true) { CallToolResult::error } else { CallToolResult::success };
        Ok(result(content).into())
    }
}
