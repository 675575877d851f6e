//! LibreOffice's format, OpenDocument Text.

use super::styles::{Formatting, Language, Role, Style, Styles};
use super::writer::Writer;
use crate::formats::package::{Element, Package};
use crate::formats::{Document, Input};
use anyhow::{Context, Result, ensure};
use foldhash::{HashMap, HashSet};
use roxmltree::Node;

/// Elements whose text is not on the page. A drawing's `desc`, like its `title`, often holds the path of its file.
const UNSEEN: [&str; 11] = [
    "annotation",
    "binary-data",
    "desc",
    "execute-macro",
    "forms",
    "note-citation",
    "number",
    "object",
    "placeholder",
    "script",
    "tracked-changes",
];

pub fn read(input: Input) -> Result<Document> {
    let mut package = Package::open(input.bytes)?;
    let manifest = package.optional("META-INF/manifest.xml")?;
    ensure!(manifest.parse()?.root().all("encryption-data").next().is_none(), "an encrypted document");
    let parts = [package.required("content.xml")?, package.optional("styles.xml")?, package.optional("meta.xml")?];
    let (content, styles, meta) = (parts[0].parse()?, parts[1].parse()?, parts[2].parse()?);
    let (content, styles, meta) = (content.root_element(), styles.root_element(), meta.root_element());
    let body = content.child("body").and_then(|body| body.child("text")).context("not a text document")?;

    let mut reader = Reader::default();
    let defaults = styles.all("default-style").find(|style| style.get("family") == Some("paragraph"));
    reader.defaults = defaults.map(own_formatting).unwrap_or_default();
    let mut page_style_of = HashMap::default();
    for style in styles.all("style").chain(content.all("style")) {
        let (Some(name), Some(family)) = (style.get("name"), style.get("family")) else { continue };
        let entry = Style { parent: style.get("parent-style-name"), formatting: own_formatting(style) };
        reader.styles.entry(family).or_default().0.insert(name, entry);
        page_style_of.extend(style.get("master-page-name").map(|page_style| (name, page_style)));
    }
    let deletions = body.all("changed-region").filter(|region| region.child("deletion").is_some());
    reader.deletions = deletions.filter_map(|region| region.get("id")).collect();
    reader.children(body, reader.defaults);

    let used = body.descendants().filter_map(|node| page_style_of.get(node.get("style-name")?).copied());
    let used: HashSet<&str> = used.chain(["Standard"]).collect();
    for page_style in styles.all("master-page").filter(|it| it.get("name").is_some_and(|name| used.contains(name))) {
        reader.within("footer", page_style, reader.defaults);
    }
    // `creator` is whoever saved it last.
    let author = meta.texts("initial-creator").chain(meta.texts("creator")).next();
    Ok(reader.writer.finish(meta.texts("title").next(), Vec::from_iter(author)))
}

fn own_formatting<'a>(style: Node<'a, 'a>) -> Formatting<'a> {
    let get = |name: &str| style.child("text-properties")?.get(name);
    let language = |script| {
        let country = get(&format!("country{script}")).filter(|&country| country != "none");
        Some(Language { tag: get(&format!("language{script}"))?, country })
    };
    let role = match style.get("name") {
        Some("Title") => Some(Role::Title),
        Some("Subtitle") => Some(Role::Text),
        _ => style.get("default-outline-level").map(|level| level.parse().map_or(Role::Text, Role::Heading)),
    };
    Formatting {
        is_hidden: get("display").map(|display| display != "true"),
        is_bold: get("font-weight").map(|weight| weight == "bold"),
        is_italic: get("font-style").map(|style| style != "normal"),
        role,
        languages: ["", "-asian", "-complex"].map(language),
    }
}

/// Sections, fields, rows, headers and footers each have an attribute that hides them.
fn is_hidden<'a>(node: Node<'a, 'a>) -> bool {
    let is_svg_title = node.name() == "title" && node.tag_name().namespace().is_some_and(|it| it.contains("svg"));
    let hides_by_default = matches!(node.name(), "hidden-text" | "hidden-paragraph");
    UNSEEN.contains(&node.name())
        || is_svg_title
        || matches!(node.get("display"), Some("none" | "false"))
        || matches!(node.get("visibility"), Some("collapse" | "filter"))
        || node.get("is-hidden").map_or(hides_by_default, |is_hidden| is_hidden == "true")
}

#[derive(Default)]
struct Reader<'a> {
    writer: Writer<'a>,
    /// By their family, such as `paragraph`.
    styles: HashMap<&'a str, Styles<'a>>,
    defaults: Formatting<'a>,
    /// The ids of the tracked changes that delete. Their text mostly stands in `tracked-changes`, but may stand in the
    /// body, between two marks.
    deletions: HashSet<&'a str>,
    open_deletions: HashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn children(&mut self, node: Node<'a, 'a>, formatting: Formatting<'a>) {
        for child in node.children() {
            if child.is_element() {
                self.element(child, formatting);
            } else if child.is_text() && self.open_deletions.is_empty() {
                self.writer.text(child.text().unwrap_or_default(), formatting);
            }
        }
    }

    fn within(&mut self, tag: &str, node: Node<'a, 'a>, formatting: Formatting<'a>) {
        self.writer.block(&format!("<{tag}>"));
        self.children(node, formatting);
        self.writer.block(&format!("</{tag}>"));
    }

    fn style_of(&self, node: Node<'a, 'a>, family: &str) -> Formatting<'a> {
        self.styles.get(family).map(|styles| styles.get(node.get("style-name"))).unwrap_or_default()
    }

    fn element(&mut self, node: Node<'a, 'a>, outer: Formatting<'a>) {
        match node.name() {
            _ if is_hidden(node) => {}
            "p" | "h" if node.all("hidden-paragraph").any(is_hidden) => {}
            name @ ("p" | "h") => {
                let formatting = self.style_of(node, "paragraph").over(outer);
                let level = node.get("outline-level").and_then(|level| level.parse().ok()).unwrap_or(1);
                let is_heading = name == "h" && formatting.role != Some(Role::Title);
                self.writer.start_paragraph();
                self.children(node, formatting);
                self.writer.end_paragraph(if is_heading { Some(Role::Heading(level)) } else { formatting.role });
            }
            "span" => self.children(node, self.style_of(node, "text").over(outer)),
            "s" | "tab" => self.writer.text(" ", outer),
            "line-break" => self.writer.inline("<br>"),
            "ruby-text" => {
                self.writer.inline("<rt>");
                self.children(node, outer);
                self.writer.inline("</rt>");
            }
            "change-start" => {
                self.open_deletions.extend(node.get("change-id").filter(|id| self.deletions.contains(id)))
            }
            "change-end" => drop(self.open_deletions.remove(node.get("change-id").unwrap_or_default())),
            "table" => self.within("table", node, outer),
            "table-row" => self.within("tr", node, outer),
            "table-cell" => self.within("td", node, outer),
            // A merged cell hides those that it covers.
            "covered-table-cell" => {}
            "table-of-content" => self.children(node, Formatting { role: Some(Role::Contents), ..outer }),
            "note" | "frame" | "custom-shape" => {
                self.children(node, Formatting { is_hidden: outer.is_hidden, ..self.defaults })
            }
            _ => self.children(node, outer),
        }
    }
}
