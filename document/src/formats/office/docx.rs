//! Word's format, WordprocessingML, which ECMA-376 defines.

use super::styles::{Formatting, Language, Role, Style, Styles};
use super::writer::Writer;
use crate::formats::package::{Element, Package, Part, resolve};
use crate::formats::{Document, Input};
use anyhow::{Context, Result};
use foldhash::HashMap;
use roxmltree::Node;

/// The kinds of part whose text shows where the body refers to it. `diagramData` is SmartArt.
const SIDE_PARTS: [&str; 5] = ["footnotes", "endnotes", "header", "footer", "diagramData"];

pub fn read(input: Input) -> Result<Document> {
    let mut package = Package::open(input.bytes)?;
    let top = relationships(&mut package, "")?;
    let main_name = part_of_kind(&top, "officeDocument").unwrap_or("word/document.xml");
    let related = relationships(&mut package, main_name)?;
    let main = package.required(main_name)?;
    let properties = package.optional(part_of_kind(&top, "core-properties").unwrap_or("docProps/core.xml"))?;
    let styles = package.optional(part_of_kind(&related, "styles").unwrap_or("word/styles.xml"))?;
    let sides: Vec<&Relationship> = related.iter().filter(|it| SIDE_PARTS.contains(&it.kind.as_str())).collect();
    let side_parts = sides.iter().map(|side| package.optional(&side.part)).collect::<Result<Vec<_>>>()?;
    let side_xml = side_parts.iter().map(Part::parse).collect::<Result<Vec<_>>>()?;
    let (main, properties, styles) = (main.parse()?, properties.parse()?, styles.parse()?);

    let mut reader = Reader::new(styles.root_element());
    for (side, xml) in sides.iter().zip(&side_xml) {
        let notes = xml.root_element().children().filter(|_| side.kind.ends_with("notes"));
        reader.unread.extend(notes.filter_map(|note| Some(((note.name(), note.get("id")?), note))));
        reader.unread.insert(("part", &side.id), xml.root_element());
    }
    let body = main.root_element().child("body").context("not a Word document: it has no body")?;
    reader.children(body, reader.defaults);
    // A note may refer to further ones, so the list can grow.
    let mut next = 0;
    while let Some(&side) = reader.referred.get(next) {
        let is_margin = matches!(side.name(), "hdr" | "ftr");
        reader.fields.clear();
        reader.within(if is_margin { "footer" } else { "div" }, side, reader.defaults);
        next += 1;
    }
    let properties = properties.root_element();
    Ok(reader.writer.finish(properties.texts("title").next(), properties.texts("creator").collect()))
}

/// A link from one part to another.
struct Relationship {
    id: String,
    /// The last segment of its type's URI.
    kind: String,
    part: String,
}

fn relationships(package: &mut Package, from: &str) -> Result<Vec<Relationship>> {
    let (folder, name) = from.rsplit_once('/').unwrap_or(("", from));
    let part = package.optional(&format!("{folder}/_rels/{name}.rels"))?;
    let read = |link: Node| {
        let kind = link.attribute("Type")?.rsplit('/').next()?.into();
        Some(Relationship { id: link.attribute("Id")?.into(), kind, part: resolve(from, link.attribute("Target")?) })
    };
    Ok(part.parse()?.root_element().children().filter_map(read).collect())
}

fn part_of_kind<'a>(relationships: &'a [Relationship], kind: &str) -> Option<&'a str> {
    relationships.iter().find(|it| it.kind == kind).map(|it| it.part.as_str())
}

/// The value of a property, which is a child of `properties`.
fn value<'a>(properties: Option<Node<'a, 'a>>, name: &str) -> Option<&'a str> {
    properties?.child(name)?.get("val")
}

fn is_on(value: &str) -> bool {
    !matches!(value, "0" | "false" | "off")
}

fn flag<'a>(properties: Option<Node<'a, 'a>>, name: &str) -> Option<bool> {
    Some(properties?.child(name)?.get("val").is_none_or(is_on))
}

/// What a run, a paragraph or a style sets itself.
fn own_formatting<'a>(node: Node<'a, 'a>) -> Formatting<'a> {
    let run = node.child("rPr");
    let language = |script| Some(Language { tag: run?.child("lang")?.get(script)?, country: None });
    let level = value(node.child("pPr"), "outlineLvl").and_then(|level| level.parse::<u8>().ok());
    Formatting {
        is_hidden: flag(run, "vanish"),
        is_bold: flag(run, "b"),
        is_italic: flag(run, "i"),
        role: level.map(|level| if level < 9 { Role::Heading(level + 1) } else { Role::Text }),
        languages: ["val", "eastAsia", "bidi"].map(language),
    }
}

/// A built-in style has its English name in the file, whatever the language of Word.
fn built_in_role(style_name: &str) -> Option<Role> {
    let name = style_name.to_ascii_lowercase();
    match name.split_once(' ').map(|(kind, level)| (kind, level.parse())) {
        Some(("heading", Ok(level))) => Some(Role::Heading(level)),
        Some(("toc", Ok(_))) => Some(Role::Contents),
        // It is often based on the title's style.
        None if name == "subtitle" => Some(Role::Text),
        _ => (name == "title").then_some(Role::Title),
    }
}

