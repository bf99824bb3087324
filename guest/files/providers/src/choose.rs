//! Finds the profile that a call's options mean.

use crate::table::{ADAPTERS, MODELS, PROVIDERS};
use crate::{Format, Provider};
use satchel_io::{Error, Result, property, setting};
use wildmatch::WildMatch;

type Properties<'a> = &'a [(String, String)];

/// None if neither a provider nor a format is named.
pub fn choose(properties: Properties) -> Result<Option<Provider>> {
    let text = |name| property::<String>(properties, name);
    let named = match (text(setting::PROVIDER)?, text(setting::SDK_PROVIDER)?) {
        (Some(name), _) => Some(by_name(&name, text(setting::MODEL)?.as_deref(), properties)?),
        (None, Some(adapter)) => Some(by_adapter(
            &adapter,
            &text(setting::SDK_MODEL_ID)?.unwrap_or_default(),
            properties,
        )?),
        (None, None) => None,
    };
    let format = match (text(setting::FORMAT)?.as_deref(), &named) {
        (None, None) => return Ok(None),
        (Some("ai-sdk"), _) => Format::AiSdk,
        (Some("mcp"), _) => Format::Mcp,
        (name, Some(named)) if name.is_none_or(|name| name == named.name) => named.format,
        (name, _) => {
            let name = name.unwrap_or_default();
            let message = format!("There is no format {name:?}; there are ai-sdk and mcp.");
            return Err(Error::invalid_argument(message));
        }
    };
    let mut provider = named.unwrap_or(Provider::UNKNOWN);
    provider.format = format;
    // A tool's result is no request, and must not be noted as one.
    provider.binds_thinking &= format != Format::Mcp;
    // Such an adapter drops a file in a tool's result.
    provider.files_in_tool_results &= text(setting::SDK_ADAPTER_IS_OLD)?.as_deref() != Some("true");
    for (owner, entry, value) in overrides(properties, setting::PROVIDERS_PREFIX) {
        match owner == provider.name && entry != "provider" {
            true => provider.set(entry, value)?,
            // A misspelt override must not pass unnoticed.
            false => Provider::named(owner)?.set(entry, value)?,
        }
    }
    Ok(Some(provider))
}

fn by_name(name: &str, model: Option<&str>, properties: Properties) -> Result<Provider> {
    let row = Provider::row(name)?;
    let mut provider = match model {
        Some(model) => behind(row.adapter, model, Some(name), properties)?,
        None => Provider::named(name)?,
    };
    (provider.name, provider.label, provider.format) = (row.name, row.name, row.format);
    Ok(provider)
}

fn by_adapter(adapter: &str, model: &str, properties: Properties) -> Result<Provider> {
    let mut provider = behind(adapter, model, None, properties)?;
    let same_api = PROVIDERS.into_iter().find(|row| row.adapter == adapter);
    provider.name = same_api.map_or(provider.name, |row| row.name);
    Ok(provider)
}

/// What the model takes, less what the adapter does not let through, and then the host's own rows.
fn behind(
    adapter: &str,
    model: &str,
    assumed: Option<&str>,
    properties: Properties,
) -> Result<Provider> {
    let found = ADAPTERS.into_iter().find(|row| matches_any(row.ids, adapter));
    let (assumes, bounds) = found.map_or(("text-only", ""), |row| (row.assumes, row.bounds));
    let (mut provider, names) = (Provider::named(assumed.unwrap_or(assumes))?, names_of(model));
    for (patterns, entries) in MODELS {
        if names.iter().any(|name| matches_any(patterns, name)) {
            provider = provider.with(entries)?;
        }
    }
    provider = provider.within(bounds)?;

    let mut own_rows: Vec<_> = overrides(properties, setting::MODELS_PREFIX).collect();
    own_rows.sort_by_key(|(_, entry, _)| *entry != "provider");
    for (row, entry, value) in own_rows {
        let (adapters, models) = row.split_once(' ').unwrap_or((row, "*"));
        match matches_any(adapters, adapter) && matches_any(models, model) {
            true => provider.set(entry, value)?,
            false => provider.clone().set(entry, value)?,
        }
    }
    Ok(provider)
}

/// A model's id and each of its endings, since a vendor or a region may stand in front.
fn names_of(model: &str) -> Vec<String> {
    let starts = model.match_indices(['/', '.', ':']).map(|(at, _)| at + 1).chain([0]);
    starts.map(|start| model[start..].to_lowercase().replace('.', "-")).collect()
}

fn matches_any(patterns: &str, text: &str) -> bool {
    patterns.split_whitespace().any(|pattern| WildMatch::new(pattern).matches(text))
}

/// The row, the entry and the value of each property `PREFIX.ROW.ENTRY`.
fn overrides<'a>(
    properties: Properties<'a>,
    prefix: &str,
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    properties.iter().filter_map(move |(name, value)| {
        let (row, entry) = name.strip_prefix(prefix)?.rsplit_once('.')?;
        Some((row, entry, value.as_str()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_sound() {
        let rows = ADAPTERS.iter().map(|row| (row.assumes, row.bounds));
        for (provider, entries) in rows.chain(MODELS.map(|(_, entries)| ("text-only", entries))) {
            assert!(Provider::named(provider).unwrap().with(entries).is_ok(), "{entries}");
        }
        assert!(PROVIDERS.iter().all(|row| Provider::named(row.name).is_ok()));
    }
}
