// The Vite plugin. It loads the search box on each page, and indexes the pages.
import { resolve } from "node:path";
import type { Plugin, ResolvedConfig } from "vite";
import type { Settings } from "./index.js";
import { indexFolder, serveBundle } from "./site.js";

export default function findling(settings: Settings = {}): Plugin {
  let config: ResolvedConfig;
  return {
    name: "findling",
    configResolved(resolved) {
      config = resolved;
    },
    configureServer: (server) => serveBundle(server, config.base, settings),
    transformIndexHtml: {
      // After Vite has bundled the page's scripts. This one belongs to the index, which is built later.
      order: "post",
      handler(_, { path }) {
        const base = config.base.startsWith(".") ? `./${"../".repeat(path.split("/").length - 2)}` : config.base;
        return [{ tag: "script", attrs: { type: "module", src: `${base}findling/findling-ui.js` }, injectTo: "head" }];
      },
    },
    writeBundle: {
      sequential: true,
      order: "post",
      async handler({ dir = config.build.outDir }, files) {
        // A server's build or a library's has no pages.
        if (!Object.keys(files).some((name) => name.endsWith(".html"))) return;
        await indexFolder(resolve(config.root, dir), config.root, settings, config.logger);
      },
    },
  };
}
