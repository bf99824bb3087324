//! One call's options over the host's settings.

use crate::provider::{Format, Provider};
use satchel_io::{Error, Limits, Options, PageSet, Properties, Result, property};

pub(crate) struct Settings {
    properties: Properties,
    /// The call's own.
    pub options: Properties,
    /// What the converter is told.
    pub conversion: Options,
    pub provider: Provider,
    /// Whether a provider or a format was named.
    is_chosen: bool,
    pub token_budget: Option<u64>,
}

impl Settings {
    pub fn new(mut properties: Properties, options: &[(String, String)]) -> Result<Self> {
        properties.extend_from_slice(options);
        let chosen = choose_provider(&properties)?;
        Ok(Self {
            conversion: Options::from_properties(&properties)?,
            is_chosen: chosen.is_some(),
            provider: chosen.unwrap_or(Provider::UNKNOWN),
            token_budget: property(&properties, "tokenBudget")?,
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

    pub fn require_provider(&self) -> Result<()> {
        let missing = || Error::invalid_argument("Name a provider, or the format ai-sdk or mcp.");
        self.is_chosen.then_some(()).ok_or_else(missing)
    }
}

fn choose_provider(properties: &[(String, String)]) -> Result<Option<Provider>> {
    let text = |name| property::<String>(properties, name);
    let named = match (text("provider")?, text("sdkProvider")?) {
        (Some(name), _) => Some(Provider::named(&name)?),
        (None, Some(sdk)) => {
            Some(Provider::behind_sdk(&sdk, &text("sdkModelId")?.unwrap_or_default())?)
        }
        (None, None) => None,
    };
    let mut provider = match (text("format")?.as_deref(), named) {
        (None, None) => return Ok(None),
        (None, Some(named)) => named,
        (Some("ai-sdk"), named) => {
            Provider { format: Format::AiSdk, ..named.unwrap_or(Provider::UNKNOWN) }
        }
        (Some("mcp"), named) => {
            Provider { format: Format::Mcp, ..named.unwrap_or(Provider::UNKNOWN) }
        }
        (Some(name), Some(named)) if name == named.name => named,
        (Some(name), _) => {
            let message = format!("There is no format {name:?}; there are ai-sdk and mcp.");
            return Err(Error::invalid_argument(message));
        }
    };
    for (name, value) in properties {
        match name.strip_prefix("providers.").and_then(|rest| rest.split_once('.')) {
            Some((owner, entry)) if owner == provider.name => provider.set(entry, value)?,
            // A misspelt override must not pass unnoticed.
            Some((owner, entry)) => Provider::named(owner)?.set(entry, value)?,
            None => {}
        }
    }
    Ok(Some(provider))
}
