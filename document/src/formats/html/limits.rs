//! Refuses a page while it is parsed, as soon as it is past a limit. The HTML algorithm has several
//! steps that take quadratic time or memory, and each limit bounds one of them.

use super::open_tag::OpenTag;
use ego_tree::{NodeId, Tree};
use html5ever::local_name;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder};
use scraper::{Html, HtmlTreeSink, Node};
use std::cell::{Cell, RefCell};

const MAX_DEPTH: usize = 2000;
/// Each attribute is compared with all earlier ones of its tag.
const MAX_ATTRIBUTES: usize = 1000;
const MAX_NODES: usize = 4_000_000;
/// The sum of the depths of all tags, as each may search all the elements that are open.
const MAX_STEPS: usize = 200_000_000;
/// A formatting element that is never closed is made again in each later paragraph.
const MAX_REPEATED_BYTES: usize = 200_000_000;
const USUAL_BYTES_PER_NODE: usize = 16;
const TAGS_BETWEEN_CHECKS: usize = 64;

/// Passes the tokenizer's tokens on to the tree builder, and counts the work that they cause.
pub struct LimitedSink<'a> {
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    input: &'a BufferQueue,
    counts: RefCell<Counts>,
}

#[derive(Default)]
struct Counts {
    tags: usize,
    nodes: usize,
    steps: usize,
    repeated_bytes: usize,
    root_attributes: usize,
    /// Elements that may leave a marker in the builder's list of formatting elements.
    markers: usize,
    /// What was left of the input after the last token, if the current chunk has had one.
    unread: Option<usize>,
    open_tag: OpenTag,
    fault: Option<&'static str>,
}

const TOO_MANY_ATTRIBUTES: &str = "a tag has more attributes than the limit of 1,000";

impl<'a> LimitedSink<'a> {
    pub fn new(input: &'a BufferQueue, page_bytes: usize) -> Self {
        let tree = Tree::with_capacity(Node::Document, (page_bytes / USUAL_BYTES_PER_NODE).min(1 << 16));
        let builder = TreeBuilder::new(HtmlTreeSink::new(Html { tree, ..Html::new_document() }), Default::default());
        Self { builder, input, counts: RefCell::default() }
    }

    /// Call it when the tokenizer has read `chunk`.
    pub fn check(&self, chunk: &str) -> Result<(), &'static str> {
        let counts = &mut *self.counts.borrow_mut();
        let unread = counts.unread.take().inspect(|_| counts.open_tag = OpenTag::default());
        counts.open_tag.read(&chunk.as_bytes()[unread.map_or(0, |unread| chunk.len().saturating_sub(unread))..]);
        counts
            .fault
            .or((counts.open_tag.attributes > MAX_ATTRIBUTES).then_some(TOO_MANY_ATTRIBUTES))
            .map_or(Ok(()), Err)
    }

    pub fn into_tree(self) -> Html {
        self.builder.sink.0.into_inner()
    }

    fn count_tag(&self, tag: &mut Tag, counts: &mut Counts) -> Result<(), &'static str> {
        if tag.attrs.len() > MAX_ATTRIBUTES {
            return Err(TOO_MANY_ATTRIBUTES);
        }
        match tag.name {
            // The attributes of all such tags gather on one element.
            local_name!("html") | local_name!("body") => {
                tag.attrs.truncate(MAX_ATTRIBUTES.saturating_sub(counts.root_attributes));
                counts.root_attributes += tag.attrs.len();
            }
            local_name!("object") | local_name!("applet") | local_name!("marquee") | local_name!("template") => {
                counts.markers += usize::from(tag.kind == TagKind::StartTag)
            }
            _ => {}
        }
        counts.tags += 1;
        if !counts.tags.is_multiple_of(TAGS_BETWEEN_CHECKS) {
            return Ok(());
        }
        let html = self.builder.sink.0.borrow();
        if html.tree.nodes().next_back().is_some_and(|newest| newest.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err("elements are nested deeper than the limit of 2,000");
        }
        let open = Counter::default();
        self.builder.trace_handles(&open);
        // Passing a marker costs far less than looking at an element.
        counts.steps += TAGS_BETWEEN_CHECKS * (open.0.get() + counts.markers / 32);
        if counts.steps > MAX_STEPS {
            return Err("its tags times their nesting depth are past the limit of 200 million");
        }
        Ok(())
    }

    fn count_nodes(&self, counts: &mut Counts) -> Result<(), &'static str> {
        let html = self.builder.sink.0.borrow();
        let nodes = html.tree.values();
        let before = std::mem::replace(&mut counts.nodes, nodes.len());
        if counts.nodes > before + 1 {
            // The newest node is the token's own. The others are formatting elements that the parser has opened again.
            counts.repeated_bytes += nodes.rev().take(counts.nodes - before).skip(1).map(element_bytes).sum::<usize>();
        }
        if counts.nodes > MAX_NODES {
            Err("it has more elements and texts than the limit of 4 million")
        } else if counts.repeated_bytes > MAX_REPEATED_BYTES {
            Err("its unclosed tags repeat to more than the limit of 200 MB")
        } else {
            Ok(())
        }
    }
}

fn element_bytes(node: &Node) -> usize {
    let Node::Element(element) = node else { return 0 };
    size_of::<Node>() + element.attrs.iter().map(|pair| size_of_val(pair) + pair.1.len()).sum::<usize>()
}

impl TokenSink for LimitedSink<'_> {
    type Handle = NodeId;

    #[inline(always)]
    fn process_token(&self, mut token: Token, line: u64) -> TokenSinkResult<NodeId> {
        let counts = &mut *self.counts.borrow_mut();
        if let (Token::TagToken(tag), None) = (&mut token, counts.fault) {
            counts.fault = self.count_tag(tag, counts).err();
        }
        if counts.fault.is_some() || matches!(token, Token::ParseError(_)) {
            return TokenSinkResult::Continue;
        }
        counts.unread = Some(self.input.peek_front_chunk_mut().map_or(0, |rest| rest.len()));
        let result = self.builder.process_token(token, line);
        counts.fault = self.count_nodes(counts).err();
        result
    }

    fn end(&self) {
        self.builder.end()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

#[derive(Default)]
struct Counter(Cell<usize>);

impl Tracer for Counter {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.update(|count| count + 1);
    }
}
