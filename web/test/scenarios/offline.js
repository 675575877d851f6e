// Saving a bundle, and searching it when its host is of no use.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../browsers.js";
import { writeFiles } from "../support.js";
import { MAINTENANCE } from "./hosts.js";
import { copyOf, gate, glaze, hostFor, kiln, teas } from "./sites.js";

const download = () =>
  import(new URL("findling.js", location.href).href)
    .then(async ({ open }) => (await open()).download())
    .then(
      () => "saved",
      (error) => error.code,
    );

async function save(reader, url) {
  await reader.visit(url);
  await reader.click("Save for offline");
  await eventually(() => reader.texts("footer span"), ["Saved for offline"]);
}

async function assertFinds(reader, url, title) {
  await reader.visit(`${url}?q=clay`);
  await eventually(reader.titles, [title]);
}

export default function scenarios(test) {
  test("a saved search page works in its tab, at each address, and however its host fails", async (t, reader) => {
    const host = await hostFor(t, teas(), { prefix: "/my shop/" });
    await save(reader, `${host.url}findling/`);
    const [hang, release] = gate();
    host.fail = () => "drop";
    await reader.fill("samovra ");
    await reader.hears(/^1 result/);
    for (const [page, switches] of [
      ["", { fail: () => 502 }],
      ["index.html", { answer: () => [200, MAINTENANCE] }],
      ["", { delay: () => hang }],
    ]) {
      Object.assign(host, { fail: undefined, answer: undefined, ...switches });
      await reader.visit(`${host.url}findling/${page}?q=parcel`);
      await reader.hears("55 results");
    }

    release();
    await reader.click("Remove the copy");
    await eventually(
      () => reader.run(async () => [await caches.keys(), await navigator.serviceWorker.getRegistrations()]),
      [[], []],
    );
  });

  test("a download that fails leaves the old copy, and one after a redeploy saves the new bundle", async (t, reader) => {
    const host = await hostFor(t, kiln());
    const page = `${host.url}findling/`;
    await save(reader, page);

    const [flipped, cut] = [copyOf(glaze()), copyOf(glaze())];
    for (const name of readdirSync(join(flipped, "findling/data"))) {
      const file = join(flipped, "findling/data", name);
      writeFileSync(
        file,
        readFileSync(file).map((byte, at) => byte ^ (at === 0 ? 1 : 0)),
      );
    }
    const script = join(cut, "findling/findling-page.js");
    writeFileSync(script, readFileSync(script).subarray(0, 5000));
    const closed = copyOf(glaze());
    writeFiles(closed, { "findling/index.html": MAINTENANCE });
    const folders = [flipped, cut, closed].map((folder) => ({ folder }));
    for (const switches of [{ answer: () => [200, MAINTENANCE] }, ...folders]) {
      Object.assign(host, { fail: undefined, ...switches });
      assert.match(await reader.run(download), /damaged|unavailable/);
      Object.assign(host, { fail: () => 502, answer: undefined });
      await assertFinds(reader, page, "Kiln");
    }

    Object.assign(host, { fail: undefined, folder: glaze() });
    assert.equal(await reader.run(download), "saved");
    host.fail = () => 502;
    await assertFinds(reader, page, "Glaze");
    const saved = await reader.run(async () =>
      (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
    );
    const names = saved.flatMap((url) => /data\/(.*)/.exec(url)?.[1] ?? []);
    assert.deepEqual(names.sort(), readdirSync(join(glaze(), "findling/data")).sort());
  });

  test("a box that the worker does not control reads the saved copy", async (t, reader) => {
    const host = await hostFor(t, teas());
    await reader.visit(host.url);
    await reader.fill("samovar");
    await reader.hears("1 result");
    await reader.run(async () => (await (await import("/findling/findling.js")).open()).download());
    host.fail = () => 502;
    await reader.fill("紫砂壶");
    await eventually(reader.titles, ["茶具"]);
  });

  test("the search page is saved as findling.html, and a site's own worker can import ours", async (t, reader) => {
    const renamed = copyOf(kiln());
    renameSync(join(renamed, "findling/index.html"), join(renamed, "findling/findling.html"));
    writeFiles(renamed, { "findling/index.html": "<title>The owner's</title>" });
    const host = await hostFor(t, renamed);
    await save(reader, `${host.url}findling/findling.html`);
    host.fail = () => 502;
    await assertFinds(reader, `${host.url}findling/findling.html`, "Kiln");

    const own = await hostFor(t, copyOf(kiln()));
    writeFiles(own.folder, { "sw.js": 'importScripts("/findling/findling-sw.js");' });
    await reader.visit(own.url);
    await reader.run(() => navigator.serviceWorker.register("/sw.js").then(() => navigator.serviceWorker.ready));
    await save(reader, `${own.url}findling/`);
    own.fail = () => 502;
    await assertFinds(reader, `${own.url}findling`, "Kiln");
  });
}
