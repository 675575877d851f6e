//! Which text an excerpt shows, and which section its hit links to.

use crate::support::{FILLER, Site, titled, word};

/// Asserts the excerpt that each page gives for `query`, without its marks.
#[track_caller]
fn assert_excerpts(query: &str, cases: &[[&str; 2]]) {
    let site =
        Site::of(cases.iter().enumerate().map(|(n, [html, _])| (word(n), format!("<title>{n}</title><main>{html}"))));
    let results = site.search_with(query, &["--limit", "100"]);
    for (n, [html, expected]) in cases.iter().enumerate() {
        let hit = results["hits"].as_array().unwrap().iter().find(|hit| hit["title"] == *n.to_string()).expect(html);
        assert_eq!(hit["excerpt"].as_str().unwrap().replace("<mark>", "").replace("</mark>", ""), *expected, "{html}");
    }
}

fn place(site: &Site, query: &str) -> String {
    let hit = &site.search(query)["hits"][0];
    format!("{} {}", hit["url"].as_str().unwrap(), hit["section"].as_str().unwrap_or("-"))
}

#[test]
fn blocks_are_parted_by_a_dot_unless_a_sentence_ends() {
    assert_excerpts(
        "tea",
        &[
            ["<ul><li>Green tea<li>Black coffee</ul>", "Green tea · Black coffee"],
            ["<p>Drink tea.<p>Rest well.", "Drink tea. Rest well."],
            ["<p>Intro<h2 id=a>10.2. Tea rooms</h2><p>Open daily", "10.2. Tea rooms · Open daily"],
        ],
    );
}

#[test]
fn line_numbers_are_left_out_and_other_numbers_stay() {
    assert_excerpts(
        "brew",
        &[
            [
                "<table><tr><td class=gutter><pre><span>1</span><br><span>2</span></pre><td><pre>brew\npour</pre></table>",
                "brew pour",
            ],
            ["<table><tr><td><pre>7\n8</pre><td><pre>brew\npour</pre></table>", "brew pour"],
            ["<pre><span class=ln>1</span>brew\n<span class=ln>2</span>pour</pre>", "brew pour"],
            ["<pre><span style='user-select:none'>9</span>brew</pre>", "brew"],
            ["<pre><span class=codeLineNumber_x1>12</span>brew</pre>", "brew"],
            ["<p>brew<pre class=line-numbers>42</pre>", "brew · 42"],
            ["<pre class=line-numbers>brew 3</pre>", "brew 3"],
            ["<p>brew<div class=gutter>5</div>", "brew · 5"],
            ["<p>brew<pre>1\n2</pre><pre>x</pre>", "brew · 1 2 · x"],
            ["<p>brew<table><tr><td>1<td><code>x</code></table>", "brew · 1 · x"],
        ],
    );
}

#[test]
fn icon_names_and_labels_for_screen_readers_are_left_out() {
    assert_excerpts(
        "open",
        &[
            ["<span class=material-symbols-outlined>arrow_back</span>Open now", "Open now"],
            ["<mat-icon>home</mat-icon>Open now", "Open now"],
            ["<span class=icon-text>we</span> open", "we open"],
            ["<i class=icon>home</i> Open now", "Open now"],
            ["Open<span class=govuk-visually-hidden>(new tab)</span> now", "Open now"],
            ["Open <span style='position:absolute;left:-9999px'>label</span>now", "Open now"],
            ["Open <span class='sr-only md:not-sr-only'>right</span> now", "Open right now"],
            ["<p class=material-icons>Open the icon set</p>", "Open the icon set"],
        ],
    );
    let site = Site::of([(
        "a",
        format!("<p>Sales<a href=#s class=sr-only>Permalink</a><p class=sr-only>Chart. {FILLER}{FILLER}"),
    )]);
    assert_eq!([site.find("permalink"), site.find("chart"), site.excerpt("sales")], ["", "a", "<mark>Sales</mark>"]);
}

