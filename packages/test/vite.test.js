// The plugins for Vite, Astro and Starlight in real projects.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { html, installFromNpm, publish, Reader, ROOT, run, startPreview, writeFiles } from "./support.js";

const reader = new Reader();
// Projects lie below the folder that has the generators, so that Node.js finds those.
const MODULES = join(ROOT, "packages/node_modules");
mkdirSync(join(ROOT, "packages/projects"), { recursive: true });
const projects = mkdtempSync(join(ROOT, "packages/projects/test-"));
installFromNpm(projects);
after(() => reader.close().then(() => rmSync(projects, { recursive: true })));

const BOX = { header: "<findling-search></findling-search>" };
const PAGES = {
  index: html("Home", '<a href="/docs/guide/kettles/">Kettles</a> <a href="/docs/urn/">Urn</a>', BOX),
  "guide/kettles/index": html("Kettles", '<p>Copper ones whistle.</p><a href="/docs/internal/">More</a>', BOX),
  "urn/index": html("Samovar", "<p>It boils water over charcoal.</p>", BOX),
  "internal/index": html("Internal", "<p>A secret.</p>", { head: '<meta name="robots" content="noindex">' }),
};
const pagesAs = (name) => Object.fromEntries(Object.entries(PAGES).map(([path, text]) => [name(path), text]));
const post = (title, text, more = "") => `---\ntitle: ${title}\n${more}\n---\n${text}`;

const GENERATORS = {
  Vite: {
    program: "vite",
    changed: "urn/index.html",
    files: {
      ...pagesAs((path) => `${path}.html`),
      "vite.config.js": `import findling from "findling/vite";
        const input = ${JSON.stringify(Object.keys(PAGES).map((path) => `${path}.html`))};
        export default { base: "/docs/", plugins: [findling()], build: { rollupOptions: { input } } };`,
    },
  },
  Astro: {
    program: "astro",
    changed: "src/pages/urn/index.astro",
    files: {
      ...pagesAs((path) => `src/pages/${path}.astro`),
      "astro.config.js": `import findling from "findling/astro";
        export default { base: "/docs", integrations: [findling()] };`,
    },
  },
  Starlight: {
    program: "astro",
    changed: "src/content/docs/urn.md",
    files: {
      "src/content/docs/index.md": post("Home", "All about tea."),
      "src/content/docs/guide/kettles.md": post("Kettles", "Copper ones whistle."),
      "src/content/docs/urn.md": post("Samovar", "It boils water over charcoal."),
      "src/content/docs/internal.md": post("Internal", "A secret.", "pagefind: false"),
      "src/content/docs/draft.md": post("Draft", "Another secret.", "draft: true"),
      "src/content.config.js": `import { docsLoader } from "@astrojs/starlight/loaders";
        import { docsSchema } from "@astrojs/starlight/schema";
        export const collections = { docs: { loader: docsLoader(), type: "content_layer", schema: docsSchema() } };`,
      "astro.config.js": `import starlight from "@astrojs/starlight";
        import findling from "findling/starlight";
        export default { base: "/docs", integrations: [starlight({ title: "Tea", plugins: [findling()] })] };`,
    },
  },
};

for (const [name, { program, files, changed }] of Object.entries(GENERATORS)) {
  const folder = join(projects, name);
  const generator = join(MODULES, ".bin", program);
  writeFiles(folder, files);

  test(`${name} builds a site with search`, async (t) => {
    run(folder, generator, "build");
    await reader.assertSearchWorks(t, await publish(t, join(folder, "dist")), "guide/kettles/", "header");
  });

  test(`${name}'s development server has search, which follows changes`, async (t) => {
    const url = await startPreview(t, folder, "/docs/", (port) => [
      generator,
      "dev",
      "--host=127.0.0.1",
      `--port=${port}`,
    ]);
    await reader.assertComesToFind(t, url, "charcoal");
    const page = await reader.search(t, `${url}guide/kettles/`, "charcoal");
    await page.getByRole("link", { name: /Samovar.*charcoal/ }).waitFor();
    writeFiles(folder, { [changed]: files[changed].replace("charcoal", "pinecones") });
    await reader.assertComesToFind(t, url, "pinecones");
  });
}
