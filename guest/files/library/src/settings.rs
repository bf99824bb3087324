//! One call's options over the host's settings.

use satchel_io::{
    Error, ImageTarget, Limits, Options, PageSet, Properties, Result, property, setting,
};
use satchel_providers::{Format, Provider, choose};

pub struct Settings {
    properties: Properties,
    /// The call's own.
    pub options: Properties,
    /// What the converter is told.
    pub conversion: Options,
    pub provider: Provider,
    /// Whether uploads that no message has used are hidden.
    pub is_used_only: bool,
    /// Whether a provider or a format was named.
    is_chosen: bool,
}

impl Settings {
    pub fn new(mut properties: Properties, options: &[(String, String)]) -> Result<Self> {
        properties.extend_from_slice(options);
        let chosen = choose(&properties)?;
        let is_chosen = chosen.is_some();
        let mut provider = chosen.unwrap_or(Provider::UNKNOWN);
        provider.token_budget =
            property(&properties, setting::TOKEN_BUDGET)?.unwrap_or(provider.token_budget);
        Ok(Self {
            conversion: Options::from_properties(&properties)?,
            is_used_only: property(&properties, setting::USED_ONLY)?.unwrap_or(false),
            is_chosen,
            provider,
            options: options.to_vec(),
            properties,
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.conversion.limits
    }

    pub fn format(&self) -> Format {
        self.provider.format
    }

    pub fn get<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        property(&self.properties, name)
    }

    /// The options for the converter, with only these pages chosen.
    pub fn for_pages(&self, pages: Option<&PageSet>) -> Properties {
        Options { pages: pages.cloned(), ..self.conversion.clone() }.to_properties()
    }

    /// What a page or a tile must fit for this model.
    pub fn picture_target(&self) -> ImageTarget {
        let ImageTarget { max_edge, max_bytes } = ImageTarget::for_models(self.limits());
        ImageTarget {
            max_edge: max_edge.min(self.provider.max_image_edge),
            max_bytes: max_bytes.min(self.provider.max_image_bytes),
        }
    }

    /// Whether the host's choice of tools, if it has made one, has this one.
    pub fn offers(&self, tool: &str) -> bool {
        self.chosen_tools().is_none_or(|chosen| chosen.iter().any(|name| name == tool))
    }

    pub fn chosen_tools(&self) -> Option<Vec<String>> {
        let list = self.get::<String>(setting::TOOLS).ok()??;
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        Some(names.map(String::from).collect())
    }

    /// Whether the host has the component for SQL and for writing files. A JS bundle can leave it out.
    pub fn has_workbench(&self) -> bool {
        self.get(setting::HAS_WORKBENCH) != Ok(Some(false))
    }

    pub fn can_query(&self) -> bool {
        self.has_workbench() && self.offers("query_upload")
    }

    pub fn require_provider(&self) -> Result<()> {
        let missing = || Error::invalid_argument("Name a provider, or the format ai-sdk or mcp.");
        self.is_chosen.then_some(()).ok_or_else(missing)
    }
}