#[test]
fn the_source_of_diagrams_and_formulas_is_left_out_but_their_words_are_found() {
    assert_excerpts(
        "area",
        &[
            [r"The area <span class=arithmatex>\(\pi r^2\)</span> grows", "The area … grows"],
            [r"The area <span class='math inline'>\(n\)</span> grows", "The area n grows"],
            [r"The area <span class=math>r^2</span> grows", "The area … grows"],
            [r"The area $$\frac{a}{b}$$ or $x^2$ grows", "The area … or … grows"],
            [r"The area \begin{align}a\end{align} grows", "The area … grows"],
            [r"The area costs $5 or $6", "The area costs $5 or $6"],
            [r"The area <code>\(\d+\)</code>", r"The area \(\d+\)"],
            ["<p class=math>The area of a circle", "The area of a circle"],
            ["<p>The area<div class=mermaid>graph LR; A-->B</div><p>Next", "The area · Next"],
        ],
    );
    let site = Site::of([(
        "a",
        r"<pre class=mermaid>graph LR; A[Ordered]-->B[Paid]</pre><p class=math>\[\frac{\text{miles}}{h}\]",
    )]);
    assert_eq!(site.excerpt("paid"), "Ordered <mark>Paid</mark> · miles");
    assert_eq!([site.find("miles"), site.find("frac")], ["a", ""]);
}

#[test]
fn badges_stand_apart_and_a_word_in_pieces_stays_whole() {
    assert_excerpts(
        "menu",
        &[
            ["<p>Intro<h2>Menu<span class=x>beta</span></h2>", "Menu beta"],
            ["Menu<span class=badge>new</span>", "Menu new"],
            ["Menu <span class=a1>vegan</span><span class=a1>spicy</span>", "Menu vegan spicy"],
            ["Menu <span class=tags><span>vegan</span><span>hot</span></span>", "Menu vegan hot"],
            ["Menu<span style='display:inline-block'>new</span>", "Menu new"],
            ["Menu <span class=initial>W</span><span class=rest>alnut</span>", "Menu Walnut"],
            ["Menu <span class=hit>pea</span>nut <b>wal</b>nut <a href=x>fig</a>s", "Menu peanut walnut figs"],
            ["Menu <code><span class=tag>get</span><span class=n>all</span></code>", "Menu getall"],
        ],
    );
    let site = Site::of([("a", "Oven<span class=x>fresh</span> <span class=x>hazel</span><span class=x>nut</span>")]);
    assert_eq!(["\"fresh\"", "\"hazelnut\""].map(|query| site.find(query)), ["a", "a"]);
}

#[test]
fn an_images_text_finds_its_section_and_counts_for_less() {
    let site = Site::of([
        (
            "a",
            "<h1>Trip</h1><h2 id=pond>Pond</h2><p>Still water <img alt='A heron'> <img alt=dsc01.jpg><img hidden alt=secret>",
        ),
        ("b", "<p>The heron eats fish."),
    ]);
    assert_eq!([site.find("heron"), site.find("dsc01"), site.find("secret")], ["b a", "", ""]);
    assert_eq!(site.search("heron")["hits"][1]["url"], "/a.html#pond");
    assert_eq!(site.excerpt("water"), "Still <mark>water</mark>");
}

#[test]
fn a_heading_in_a_box_heads_only_that_box() {
    let body = "<h2 id=care>Care</h2><h3 id=wash>Washing</h3><div class=note><h3>Note</h3><p>heron</div><p>stork
        <div class=x><h4 id=x>Example</h4><p>crane</div><p>egret
        <div class=post-header><h2 id=dry>Drying</h2><p>By Ann</div><p>ibis<div><h2 id=store>Storing</h2></div><p>rail";
    let site = Site::of([("a", titled("Pots", body))]);
    assert_eq!(
        ["heron", "stork", "crane", "egret", "ibis", "rail"].map(|query| place(&site, query)),
        ["wash Note", "wash Washing", "x Example", "wash Washing", "dry Drying", "store Storing"]
            .map(|it| format!("/a.html#{it}"))
    );
}

#[test]
fn prose_and_the_typed_form_make_the_better_excerpt() {
    // With little between them, both are in one passage. With much, the builder has to choose.
    for gap in [5, 200].map(|count| FILLER.repeat(count)) {
        let site = Site::of([(
            "a",
            format!("<p><a href=#k>Kiln</a><p>{gap}<pre>ERROR: kiln is cold</pre><p>{gap}<p>A kiln fires clay. {gap}"),
        )]);
        assert!(site.excerpt("kiln").starts_with("A <mark>kiln</mark> fires"), "{}", site.excerpt("kiln"));
    }
    let gap = FILLER.repeat(5);
    let site = Site::of([("a", format!("<p>Glazes run. {gap}<p>Glazing takes time. {gap}"))]);
    assert!(site.excerpt("glazing ").starts_with("<mark>Glazing"));
    assert!(site.excerpt("glazes ").starts_with("<mark>Glazes"));
}

