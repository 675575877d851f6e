// The Astro integration. It loads the search box on each page, and indexes the pages that Astro has built.
import { fileURLToPath } from "node:url";
import type { AstroIntegration } from "astro";
import type { Settings } from "./index.js";
import { asFolder, indexFolder, serveBundle } from "./site.js";

export default function findling(settings: Settings = {}): AstroIntegration {
  let [root, base] = ["", ""];
  return {
    name: "findling",
    hooks: {
      "astro:config:setup"({ config, injectScript }) {
        [root, base] = [fileURLToPath(config.root), asFolder(config.base)];
        // Inline, so that Vite does not look for a script that is built later.
        injectScript("head-inline", `import(${JSON.stringify(`${base}findling/findling-ui.js`)});`);
      },
      "astro:server:setup": ({ server }) => serveBundle(server, base, settings),
      "astro:build:done": ({ dir, logger }) => indexFolder(fileURLToPath(dir), root, settings, logger),
    },
  };
}
