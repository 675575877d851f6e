// The Sphinx extension in real projects.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { installWheel, publish, Reader, run, tempFolder, writeFiles } from "./support.js";

const reader = new Reader();
after(() => reader.close());
const SPHINX = [join(installWheel(true), "python"), "-m", "sphinx"];

function build(theme, builder = "html") {
  const folder = tempFolder();
  writeFiles(folder, {
    "conf.py": `project = "Tea"\nhtml_theme = "${theme}"\nextensions = ["findling.sphinx"]`,
    "index.rst": "Home\n====\n\n.. toctree::\n\n   guide/kettles\n   guide/urn\n   internal\n",
    "guide/kettles.rst": "Kettles\n=======\n\nCopper ones whistle.\n\n.. A secret comment.\n",
    "guide/urn.rst": "Samovar\n=======\n\nIt boils water over charcoal.\n",
    "internal.rst": ":no-search:\n\nInternal\n========\n\nA secret.\n",
  });
  run(folder, ...SPHINX, "--fail-on-warning", "--builder", builder, ".", "_build");
  return join(folder, "_build");
}

for (const [theme, place] of [
  ["alabaster", ".sphinxsidebar"],
  ["furo", ".sidebar-sticky"],
  ["sphinx_rtd_theme", ".wy-side-nav-search"],
  ["pydata_sphinx_theme", ".bd-header"],
]) {
  test(`the box replaces the search of the theme ${theme}`, async (t) => {
    await reader.assertSearchWorks(t, await publish(t, build(theme)), "guide/kettles.html", place);
  });
}

test("with folders for pages too, a link to Sphinx's search page shows its results", async (t) => {
  const url = await publish(t, build("classic", "dirhtml"));
  await reader.assertSearchWorks(t, url, "guide/kettles/", ".sphinxsidebar");
  const page = await reader.visit(t, `${url}search/?q=charcoal`);
  await page.getByRole("link", { name: /Samovar/ }).waitFor();
});

test("a book gets no bundle", () => {
  assert.ok(!existsSync(join(build("alabaster", "text"), "findling")));
});
