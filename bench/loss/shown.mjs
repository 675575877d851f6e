// What Chromium shows of each page of a site. Findling has no part in this.
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchOnLoopback, serveSite } from "./host.mjs";

/** In the page: its text, and the reason if it is not meant to be found. */
function look(triedToLeave) {
  const text = document.body?.innerText ?? "";
  const has = (selector) => document.querySelector(selector) !== null;
  const robots = [...document.querySelectorAll('meta[name="robots" i], meta[http-equiv="x-robots-tag" i]')];
  const reasons = {
    noindex: robots.some((meta) => /\b(noindex|none)\b/i.test(meta.content)),
    redirect: triedToLeave || has('meta[http-equiv="refresh" i][content*="url" i]'),
    notFound: /\/404(\/index)?\.html$/.test(location.pathname) && /\b404\b|not found/i.test(`${document.title} ${text}`),
  };
  return { text, absent: Object.keys(reasons).find((reason) => reasons[reason]) };
}

/** In the page: the text and the anchors from each heading to the next. The first section is the page's top, and spaces part all elements. */
function readSections() {
  const sections = [{ text: "", anchors: [] }];
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (/^h[2-6]$/.test(node.localName)) sections.push({ text: "", anchors: [] });
    if (node.nodeType === Node.TEXT_NODE) sections.at(-1).text += ` ${node.data}`;
    // HTML's parser repeats an unclosed <a id="x"/> further down, but a link leads to the first.
    else if (node.id && document.getElementById(node.id) === node) sections.at(-1).anchors.push(node.id);
  }
  return sections;
}

async function visitAll(site) {
  const paths = readdirSync(site, { recursive: true }).filter((path) => path.endsWith(".html")).sort();
  const browser = await launchOnLoopback();
  const host = await serveSite(site);
  try {
    const tab = await browser.newPage({ serviceWorkers: "block" });
    let url, triedToLeave;
    await tab.route("**", (route, request) => {
      if (request.isNavigationRequest() && request.frame() === tab.mainFrame() && request.url() !== url) {
        triedToLeave = true;
        // "No content" keeps the page in the tab.
        return route.fulfill({ status: 204 });
      }
      return request.url().startsWith(host.url) ? route.continue() : route.abort();
    });
    const pages = [];
    for (const path of paths) {
      url = new URL(path.split("/").map(encodeURIComponent).join("/"), host.url).href;
      triedToLeave = false;
      // A page whose script redirects at once has no load event.
      await tab.goto(url, { waitUntil: "commit" });
      await tab.waitForFunction(() => document.readyState === "complete");
      pages.push({ path, ...await tab.evaluate(look, triedToLeave), sections: await tab.evaluate(readSections) });
    }
    return pages;
  } finally {
    await browser.close();
    host.close();
  }
}

/** Each page of `dir`/site as {path, text, absent, sections}. They are kept beside the site for the next run. */
export async function shownPages(dir) {
  const cache = join(dir, "shown.json");
  if (!existsSync(cache)) writeFileSync(cache, JSON.stringify(await visitAll(join(dir, "site"))));
  return JSON.parse(readFileSync(cache));
}
