//! All that is known of providers, adapters and models. Each row is a list of the entries that a
//! host can also set; `provider=NAME` starts from that provider's.
//!
//! Where a vendor's models or hosts differ, a row has the strictest figure: a request over a limit
//! fails, and so does every later one. MB is 10⁶ bytes.

use crate::Format;

/// What a provider takes if nothing is known of the model.
pub(crate) struct Named {
    pub name: &'static str,
    pub format: Format,
    /// The adapter that calls the same API.
    pub adapter: &'static str,
    pub entries: &'static str,
}

pub(crate) const PROVIDERS: [Named; 7] = [
    // The edge is that for requests with over 20 images. It holds for all, so that the 21st image
    // does not change the first 20.
    Named {
        name: "anthropic",
        format: Format::Anthropic,
        adapter: "anthropic.messages",
        entries: "maxRequestBytes=30000000 maxPages=100 maxImageBytes=3750000 maxImageEdge=2000 \
                  maxImages=100 filesInToolResults=true citesText=true",
    },
    // It routes to any model, so it takes what the strict ones take.
    Named {
        name: "openrouter",
        format: Format::OpenAiChat,
        adapter: "openrouter",
        entries: "provider=anthropic filesInToolResults=false citesText=false",
    },
    Named {
        name: "openai-chat",
        format: Format::OpenAiChat,
        adapter: "openai.chat",
        entries: "maxRequestBytes=50000000 maxDocumentBytes=49999999 maxTotalDocumentBytes=50000000 \
                  maxImageBytes=20000000 maxImageEdge=2048 maxImages=500 pricing=gpt bindsThinking=false",
    },
    Named {
        name: "openai-responses",
        format: Format::OpenAiResponses,
        adapter: "openai.responses",
        entries: "provider=openai-chat filesInToolResults=true",
    },
    Named {
        name: "gemini",
        format: Format::Gemini,
        adapter: "google.generative-ai",
        entries: "maxRequestBytes=20000000 maxDocumentBytes=50000000 maxPages=1000 maxImageEdge=3072 \
                  maxImages=3600 types=png,jpg,webp,heic,wav,mp3,aac,ogg,flac,m4a,mp4,webm,mov \
                  filesInToolResults=true takesOwnFiles=true pricing=gemini bindsThinking=false",
    },
    Named {
        name: "bedrock",
        format: Format::Bedrock,
        adapter: "amazon-bedrock",
        entries: "provider=anthropic maxRequestBytes=20000000 maxDocumentBytes=4500000 maxDocuments=5 \
                  maxImages=20 plainNames=true",
    },
    Named { name: "text-only", format: Format::OpenAiChat, adapter: "", entries: TEXT },
];

const TEXT: &str = "maxDocuments=0 maxImages=0";

/// What an adapter of the AI SDK, and the host behind it, let through.
pub(crate) struct Adapter {
    /// Patterns for a model's `provider`.
    pub ids: &'static str,
    /// The provider whose entries a model has that no row of [`MODELS`] names.
    pub assumes: &'static str,
    /// These can only narrow what the model takes.
    pub bounds: &'static str,
}

const fn adapter(ids: &'static str, assumes: &'static str, bounds: &'static str) -> Adapter {
    Adapter { ids, assumes, bounds }
}

/// Chat Completions turns a file in a tool's result into text, and only some servers take a PDF.
const CHAT: &str = "filesInToolResults=false takesOwnFiles=false citesText=false maxDocuments=0 types=png,jpg,gif,webp";

