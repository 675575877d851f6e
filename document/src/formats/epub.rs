//! E-books in EPUB 2 and 3. The chapters are XHTML, and are joined into one page in their reading order.

use super::document::is_meaningful;
use super::package::{Element, Package, resolve};
use super::{Document, Input, html, xhtml};
use anyhow::{Context, Result, anyhow, ensure};
use foldhash::{HashMap, HashSet};
use htmlize::escape_attribute;
use roxmltree::Node;
use scraper::{ElementRef, Html};

pub fn read(input: Input) -> Result<Document> {
    let mut package = Package::open(input.bytes)?;
    let container = package.required("META-INF/container.xml")?;
    let container = container.parse()?;
    let name = container.root().all("rootfile").find_map(|file| file.get("full-path"));
    let name = resolve("", name.context("a damaged EPUB: it names no package file")?);
    let (part, encryption) = (package.required(&name)?, package.optional("META-INF/encryption.xml")?);
    let (book, encryption) = (part.parse()?, encryption.parse()?);
    let book = book.root_element();
    // Many books have only their fonts encrypted.
    let encrypted = encryption.root().all("CipherReference").filter_map(|part| Some(resolve("", part.get("URI")?)));
    let encrypted: HashSet<String> = encrypted.collect();

    let items = book.all("item").filter(|item| item.get("media-type").is_none_or(|kind| !kind.starts_with("image/")));
    let items: HashMap<_, _> = items.filter_map(|item| Some((item.get("id")?, item.get("href")?))).collect();
    let (mut body, mut read_parts) = (String::new(), HashSet::default());
    for href in book.all("itemref").filter_map(|entry| items.get(entry.get("idref")?)) {
        let chapter = resolve(&name, href);
        ensure!(!encrypted.contains(&chapter), "an encrypted EPUB (DRM)");
        if read_parts.insert(chapter.clone()) {
            body += &read_chapter(&mut package, &chapter, &mut read_parts)?;
        }
    }
    let metadata = book.child("metadata").unwrap_or(book);
    let authors = metadata.all("creator").filter(|creator| creator.get("role").is_none_or(|role| role == "aut"));
    let is_publication = |date: &Node| date.attributes().all(|it| it.name() != "event" || it.value() == "publication");
    Ok(Document {
        title: metadata.texts("title").next().filter(|title| is_meaningful(title)),
        authors: authors.filter_map(|author| author.text()).map(String::from).collect(),
        languages: metadata.texts("language").collect(),
        date: metadata.all("date").find(is_publication).and_then(|date| date.text()).map(String::from),
        body,
    })
}

/// Its body, after the style sheets that are not in `read_parts` yet, as those may hide some of its text.
fn read_chapter(package: &mut Package, name: &str, read_parts: &mut HashSet<String>) -> Result<String> {
    // Books often list a part that they lack, such as a cover.
    let bytes = package.bytes(name)?.unwrap_or_default();
    let encoded = xhtml::to_html(&bytes, None);
    let parsed = html::parse(&encoded.bytes, encoded.encoding.map(|encoding| encoding.name()));
    let mut chapter = parsed.map_err(|cause| anyhow!("{name}: {cause}"))?.html;
    let mut html = String::new();
    let root = chapter.root_element();
    for element in root.child_elements().take(1).flat_map(|head| head.child_elements()) {
        let sheet = element.attr("href").filter(|_| element.attr("rel") == Some("stylesheet"));
        let css = match sheet.map(|href| resolve(name, href)) {
            Some(sheet) if read_parts.insert(sheet.clone()) => package.bytes(&sheet)?.unwrap_or_default(),
            None if element.value().name() == "style" => String::from_iter(element.text()).into(),
            _ => continue,
        };
        html += &format!("<style>{}</style>", String::from_utf8_lossy(&css).replace('<', " "));
    }
    keep_links_within_book(&mut chapter);
    let root = chapter.root_element();
    let Some(body) = root.child_elements().find(|child| child.value().name() == "body") else { return Ok(html) };
    let language = |element: ElementRef| element.attr("lang").or(element.attr("xml:lang")).map(String::from);
    let language = language(body).or(language(root)).map(|tag| format!(" lang=\"{}\"", escape_attribute(tag)));
    Ok(html + &format!("<div{}>{}</div>", language.unwrap_or_default(), body.inner_html()))
}

/// A link to `index.html#notes` means a part of the book, and not the page of that name beside the book's file.
fn keep_links_within_book(chapter: &mut Html) {
    for node in chapter.tree.values_mut() {
        let scraper::Node::Element(element) = node else { continue };
        for (_, href) in element.attrs.iter_mut().filter(|(name, href)| &*name.local == "href" && !href.contains("://"))
        {
            *href = match href.split_once('#') {
                Some(("", _)) => continue,
                // `?` is the book itself. With a bare `#`, an entry of the contents would pass for a heading's link to itself.
                parts => format!("?#{}", parts.map_or("", |(_, fragment)| fragment)).into(),
            };
        }
    }
}