#[derive(Default)]
struct Reader<'a> {
    writer: Writer<'a>,
    styles: Styles<'a>,
    defaults: Formatting<'a>,
    /// For a paragraph that names none.
    default_style: Option<&'a str>,
    /// The notes and parts that nothing has referred to yet, by kind and id. The note of deleted text stays here.
    unread: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
    referred: Vec<Node<'a, 'a>>,
    /// For each open field: whether its code has ended and its result, which readers see, has begun.
    fields: Vec<bool>,
}

impl<'a> Reader<'a> {
    fn new(styles: Node<'a, 'a>) -> Self {
        let defaults = styles.all("rPrDefault").next().map(own_formatting).unwrap_or_default();
        let mut reader = Self { defaults, ..Self::default() };
        for (id, style) in styles.all("style").filter_map(|style| Some((style.get("styleId")?, style))) {
            let own = own_formatting(style);
            let role = value(Some(style), "name").and_then(built_in_role).or(own.role);
            let parent = value(Some(style), "basedOn");
            reader.styles.0.insert(id, Style { parent, formatting: Formatting { role, ..own } });
            if style.get("type") == Some("paragraph") && style.get("default").is_some_and(is_on) {
                reader.default_style = Some(id);
            }
        }
        reader
    }

    fn children(&mut self, node: Node<'a, 'a>, formatting: Formatting<'a>) {
        node.children().filter(Node::is_element).for_each(|child| self.element(child, formatting));
    }

    fn within(&mut self, tag: &str, node: Node<'a, 'a>, formatting: Formatting<'a>) {
        self.writer.block(&format!("<{tag}>"));
        self.children(node, formatting);
        self.writer.block(&format!("</{tag}>"));
    }

    fn refer(&mut self, kind: &'a str, id: Option<&'a str>) {
        self.referred.extend(id.and_then(|id| self.unread.remove(&(kind, id))));
    }

    /// Only `t` holds text for readers. Deleted text and field codes have elements of their own.
    fn element(&mut self, node: Node<'a, 'a>, outer: Formatting<'a>) {
        let has = |properties, name| node.child(properties).is_some_and(|it| it.child(name).is_some());
        match node.name() {
            // A property's `…Change` holds what it was before a tracked change.
            name if matches!(name, "del" | "moveFrom" | "rPr") || name.ends_with("Change") => {}
            "tr" | "tc" if has("trPr", "del") || has("tcPr", "cellDel") => {}
            "sdt" if flag(node.child("sdtPr"), "showingPlcHdr") == Some(true) => {}
            "p" => {
                let style = self.styles.get(value(node.child("pPr"), "pStyle").or(self.default_style));
                let formatting = own_formatting(node).over(style).over(outer);
                self.writer.start_paragraph();
                self.children(node, formatting);
                self.writer.end_paragraph(formatting.role);
            }
            "r" => {
                let style = self.styles.get(value(node.child("rPr"), "rStyle"));
                self.children(node, own_formatting(node).over(style).over(outer));
            }
            "fldChar" => match (node.get("fldCharType"), self.fields.last_mut()) {
                (Some("begin"), _) => self.fields.push(false),
                (Some("separate"), Some(is_in_result)) => *is_in_result = true,
                _ => drop(self.fields.pop()),
            },
            "headerReference" | "footerReference" => {
                let is_shown = node.get("type") != Some("first") || flag(node.parent(), "titlePg") == Some(true);
                self.refer("part", node.get("id").filter(|_| is_shown));
            }
            _ if outer.hides() && node.parent().is_some_and(|parent| parent.name() == "r") => {}
            "t" | "footnoteReference" | "endnoteReference" if self.fields.contains(&false) => {}
            "t" => self.writer.text(node.text().unwrap_or_default(), outer),
            "tab" | "ptab" => self.writer.text(" ", outer),
            "noBreakHyphen" => self.writer.text("-", outer),
            "br" | "cr" => self.writer.inline("<br>"),
            "rt" => {
                self.writer.inline("<rt>");
                self.children(node, outer);
                self.writer.inline("</rt>");
            }
            "footnoteReference" => self.refer("footnote", node.get("id")),
            "endnoteReference" => self.refer("endnote", node.get("id")),
            "relIds" => self.refer("part", node.get("dm")),
            "tbl" => {
                let style = self.styles.get(value(node.child("tblPr"), "tblStyle"));
                self.within("table", node, style.over(outer));
            }
            "tr" => self.within("tr", node, outer),
            "tc" => self.within("td", node, outer),
            "txbxContent" => self.children(node, self.defaults),
            // It has the same content in several forms, for programs of different ages.
            "AlternateContent" => node.first_element_child().into_iter().for_each(|first| self.children(first, outer)),
            _ => self.children(node, outer),
        }
    }
}
