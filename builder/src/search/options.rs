//! Search options as text, which the CLI and `/api/search` spell alike.

use anyhow::{Context, Result, bail};
use findling_core::Request;
use findling_core::search::Sort;

/// `name:value`
pub fn parse_filter(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once([':', '=']).context("a filter is written name:value")?;
    Ok((name.into(), value.into()))
}

/// `field`, `field:asc` or `field:desc`
pub fn parse_sort(text: &str) -> Result<Sort> {
    match text.rsplit_once(':').unwrap_or((text, "asc")) {
        (field, order @ ("asc" | "desc")) => Ok(Sort { field: field.into(), descending: order == "desc" }),
        _ => bail!("a sort is written field:asc or field:desc"),
    }
}

pub fn request_from_parameters(parameters: Vec<(String, String)>) -> Result<Request> {
    let query = parameters.iter().find(|(name, _)| name == "q").context("the parameter q is missing")?;
    let mut request = Request::new(&query.1);
    for (name, value) in &parameters {
        let number = || value.parse().ok().with_context(|| format!("{name} must be a whole number, not \"{value}\""));
        match name.as_str() {
            "limit" => request.limit = number()?,
            "offset" => request.offset = number()?,
            "filter" => request.filters.push(parse_filter(value)?),
            "sort" => request.sort = Some(parse_sort(value)?),
            "category" => request.category = Some(value.clone()),
            "language" => request.language = Some(value.clone()),
            "sections" => request.sections = number()?,
            "explain" => request.explain = !matches!(value.as_str(), "false" | "0"),
            _ => {}
        }
    }
    Ok(request)
}