/// The first that matches counts.
#[rustfmt::skip]
pub(crate) const ADAPTERS: [Adapter; 21] = [
    adapter("anthropic.messages anthropic", "anthropic", ""),
    adapter("bedrock.anthropic.messages", "anthropic", "maxRequestBytes=20000000 maxPages=100"),
    adapter("googleVertex.anthropic.messages vertex.anthropic.messages", "anthropic", "maxPages=100"),
    adapter("amazon-bedrock", "text-only", "maxRequestBytes=20000000 maxDocumentBytes=4500000 maxDocuments=5 \
        maxPages=100 maxImageBytes=3750000 maxImages=20 plainNames=true citations=true takesOwnFiles=false"),
    adapter("openai.chat", "openai-chat", "filesInToolResults=false takesOwnFiles=false citesText=false \
        types=png,jpg,gif,webp,wav,mp3"),
    adapter("openai.responses", "openai-responses", "takesOwnFiles=false citesText=false types=png,jpg,gif,webp"),
    // An Azure deployment has a name of the user's choice.
    adapter("azure.chat", "openai-chat", "filesInToolResults=false maxImages=50 takesOwnFiles=false citesText=false \
        types=png,jpg,gif,webp,wav,mp3"),
    adapter("azure.responses", "openai-responses", "maxImages=50 takesOwnFiles=false citesText=false \
        types=png,jpg,gif,webp"),
    adapter("azure.deepseek deepseek.responses cloudflare", "text-only", CHAT),
    adapter("google.generative-ai google.generative-ai.interactions", "gemini", ""),
    adapter("google.vertex.*", "gemini", "maxImageBytes=7000000 maxImages=900"),
    adapter("mistral.chat mistral.conversation", "openai-chat", "maxImages=8 maxImageBytes=7500000 \
        filesInToolResults=false takesOwnFiles=false types=png,jpg,gif,webp"),
    adapter("xai.responses", "openai-responses", "maxDocuments=0 types=png,jpg"),
    adapter("xai.chat", "openai-chat", "maxDocuments=0 types=png,jpg filesInToolResults=false"),
    // An image of the greatest size still leaves a third of the request to the rest.
    adapter("groq.chat", "text-only", "maxDocuments=0 maxImages=5 maxRequestBytes=4000000 maxImageBytes=1900000 \
        filesInToolResults=false types=png,jpg,webp"),
    // A gateway may route Claude to Bedrock.
    adapter("gateway", "text-only", "maxRequestBytes=20000000 maxPages=100"),
    adapter("openrouter openrouter.chat", "text-only", "maxRequestBytes=20000000 maxPages=100 \
        filesInToolResults=false takesOwnFiles=false citesText=false"),
    // Workers AI, Vertex's and Bedrock's open models, and all that is compatible with OpenAI.
    adapter("*.chat", "text-only", CHAT),
    adapter("*.responses", "text-only", "takesOwnFiles=false citesText=false types=png,jpg,gif,webp"),
    adapter("*.messages", "text-only", "takesOwnFiles=false types=png,jpg,gif,webp"),
    adapter("*", "text-only", TEXT),
];

/// For a model that takes pictures, and of which no more is known.
const VISION: &str = "provider=openai-chat maxDocuments=0 maxImages=5 maxImageBytes=3750000 maxImageEdge=2000 \
                      types=png,jpg";

/// Patterns for a model's name, in lower case, with hyphens for dots and without its vendor or
/// region, and their entries. All that match count, in this order.
#[rustfmt::skip]
pub(crate) const MODELS: [(&str, &str); 22] = [
    // Bedrock's inference profiles do not name their model, and are most often Claude.
    ("application-inference-profile/*", "provider=anthropic"),
    ("claude*", "provider=anthropic citations=true"),
    ("claude-opus-4-6* claude-opus-4-7* claude-opus-4-8* claude-sonnet-4-6* claude-opus-5* claude-sonnet-5* \
      claude-fable-*", "tokenBudget=400000 maxPages=600"),
    ("claude-3-haiku* claude-3-sonnet* claude-3-opus* claude-3-5-sonnet-20240620*", "maxDocuments=0 citesText=false"),
    ("gpt-4o* chatgpt-4o* gpt-4-1* gpt-4-turbo* gpt-5* gpt-6* o1* o3* o4*", "provider=openai-responses"),
    ("gpt-4-1* gpt-5* gpt-6*", "tokenBudget=200000"),
    ("gpt-5*-chat*", "tokenBudget=100000"),
    ("gemini*", "provider=gemini tokenBudget=400000"),
    ("gemini-1* gemini-2*", "filesInToolResults=false pricing=gemini-2"),
    ("gemini*-image* *nano-banana*", "provider=gemini maxImages=14 tokenBudget=25000 filesInToolResults=false \
      types=png,jpg,webp,heic"),
    ("nova-lite* nova-pro* nova-premier* nova-2-*", "provider=anthropic bindsThinking=false citesText=false \
      types=png,jpg,gif,webp,mp4,webm,mov"),
    ("pixtral* mistral-medium* mistral-small* mistral-large* magistral* ministral*", "provider=openai-chat maxImages=8 \
      maxImageBytes=7500000"),
    ("grok-4* grok-5* grok-*vision*", "provider=openai-responses maxDocuments=0 types=png,jpg"),
    ("llama-4* llama4* llava* gemma-3* gemma-4* kimi-k2-5* kimi-k2-6* kimi-k2-7* qwen*-vl* llama*-vision* \
      deepseek*-vision*", VISION),
    ("llama-3-2*-vision*", "maxImages=1"),
    // As Bedrock names them. There only Claude and Nova take a picture in a tool's result.
    ("openai-gpt* xai-grok*", "filesInToolResults=false"),
    ("meta-llama4*", TEXT),
    ("gpt-oss* gpt-3* gpt-35* gpt-4 gpt-4-0* gpt-4-32k* o1-mini* o1-preview* o3-mini* *-search-preview*", TEXT),
    ("gpt-*audio*", "provider=openai-chat maxDocuments=0 maxImages=0 types=wav,mp3"),
    ("claude-v2* claude-2* claude-instant* gemma-3-1b* gemma-2* gemma2*", TEXT),
    ("codestral* devstral* voxtral* open-mistral* open-mixtral* mixtral* mistral-7b* mistral-nemo* mistral-*-240? \
      mistral-*-240?-* mistral-*-241? ministral-*-241? glm-* zai-glm-*", TEXT),
    ("grok-3* grok-code* grok-2 grok-2-1212", TEXT),
];
