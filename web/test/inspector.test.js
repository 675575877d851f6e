// The owner's page of `findling serve --inspect`, with the real server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, FINDLING, html, launchChromium, tempFolder, writeFiles } from "./support.js";
import { assertAccessible, MARKUP } from "./ui-support.js";

const PAGES = {
  "changelog.html": html("Kettle", "<h1>Kettle</h1><p>The kettle was mended.</p>"),
  "post.html": html(
    "Boiling",
    `<h1>Boiling</h1><p>A kettle boils ${MARKUP.replaceAll("<", "&lt;")}.</p><p hidden>Aside</p>`,
  ),
  "secret.html": html("Secret", "<p>kettle</p>", { head: '<meta name="robots" content="noindex">' }),
};

async function startServer(t, folder, ...flags) {
  const server = spawn(FINDLING, ["serve", "site", "--port", "0", ...flags], { cwd: folder });
  t.after(() => server.kill() && once(server, "exit"));
  let output = "";
  while (!output.includes("Ctrl-C")) output += await once(server.stdout, "data");
  return /http:\S+/.exec(output)[0];
}

function siteFolder() {
  const folder = tempFolder();
  writeFiles(join(folder, "site"), PAGES);
  return folder;
}

test("the page explains hits and what was left out, and follows the settings", async (t) => {
  const folder = siteFolder();
  const [root, browser] = await Promise.all([startServer(t, folder, "--inspect"), launchChromium()]);
  t.after(() => browser.close());
  const page = await (await browser.newContext()).newPage();
  await page.goto(`${root}findling-inspect/`);
  await page.getByRole("searchbox", { name: "Query" }).fill("kettle");
  const hit = (at) => page.locator("ol > li").nth(at);
  await hit(0).getByText("exactTitle").waitFor();
  await hit(1).getByText("What was indexed").click();
  await hit(1).getByText("left out: hidden").waitFor();
  assert.ok((await hit(1).locator(".parts").textContent()).includes(MARKUP));
  await page.getByText("secret.html", { exact: true }).click();
  await page.getByText("secret.html is left out: marked noindex").waitFor();
  await assertAccessible(page, "the owner's page");

  const settings = (text) => writeFiles(folder, { "findling.toml": text });
  settings('[[pages]]\nmatch = ["/changelog", "/nowhere/"]\nboost = 0.01');
  await hit(1).getByText("boost", { exact: true }).waitFor();
  await page.getByText('"/nowhere/" matches no page').waitFor();
  await hit(0).getByText("left out: hidden").waitFor();
  settings("[[pages]]\nmach = 1");
  await page.getByText('findling.toml:2: unknown setting "mach"').waitFor();
  settings('[[pages]]\nmatch = "/changelog"\nindex = false');
  await page.getByRole("heading", { name: 'Left out by "/changelog"' }).waitFor();
  await page.getByText("1 result", { exact: true }).waitFor();
  assert.equal(await page.locator(".error, img").count(), 0);
});

test("it is there only with the flag, and in no bundle", async (t) => {
  const root = await startServer(t, siteFolder(), "--watch");
  for (const path of ["", "left-out", "page?name=secret.html"]) {
    assert.equal((await fetch(`${root}findling-inspect/${path}`)).status, 404);
  }
  assert.ok(!readdirSync(join(buildSite(PAGES), "findling")).some((name) => name.includes("inspect")));
});