#[test]
fn an_abbreviation_leads_to_where_it_is_introduced() {
    let gap = FILLER.repeat(200);
    let site = Site::of([(
        "a",
        format!("<h1>Disks</h1><p>Mind the WAL. {gap}<h2 id=log>Logs</h2><p>A write-ahead log (WAL) is kept."),
    )]);
    assert_eq!(place(&site, "wal"), "/a.html#log Logs");
}

#[test]
fn a_hit_shows_a_section_and_not_its_entry_in_the_contents() {
    let gap = FILLER.repeat(200);
    let body = format!(
        "<ul><li><a href=#a>Clay</a><li><a href=#b>Kiln</a><li><a href=#c>Firing clay in a kiln</a></ul><p>{gap}
        <h2 id=a>Clay</h2><p>{gap}<h2 id=b>Kiln</h2><p>{gap}<h2 id=c>Firing clay in a kiln</h2><p>Slowly."
    );
    assert_eq!(place(&Site::of([("a", titled("Pots", &body))]), "firing clay"), "/a.html#c Firing clay in a kiln");
}

/// A PDF with these lines on its pages. Poppler rebuilds the table of objects that it lacks.
fn pdf(pages: &[Vec<String>]) -> String {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let tree = format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]>>", pages.len());
    let mut objects = vec!["<</Type/Catalog/Pages 2 0 R>>".to_owned(), tree];
    for lines in pages {
        let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
        objects.push(format!("<</Type/Page/Parent 2 0 R/Resources{font}/Contents {} 0 R>>", objects.len() + 2));
        let stream = format!("BT /F 12 Tf 14 TL 50 700 Td ({}) Tj ET", lines.join(") Tj T* ("));
        objects.push(format!("<</Length {}>>stream\n{stream}\nendstream", stream.len()));
    }
    let objects: String = objects.iter().zip(1..).map(|(object, n)| format!("{n} 0 obj\n{object}\nendobj\n")).collect();
    format!("%PDF-1.4\n{objects}trailer<</Root 1 0 R>>\n%%EOF\n")
}

#[test]
fn a_hit_in_a_pdf_opens_the_chapter_and_not_the_contents() {
    let chapters = ["Mixing clay", "Throwing bowls", "Firing the kiln"];
    for leader in [" . . . . . . . . 7", " 7"] {
        let contents = chapters.iter().map(|chapter| format!("{chapter}{leader}")).collect();
        let texts = chapters.map(|chapter| vec![chapter.into(), "Keep it away from the hot kiln.".into()]);
        let pages = [&[vec!["Pottery".into()], contents], &texts[..]].concat();
        let site = Site::of([("index.html", "<a href=book.pdf>Book</a>".into()), ("book.pdf", pdf(&pages))]);
        assert_eq!(
            ["bowls", "kiln"].map(|query| place(&site, query)),
            ["/book.pdf#page=4 Page 4", "/book.pdf#page=5 Page 5"]
        );
    }
}

#[test]
fn a_post_beats_its_teasers_which_are_still_found() {
    let (title, lead) = ("Autumn in the orchard", "<p>We grafted the quince today.</p>");
    let other = "<div><a href=/other.html>Winter</a><div>Snow fell.</div></div>";
    let site = Site::of([
        ("post", titled(title, &format!("<p><a href=/tag.html>Trees</a></p>{lead}<p>{}", FILLER.repeat(6)))),
        ("other", titled("Winter", FILLER)),
        ("tag", titled("Trees", &format!("<article><h2>{title}</h2>{lead}<a href=/post.html>Go on</a></article>"))),
        ("cards", titled("News", &format!("<div><a href=/post.html>{title}</a>{lead}</div>{other}"))),
        ("linked", titled("Year", &format!("<ul><li><h3><a href=/post.html>{title}</a></h3>{lead}</ul>"))),
    ]);
    assert_eq!([site.first("quince"), site.find_set("quince")], ["post", "cards linked post tag"]);
    assert_eq!(site.first("trees"), "tag");
}

