// The MkDocs plugin in real projects.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { installWheel, publish, Reader, run, startPreview, tempFolder, writeFiles } from "./support.js";

const reader = new Reader();
after(() => reader.close());
const MKDOCS = [join(installWheel(true), "python"), "-m", "mkdocs"];

function project(theme, files) {
  const folder = tempFolder();
  writeFiles(folder, {
    "mkdocs.yml": `site_name: Tea\nsite_url: https://example.org/docs/\ndraft_docs: draft.md\nplugins: [findling]
theme: { name: ${theme}, highlightjs: false }`,
    "docs/index.md": "# Home\n\nAll about tea.",
    "docs/guide/kettles.md": "# Kettles\n\nCopper ones whistle.",
    "docs/guide/urn.md": "# Samovar\n\nIt boils water over charcoal.",
    "docs/internal.md": "---\nsearch:\n  exclude: true\n---\n# Internal\n\nA secret.",
    "docs/draft.md": "# Draft\n\nAnother secret.",
    ...files,
  });
  return folder;
}

for (const [theme, place] of [
  ["material", ".md-header"],
  ["mkdocs", ".navbar"],
  ["readthedocs", ".wy-side-nav-search"],
]) {
  test(`the box replaces the search of the theme ${theme}`, async (t) => {
    const folder = project(theme);
    run(folder, ...MKDOCS, "build", "--strict");
    await reader.assertSearchWorks(t, await publish(t, join(folder, "site")), "guide/kettles/", place);
  });
}

test("it works in the preview server, and follows changes", async (t) => {
  const folder = project("material");
  const command = (port) => [...MKDOCS, "serve", "--livereload", "--dev-addr", `127.0.0.1:${port}`];
  const url = await startPreview(t, folder, "/docs/", command);
  await reader.assertSearchWorks(t, url, "guide/kettles/", ".md-header");
  writeFiles(folder, { "docs/index.md": "# Home\n\nAll about oolong." });
  await reader.assertComesToFind(t, url, "oolong");
});

test("a mistake in findling.toml stops the build", () => {
  const folder = project("mkdocs", { "findling.toml": "simlar = true" });
  assert.throws(() => run(folder, ...MKDOCS, "build"), { stderr: /findling\.toml:1.*simlar/ });
});
