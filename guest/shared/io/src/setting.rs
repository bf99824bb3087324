//! The names of the settings that are no [`Options`](crate::Options) of a conversion. Like those,
//! they travel as named strings, and are read with [`property`](crate::property).

use crate::{Declared, Group};

/// Uploads in one page of a list.
pub const DEFAULT_LIMIT: u32 = 100;
/// Tokens in one chunk.
pub const DEFAULT_TOKENS: u64 = 500;
/// The prefix that OpenBot uses.
pub const DEFAULT_URL_PREFIX: &str = "/api/attachments/";

/// Declares groups of settings, each as `CONSTANT "name": "values" = default,`. A name that ends
/// in a dot is a prefix.
macro_rules! settings {
    ($($(#[doc = $group_doc:literal])+ $title:literal {$(
        $(#[doc = $doc:literal])+ $constant:ident $name:literal: $values:literal $(= $default:expr)?,
    )*})*) => {
        $($($(#[doc = $doc])+ pub const $constant: &str = $name;)*)*

        /// Every setting.
        pub fn declared() -> Vec<Group> {
            vec![$(Group {
                title: $title,
                doc: concat!($($group_doc),+),
                items: vec![$(Declared {
                    name: $name,
                    values: $values,
                    default: None$(.or(Some($default.to_string())))?,
                    doc: concat!($($doc),+),
                },)*],
            },)*]
        }
    };
}

settings! {
    /// A call that makes an upload takes these beside the [options](#options) of its conversion.
    "Uploads" {
        /// Makes the call safe to repeat: the same file under the same key gives the same upload.
        /// On the routes it is the header `Idempotency-Key`.
        IDEMPOTENCY_KEY "idempotencyKey": "string",
        /// Marks the upload as used in this message from the start.
        MESSAGE_ID "messageId": "string",
        /// Asks for parts of this many bytes, for an upload in parts. The answer has the size that
        /// counts: see `partBytes` among the [limits](#uploads-and-sessions).
        PART_SIZE "partSize": "number",
    }

    /// These go with a file that is converted, drawn or stored as a document for a model.
    "Single files" {
        /// Names the file.
        FILENAME "filename": "string",
        /// Declares the file's type. Its bytes decide the type, so this only breaks ties.
        MIME_TYPE "mimeType": "string",
        /// Sets the pixels along the longer side of a page that is drawn, from 1 to 8,192. Unless
        /// set, the picture fits `modelImageEdge` and `modelImageBytes`.
        EDGE "edge": "number",
    }

    /// A list comes in pages, with the oldest upload first.
    "Listing uploads" {
        /// Goes on after an earlier page. Pass that page's `next`.
        AFTER "after": "string",
        /// Bounds the uploads in one page, up to 1,000. Without `brief`, a page may end sooner.
        LIMIT "limit": "number" = DEFAULT_LIMIT,
        /// Lists only the uploads that no message has used yet.
        PENDING "pending": "boolean" = false,
        /// Leaves out each upload's text and artifacts.
        BRIEF "brief": "boolean" = false,
    }

    /// These go with the calls that read [blocks](blocks.md).
    "Blocks and chunks" {
        /// Reads a member of the upload, named by the path of its Markdown among the artifacts.
        FILE "file": "string",
        /// Bounds the estimated tokens of one chunk, from 16 to 100,000.
        TOKENS "tokens": "number" = DEFAULT_TOKENS,
        /// Gives the quotation whose place in the file is wanted.
        QUOTE "quote": "string",
        /// Goes on after an earlier page. Pass that page's `next`.
        CURSOR "cursor": "number",
    }

    /// These choose the model that files are [prepared for](providers.md), in a request or in a
    /// tool's answer.
    "Models" {
        /// Chooses the shape of the messages, and the limits that they must fit.
        PROVIDER "provider": "anthropic|openrouter|openai-chat|openai-responses|gemini|bedrock|text-only",
        /// Names the provider's model, which may take more or less than the provider's others.
        MODEL "model": "string",
        /// Chooses the limits by the `provider` of an AI SDK model, if `provider` is not set.
        SDK_PROVIDER "sdkProvider": "string",
        /// Gives the `modelId` of that AI SDK model.
        SDK_MODEL_ID "sdkModelId": "string",
        /// Says that the adapter was made for an earlier AI SDK, and so drops files in a tool's
        /// result. Satchel's middleware sets it.
        SDK_ADAPTER_IS_OLD "sdkAdapterIsOld": "boolean" = false,
        /// Writes the AI SDK's messages or an MCP tool result, in place of the provider's own
        /// shape.
        FORMAT "format": "ai-sdk|mcp",
        /// Bounds the estimated tokens of all files in a request. Unless set, it is [that of the
        /// model](providers.md#limits), or 100,000 for an unknown one.
        TOKEN_BUDGET "tokenBudget": "number",
        /// Overrides [entries](#model-entries) for one provider, as `providers.bedrock.citations`.
        PROVIDERS_PREFIX "providers.": "entries",
        /// Overrides [entries](#model-entries) for the adapters and models that match two patterns,
        /// as `models.acme.chat vision-*.maxImages`.
        MODELS_PREFIX "models.": "entries",
        /// Says that the messages being stored stand before the conversation, as a system prompt
        /// does. A document in them is then refused.
        PREAMBLE "preamble": "boolean" = false,
        /// Says what stands before an upload's id in the URL of an attachment in an
        /// [AG-UI](protocols.md) run.
        URL_PREFIX "urlPrefix": "string" = DEFAULT_URL_PREFIX,
    }

    /// These go with a call of one of the [tools](#tools).
    "Tool calls" {
        /// Offers only the tools of these names, and refuses any other. Unless set, all are
        /// offered.
        TOOLS "tools": "list",
        /// Hides each upload that no message has used yet, such as a file that is attached but not
        /// sent. No tool then lists, searches, reads or sends it.
        USED_ONLY "usedOnly": "boolean" = false,
        /// Sets the page size of the files that the tools make.
        PAPER "paper": "a4|letter" = "a4",
        /// Says what stands before `/sessions/` in the link to a file that `send_file` has sent.
        BASE_URL "baseUrl": "string",
        /// Says how `send_file` hands a file over: as a link, in the directive of a
        /// [turn](protocols.md#smooth-operator), or by its path where the workspace is the person's
        /// own folder.
        DELIVERY "delivery": "link|directive|in-place" = "link",
        /// Gives the JSON of the turn's directive so far, to which `send_file` adds its file.
        /// Satchel's turns set it.
        DIRECTIVE "directive": "string",
    }

    /// These are given once, for all sessions.
    "The host" {
        /// Accepts only uploads of these types, such as `image/*,application/pdf`. Unless set, any
        /// type is accepted.
        ALLOWED_TYPES "allowedTypes": "list",
        /// Lets pages from these origins call the [routes](routes.md), or with `*` from any.
        CORS "cors": "list",
    }

    /// Satchel's own hosts set these themselves. They matter only if you run the components from a
    /// host of your own.
    "Writing a host" {
        /// States the bytes of memory that a conversion may have. `maxImageMemory` and
        /// `maxDecoderMemory` follow from it.
        HOST_MEMORY "hostMemory": "number",
        /// Names this process among several that [share their
        /// stores](servers.md#how-processes-share-the-work). It is random, and new at each start.
        HOST_ID "hostId": "string",
        /// With `false`, the host lacks the component `workbench`, and the tools that need it are
        /// not offered.
        HAS_WORKBENCH "hasWorkbench": "boolean" = true,
        /// Converts an upload only when a call first needs its text, as for a folder that is served
        /// over MCP.
        CONVERT_ON_USE "convertOnUse": "boolean" = false,
        /// Goes with an upload from a served folder, and gives the path of the folder that holds
        /// the file.
        FOUND_IN "foundIn": "string",
    }
}
