//! The limits in `docs/guarantees.md`. Each build runs under a cap on memory and processor time.

use crate::shared::limited;
use crate::support::{Output, Site, word};

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Builds `pages` beside a good one, and returns the warnings.
fn build(pages: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> (Site, String) {
    let site = Site::unbuilt(pages);
    site.write("site/good.html", "heron");
    let mut command = site.command(&["build", "site", "--quiet"]);
    command.env("RAYON_NUM_THREADS", "1");
    let is_capped = cfg!(target_os = "linux");
    let output = Output::of(&mut if is_capped { limited(&command, "-t 120; ulimit -d 2000000") } else { command });
    assert_eq!((output.code, output.stdout.as_str()), (0, ""), "{}", output.stderr);
    assert_eq!(site.find("heron"), "good");
    (site, output.stderr)
}

#[test]
fn a_page_past_a_limit_is_named_and_the_rest_is_indexed() {
    let mut random = fastrand::Rng::with_seed(1);
    let attributes = |count| numbered(count, |number| format!(" a{number}='>'"));
    let cases: [(_, Vec<u8>, _); 10] = [
        ("huge", vec![b' '; 50_000_001], "larger than the limit of 50 MB"),
        ("noise", (0..500_000).map(|_| random.u8(..)).collect(), "not valid UTF-8"),
        ("deep", "<div>".repeat(300_000).into(), "elements are nested deeper than the limit of 2,000"),
        ("deep-once", ("<div>".repeat(2100) + "x" + &"</div>".repeat(2100) + "<p>x").into(), "elements are nested"),
        ("deep-and-wide", ("<div>".repeat(1900) + &"<br>".repeat(200_000)).into(), "its tags times their nesting"),
        ("attributes", format!("<p{}>x", attributes(1001)).into(), "a tag has more attributes"),
        ("endless-tag", format!("x<p{}", attributes(1_000_000)).into(), "a tag has more attributes"),
        ("endless-end-tag", format!("x</p{}>", attributes(1_000_000)).into(), "a tag has more attributes"),
        (
            "unclosed",
            format!("<p><b style='{}'>{}", "x".repeat(1 << 20), "<p>x".repeat(100_000)).into(),
            "its unclosed",
        ),
        ("many", "x<!>".repeat(2_000_001).into(), "it has more elements and texts than the limit of 4 million"),
    ];
    let (_, warnings) = build(cases.iter().map(|(name, page, _)| (*name, page.clone())));
    for (name, _, cause) in cases {
        assert!(warnings.contains(&format!("skipped {name}.html: {cause}")), "{name}: {warnings}");
    }
}

#[test]
fn a_part_past_a_limit_is_named_and_the_rest_of_its_page_is_indexed() {
    let cases = [
        ("word", "x".repeat(20_000_000), "a word is longer than the limit of 160 bytes"),
        ("links", numbered(50_001, |n| format!("<a href={n}>x</a> ")), "it has more links than the limit of 50,000"),
        ("fields", format!("<i data-findling-filter={}>x</i>", "a,".repeat(100_000)), "it has more fields"),
        ("meta", numbered(200, |n| format!("<i data-findling-meta={n}:{}>x</i>", "y".repeat(400))), "its meta fields"),
    ];
    let (site, warnings) = build(cases.iter().map(|(name, part, _)| (*name, format!("before {part} after").into())));
    for (name, _, cause) in cases {
        assert!(warnings.contains(&format!("warning: {name}.html: {cause}")), "{name}: {warnings}");
    }
    assert_eq!(site.find_set("before after"), "fields links meta word");
}

#[test]
fn large_and_odd_pages_within_the_limits_are_indexed_whole() {
    let words = numbered(20_000, |n| word(n % 50) + " ");
    let long = "i".repeat(1 << 20);
    let pages = [
        ("attributes", format!("<p{}>", numbered(1000, |n| format!(" a{n} = \"b c\"")))),
        ("base", format!("<base href=/{long}/>{}", numbered(5000, |n| format!("<a href={n}>x</a> ")))),
        ("bodies", numbered(20_000, |n| format!("<body a{n}>"))),
        ("comment", format!("<!-- <p {words} --><?php {words} ?>")),
        ("deep", "<div>".repeat(1990)),
        ("id", format!("<h2 id={long}>x</h2>{}", "<h3>y</h3>".repeat(5000))),
        ("links", format!("{}{}", "<a href=a><table><td>".repeat(300), ". ".repeat(100_000))),
        ("script", format!("<script>if (a<b) {words}</script>")),
        ("table", format!("<table>{}</table>", "<tr><td>1<td>2<td>3".repeat(10_000))),
        ("value", format!("<svg><path d='{words}' data-x=\"{words}\"/></svg>")),
    ];
    let (site, warnings) = build(pages.iter().map(|(name, start)| (*name, format!("{start} {name} stork").into())));
    assert_eq!(warnings, "");
    assert_eq!(site.find_set("stork"), pages.map(|(name, _)| name).join(" "));
}

#[cfg(unix)]
#[test]
fn a_symlink_loop_ends() {
    let site = Site::unbuilt([("docs/a", "heron")]);
    for (target, link) in [("..", "docs/up"), (".", "here"), ("b.html", "c.html"), ("c.html", "b.html")] {
        std::os::unix::fs::symlink(target, site.path("site").join(link)).unwrap();
    }
    assert!(site.build(&[]).stderr.contains("skipped b.html: Too many levels of symbolic links"));
    assert_eq!(site.find("heron"), "docs/a");
}

#[test]
fn a_query_past_the_limit_is_refused() {
    let site = Site::of([("a", "text")]);
    assert_eq!(site.find(&"text ".repeat(400)), "a");
    site.run(&["search", "site", &"word ".repeat(401)]).assert_fails(1, "limit of 2,000 characters");
}
