//! Hidden text is indexed only when the page has a way to open it.

use crate::shared::everything;
use crate::support::Site;

fn site(pages: &[&str]) -> Site {
    let page = |(n, page): (usize, &&str)| {
        (format!("p{n}"), format!("<title>Page {n}</title><p>Shown</p>{}", page.replace("wren", &format!("wren {n}"))))
    };
    Site::of(pages.iter().enumerate().map(page))
}

#[test]
fn what_a_click_opens_is_found() {
    let pages = [
        "<button aria-controls='a b'>Hours</button><p>x</p><div id=b hidden>wren</div>",
        "<a href=#t2>Two</a><p>x</p><div id=t2 style='display: none'>wren</div>",
        "<a data-bs-target='.notes'>Notes</a><p>x</p><div class='notes d-none'>wren</div>",
        "<button popovertarget=p>Help</button><p>x</p><div id=p popover>wren</div>",
        "<b onclick=\"help.open('d')\">Help</b><p>x</p><dialog id=d>wren</dialog>",
        "<h3 onclick='flip(this)'>Refunds?</h3><div hidden>wren</div>",
        "<h3><button>Refunds?</button></h3><div class=hidden>wren</div>",
        "<style>.panel { display: none }</style><button>Refunds?</button><div class=panel>wren</div>",
        "<dl class=faq><dt>Refunds?<dd style=display:none>wren</dl>",
        "<span id=rest hidden>wren</span><p><i onclick=go()>Read on</i>
         <script>function go() { document.getElementById('rest').hidden = false }</script>",
        "<style>span.note { display: none }</style><p class=note>wren</p>",
        "<div aria-hidden=true>wren</div>",
        "<div><template shadowrootmode=open>wren</template></div>",
        "<div role=tabpanel hidden>wren</div>",
        "<div hidden=until-found>wren</div>",
        "<details><summary>More</summary>wren</details>",
        "<div class='hidden md:block'>wren</div>",
        "<style>.pane { display: none } :checked + .pane { display: block }</style><div class=pane>wren</div>",
        "<style>@media print { .screen { display: none } }</style><div class=screen>wren</div>",
        "<script src=os.js></script>Press <span><span hidden>wren</span><span hidden>Ctrl</span></span>",
        "<script src=app.js></script><div style=display:none><main>wren</main></div>",
    ];
    let found = site(&pages).find_set("wren");
    for (n, page) in pages.iter().enumerate() {
        assert!(found.split(' ').any(|name| name == format!("p{n}")), "{page}");
    }
}

#[test]
fn what_nothing_opens_never_enters_the_bundle() {
    let pages = [
        "<div id=members hidden><h2 id=zqhidden>zqhidden</h2><a href=#members>top</a><a href=list.txt>list</a></div><h2>Next</h2>",
        "<div style='visibility: hidden !important'>zqhidden</div>",
        "<div class='box hidden'>zqhidden</div>",
        "<style>/* { */ @import 'a.css'; p, #members { color: red; display: none }</style><div id=members>zqhidden</div>",
        "<dialog id=d>zqhidden<button commandfor=d>Close</button></dialog>",
        "<button aria-controls=menu>Menu</button><div id=members hidden>zqhidden</div>",
        "<button>Log in</button><div hidden>zqhidden</div>",
        "<form><button>Send</button><p hidden>zqhidden</form>",
        "<div><input type=password><button onclick=\"check('m')\">Go</button><div id=m hidden>zqhidden</div></div>",
        "<div id=m hidden>zqhidden</div><script>if (user.isMember) document.getElementById('m').hidden = false</script>",
        "<div id=s hidden>zqhidden</div><script>onclick = () => { use(document.getElementById('s').textContent); a.style.top = 0 }</script>",
        "<button>Go</button><div hidden>{\"token\": \"zqhidden\"}</div>",
        "<button>Go</button><div hidden>wren<p hidden>zqhidden</div>",
        "<div hidden><main>zqhidden</main></div>",
        "<p data-findling-meta=note>wren<span hidden>zqhidden</span>",
    ];
    let site = site(&pages);
    site.write("site/list.txt", "zqhidden");
    let said = site.build(&[]).stdout;
    assert_eq!(site.find("zqhidden"), "");
    assert!(!everything(&site.path("site/findling")).contains("qhidden"));
    assert!(said.contains(&format!("Left out text of {} pages (hidden", pages.len())), "{said}");
}
