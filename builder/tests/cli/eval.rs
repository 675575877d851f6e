//! `findling eval`

use crate::support::{Site, word};

#[test]
fn it_reports_ndcg_and_the_misses() {
    let site = Site::of([("a", "<title>Kiln</title>notes"), ("guide/index.html", "a kiln and glaze"), ("c", "clay")]);
    // Second place gives 1 / log2(3), so the mean is (0.631 + 1 + 0) / 3.
    for judgments in [
        "kiln,guide/index.html\nclay,c.html\nwheel,a.html",
        "\u{FEFF}Our checks\r\nQuery;Page;Grade\r\nkiln;/guide/;2\r\nkiln;a.html;0\r\n\r\nclay;c.html#top;1\r\nwheel;.\\a.html;1\r\n",
        "Checked, in May\nID,Relevance,Page URL,Page title,Query\n1,2,guide/,Guide,kiln\n2,0,a.html,A,Kiln\n3,1,c.html,C,clay\n4,1,a.html,A,wheel",
        "Suche|Seite\rkiln|guide\rclay|c.html\rwheel|a.html",
        "{\"query\":\"kiln\",\"relevant\":[\"guide/\"]}\n{\"text\":\"clay\",\"relevant\":{\"c.html\":1}}\n{\"query\":\"wheel\",\"relevant\":[\"a.html\"]}",
    ] {
        site.write("judged", judgments);
        for source in ["site", "site/findling"] {
            assert_eq!(
                site.succeed(&["eval", source, "judged"]).stdout,
                "Miss: wheel: /a not in the first ten; first is nothing\n\
                 Miss: kiln: /guide at place 2; first is /a.html\n\
                 nDCG@10 0.544 on 3 queries; 1 have a right page first\n"
            );
        }
    }
}

#[test]
fn queries_keep_their_quotation_marks_and_pages_their_names() {
    let site = Site::of([("my notes/ré", "tea green"), ("genindex", "green tea leaves"), ("gen/index.html", "other")]);
    site.write("judged", "\"green tea\" -cup\tgen/\ntea -leaves\tmy%20notes\\re\u{301}.html");
    let said = site.succeed(&["eval", "site", "judged"]).stdout;
    assert!(said.starts_with("Miss: \"green tea\" -cup: /gen not in") && said.contains("0.500 on 2"), "{said}");
}

#[test]
fn a_bad_judgment_is_named_with_its_line() {
    let site = Site::of([("a", "kiln")]);
    for (judgments, message) in [
        ("kiln,a.html\nglaze,gone.html", "judged:2: the site has no indexed page \"gone.html\""),
        ("kiln,a.html\n\nglaze", "judged:3: a judgment is a query and its right pages"),
        ("{\"query\":\"kiln\",\"relevant\":[\"a.html\"]}\n{\"query\":", "judged:2:"),
        ("gone,gone.html\nkiln,a.html", "judged:1: the site has no indexed page"),
        ("a.html,kiln", "judged:1: cannot tell the columns apart"),
        ("query,page,grade\nkiln,a.html,high", "judged:2: the grade \"high\" is not a number"),
        ("", "holds no query"),
    ] {
        site.write("judged", judgments);
        site.run(&["eval", "site", "judged"]).assert_fails(1, message);
    }
}

#[test]
fn tuning_gains_on_held_out_queries_and_prints_settings_that_work() {
    // On this site the right page has the word in bold, and the wrong one only has it more often.
    let pages = (0..12).flat_map(|n| {
        [
            (format!("right{n}"), format!("<b>{0}</b> {0} {0} x y", word(n))),
            (format!("wrong{n}"), format!("{}<b>x</b>", format!("{} ", word(n)).repeat(4))),
        ]
    });
    let site = Site::unbuilt(pages);
    site.write("judged", (0..12).map(|n| format!("{}\tright{n}.html\n", word(n))).collect::<String>());
    site.write("findling.toml", "[weights]\nemphasis = 0.07");
    let output = site.succeed(&["eval", "site", "judged", "--tune"]).stdout;
    assert!(output.contains("Held out (4 queries): nDCG@10 0.631 → 1.000 (+0.369)"), "{output}");
    site.write("findling.toml", &output[output.find("[weights]").unwrap()..]);
    assert!(site.succeed(&["eval", "site", "judged"]).stdout.starts_with("nDCG@10 1.000"));
}
