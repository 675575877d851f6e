// Where the link of a hit leads, on pages that have the same words in several places.
import { after, before, test } from "node:test";
import { buildSite, html, launchChromium, serve } from "./support.js";
import { boxPage, isInView, search } from "./ui-support.js";

const gap = Array.from({ length: 60 }, (_, n) => `<p>Note ${n}.</p>`).join("");

/** By query. Each page has its best match in the element of the class `goal`, which no anchor leads to. */
const PAGES = {
  backups: `<p><a href="x.html">10.2. Backups and recovery</a></p><p>Other parts</p>${gap}
    <h2 class="goal">10.2. Backups and recovery</h2><p>Disks fail.</p>`,
  glazes: `<nav><a href="x.html">Glazes</a></nav>${gap}<h2 class="goal">Glazes<a href="#x">¶</a></h2><p>They run.</p>`,
  preheat: `${gap}<pre class="goal">pot = Pot()\n    preheat(pot)\n    wait(60)</pre>`,
  saffron: `${gap}<table class="goal"><tr><td>Salt<td>2 g<tr><td>Saffron<td>1 g</table>`,
  rhubarb: `${gap}<p class="goal">Stew it<br>with rhubarb<br>and sugar</p>`,
  quince: `${gap}<p class="goal">Pick the <i class="material-icons">eco</i> ripe quince in autumn.</p>`,
};

let browser;
let host;
before(async () => {
  const pages = Object.values(PAGES).map((body, n) => [`p${n}.html`, html(`Page ${n}`, body + gap)]);
  host = await serve(buildSite({ "index.html": boxPage(), ...Object.fromEntries(pages) }));
  browser = await launchChromium();
});
after(() => Promise.all([browser?.close(), host?.close()]));

for (const query of Object.keys(PAGES)) {
  test(`the hit for ${query} lands on its match`, async (t) => {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(host.url);
    await search(page, query);
    await page.locator("li a").first().click();
    await page.waitForFunction(isInView, ".goal");
  });
}
