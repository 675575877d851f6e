//! Finds what a page is about among its schema.org items, and reads that item's properties.

use serde_json::Value;

/// Items that describe the site, a part of its layout, or what visitors have said.
const FRAME_TYPES: [&str; 15] = [
    "BreadcrumbList",
    "Comment",
    "Corporation",
    "ImageObject",
    "LocalBusiness",
    "OnlineStore",
    "Organization",
    "Person",
    "Review",
    "SiteNavigationElement",
    "Store",
    "WPFooter",
    "WPHeader",
    "WPSideBar",
    "WebSite",
];

/// The items at the top of a page's data, in the form of JSON-LD.
pub struct Graph(Vec<Value>);

fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn type_of(item: &Value) -> &str {
    let name = each(&item["@type"]).first().and_then(Value::as_str).unwrap_or_default();
    name.rsplit(['/', ':']).next().unwrap_or(name)
}

impl Graph {
    pub fn new(documents: impl Iterator<Item = Value>) -> Self {
        let mut items = Vec::new();
        for document in documents {
            items.extend(each(&document).iter().flat_map(|item| each(item.get("@graph").unwrap_or(item))).cloned());
        }
        Self(items)
    }

    /// The first text that these properties lead to from the page's subject, or else from the item for the page itself.
    pub fn text_at(&self, path: &[&str]) -> Option<String> {
        let items = || self.0.iter().filter(|item| !FRAME_TYPES.contains(&type_of(item)));
        let is_page = |item: &&Value| type_of(item).ends_with("Page");
        let named = items().filter(is_page).filter_map(|page| page.get("mainEntity").filter(|item| item.is_object()));
        // Several products or posts with different names make a list, and none of them speaks for it.
        let name = |item: &Value| item.get("name").or(item.get("headline")).cloned();
        let is_listed =
            |item: &Value| items().any(|other| type_of(other) == type_of(item) && name(other) != name(item));
        let subjects = items().filter(|item| !is_page(item) && !is_listed(item));
        named.chain(subjects).chain(items().filter(is_page)).find_map(|item| {
            let value =
                path.iter().try_fold(item, |item, property| each(self.resolved(item).get(property)?).first())?;
            self.text_of(value, path == ["author"])
        })
    }

    /// The item that a bare `{"@id": …}` refers to.
    fn resolved<'a>(&'a self, value: &'a Value) -> &'a Value {
        let referred = value.get("@id").and_then(|id| self.0.iter().find(|item| item.get("@id") == Some(id)));
        referred
            .filter(|_| value.as_object().is_some_and(|own| own.len() <= 3 && !own.contains_key("url")))
            .unwrap_or(value)
    }

    fn text_of(&self, value: &Value, is_name: bool) -> Option<String> {
        let keys: &[&str] = if is_name { &["name"] } else { &["contentUrl", "url", "@value"] };
        let value = self.resolved(value);
        match keys.iter().find_map(|key| value.get(key)).unwrap_or(value) {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}
