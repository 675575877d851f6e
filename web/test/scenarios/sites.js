// The sites that the scenarios use. Each is built once.
import { cpSync } from "node:fs";
import { buildSite, html, serve, tempFolder, writeFiles } from "../support.js";
import { boxPage, buildShop } from "../ui-support.js";

function once(build) {
  let folder;
  return () => {
    folder ??= build();
    return folder;
  };
}

export function copyOf(folder) {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** A clock that a test moves on with `advance(ms)`. Shorter timers than a second run by themselves, and so do WebDriver's long ones. */
const CLOCK = `{
  const [now, set, clear, timers] = [Date.now, setTimeout, clearTimeout, new Map()];
  let [ahead, last] = [0, 0];
  Date.now = () => now() + ahead;
  window.setTimeout = (run, ms) => (ms >= 1000 && ms < 20000 ? timers.set(--last, [ahead + ms, run]) && last : set(run, ms));
  window.clearTimeout = (id) => timers.delete(id) || clear(id);
  window.advance = (ms) => {
    ahead += ms;
    for (const [id, [due, run]] of timers) if (due <= ahead && timers.delete(id)) run();
  };
}`;
const WITH_CLOCK = { "clock.js": CLOCK, "clock.html": boxPage("", { head: '<script src="clock.js"></script>' }) };

export const teas = once(() => {
  const folder = buildShop();
  writeFiles(folder, WITH_CLOCK);
  return folder;
});

const deployment = (title) =>
  once(() => buildSite({ ...WITH_CLOCK, "index.html": boxPage(), [`${title}.html`]: html(title, `Clay ${title}`) }));
/** Two builds of one site. A search for "clay" tells them apart. */
export const [kiln, glaze] = ["Kiln", "Glaze"].map(deployment);

export const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1H0"/></svg>';

function product(number, image = `https://shop.example/img/${number}.svg`) {
  const data = {
    "@type": "Product",
    name: "Cup",
    sku: `C-${number}`,
    offers: { price: number * 5, priceCurrency: "EUR" },
  };
  const head = `<link rel="canonical" href="https://shop.example/shop/all/cups/${number}.html">
    <meta property="og:image" content="${image}"><meta property="article:published_time" content="2024-0${number}-15T23:30:00-05:00">
    <script type="application/ld+json">${JSON.stringify(data)}</script>`;
  const body = `<p>A porcelain cup, number ${number}.</p><p data-findling-filter="glaze">${number % 2 ? "Blue" : "White"}</p>
    <p data-findling-meta="maker">&lt;b&gt;Heron&lt;/b&gt;</p>`;
  return [`shop/all/cups/${number}.html`, html(`Cup ${number}`, body, { head })];
}

export const cups = once(() =>
  buildSite({
    ...WITH_CLOCK,
    "index.html": boxPage(),
    ...Object.fromEntries([
      ...[1, 2, 3, 4, 5].map((number) => product(number)),
      product(6, "http://127.0.0.1:9/6.svg"),
    ]),
    ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`img/${number}.svg`, PICTURE])),
    "ru/about.html": html("Porcelain", "<p>Porcelain значит фарфор.</p>", { lang: "ru" }),
  }),
);

/** Serves a folder until the test ends. Each host is an origin of its own, so no test sees another's storage. */
export async function hostFor(t, folder, switches) {
  const host = await serve(folder, switches);
  t.after(host.close);
  return host;
}

/** A promise for a host to wait for, and the function that resolves it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return [opened, open];
}