#[test]
fn an_inner_language_gets_a_stemmer_if_it_has_enough_prose() {
    let has_german = |site: &Site| {
        std::fs::read_to_string(site.path("site/findling/findling.js")).unwrap().contains("stemmers:{de:")
    };
    let quote = "<p>It reads <q lang=de-AT>alte Häuser</q>";
    let site = Site::of([("a", quote)]);
    assert!(has_german(&site));
    assert_eq!(site.find("haus "), "a");

    let switcher = "<p>Read this page in <a lang=de href=/de/>deutscher Sprache</a><ul><li lang=de>Deutsch</ul>";
    assert!(!has_german(&Site::of([("a", switcher)])));
    let large = Site::of((0..40).map(|n| (word(n), if n == 0 { quote.into() } else { word(n) })));
    assert!(!has_german(&large));
    assert_eq!(large.find("häuser"), word(0));
}

#[test]
fn a_name_or_a_shape_that_means_something_else_deletes_nothing() {
    let cases = [
        "<p class=tag-screen-readers>The tea review",
        "<p class=screen-reader-tips>The tea review",
        "<p>The tea <span class=md:sr-only>review</span>",
        "<p class=offscreen-menu>The tea review",
    ];
    assert_excerpts("tea", &cases.map(|html| [html, "The tea review"]));
    let plain = ["Tea in $HOME\\bin;$(PWD)", "Tea is $${name} or $${other}", "Tea is $$ here ^_^ and $$ there"];
    assert_excerpts("tea", &plain.map(|text| [text, text]));
    assert_excerpts(
        "tea",
        &[
            ["<p class=math-lesson>The tea set {1, 2}", "The tea set {1, 2}"],
            ["<p class=mermaid-dress>Tea gown, size 8", "Tea gown, size 8"],
            ["<p>Tea on line <span class=line-number>42</span>", "Tea on line 42"],
            ["<p class=post-meta>Tea of un<b>believ</b>able H<sub>2</sub>O", "Tea of unbelievable H2O"],
        ],
    );
    let prices = ["Schnitzel .......... 1850", "Soup .......... 650", "Phone ...... 555 0199"].map(String::from);
    let site = Site::of([
        ("index.html", "<a href=menu.pdf>Menu</a>".into()),
        ("menu.pdf", pdf(&[prices.into()])),
        ("codes.html", "<table><tr><td><code>1</code><td>Failure, see <code>errno</code></table>".into()),
    ]);
    assert_eq!(["1850", "0199", "1 "].map(|query| site.find(query)), ["menu.pdf", "menu.pdf", "codes"]);
}

#[test]
fn keep_overrules_those_guesses() {
    let site = Site::unbuilt([("a", "<p class=k>Tea <span class=sr-only>label</span> $$a^2$$")]);
    site.write("findling.toml", "keep = ['.k']");
    site.build(&[]);
    assert_eq!(site.excerpt("tea"), "<mark>Tea</mark> label $$a^2$$");
}

#[test]
fn what_a_diagram_or_an_image_does_not_show_stays_out() {
    let site = Site::of([(
        "a",
        "<p>Tea<pre class=mermaid>graph TD\n%% heron\nA[Kettle] --> B %% stork\nclick A \"https://corp.example/?token=crane\"</pre>\
        <img alt='C:\\Users\\egret plan.png'><img alt=/home/ibis/x><img width=1 alt=plover><img alt='A swan'>",
    )]);
    assert_eq!(["kettle", "swan"].map(|query| site.find(query)), ["a"; 2]);
    assert_eq!(["heron", "stork", "crane", "egret", "ibis", "plover"].map(|query| site.find(query)), [""; 6]);
}

#[test]
fn a_section_is_neither_a_teaser_nor_a_note_by_chance() {
    let section = "<section id=own><h2>Installation</h2><p>Run the okapi script. See <a href=https://example.org/>Redis</a>.</section>";
    let wrapped = "<h2 id=a>Alpha</h2><p>One</p><div><h2 id=b>Beta</h2><p>A subtitle</p></div><p>zebra";
    let site = Site::of([
        ("a", titled("Installation", FILLER)),
        ("b", titled("Cache", section)),
        ("c", titled("Two", wrapped)),
    ]);
    assert_eq!(["okapi", "zebra"].map(|query| place(&site, query)), ["/b.html#own Installation", "/c.html#b Beta"]);
}
