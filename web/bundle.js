// Trunk's last step: joins the TypeScript with the glue that wasm-bindgen wrote, and packs the engine.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import { splitEngine } from "./split-engine.js";

const stage = process.env.TRUNK_STAGING_DIR;
const staged = (name) => join(stage, name);

mkdirSync("generated", { recursive: true });
const { engine, late, glue } = splitEngine(
  staged("findling-engine_bg.wasm"),
  readFileSync(staged("findling-engine.js"), "utf8"),
);
writeFileSync("generated/engine.js", glue);
copyFileSync(staged("findling-engine.d.ts"), "generated/engine.d.ts");
const pack = async (name, wasm) => writeFileSync(staged(name), await gzipAsync(wasm, { numiterations: 30 }));
await pack("engine.wasm.gz", engine);
const lateFile = ({ name }) => `late-${name.toLowerCase()}.wasm.gz`;
for (const module of late) await pack(lateFile(module), module.wasm);
// For dist/lib.rs, which so needs no list of its own.
writeFileSync(staged("late.rs"), `&[${late.map((module) => `include_bytes!("${lateFile(module)}")`).join(", ")}]\n`);
for (const name of readdirSync(stage)) if (name.startsWith("findling-engine")) rmSync(staged(name));

const opener = "export function open(options?: OpenOptions): Promise<Index>;";
const element = readFileSync("src/declarations/element.d.ts", "utf8");
writeFileSync(staged("findling.d.ts"), `${readFileSync("src/types.ts", "utf8")}\n${opener}\n\n${element}`);

const options = {
  bundle: true,
  minify: true,
  format: "esm",
  target: ["es2022", "safari16.4"],
  charset: "utf8",
  outdir: stage,
};
await build({ ...options, entryPoints: ["src/findling-related.ts", "src/client.ts"] });
await build({ ...options, entryPoints: ["src/findling.ts", "src/findling-offline.ts", "src/findling-results.ts"] });
// A classic script, which every browser can run as a service worker and a site's own worker can import.
await build({ ...options, format: "iife", entryPoints: ["src/findling-sw.ts"] });

/** Makes an imported style sheet its minified text. */
const cssAsText = {
  name: "css-as-text",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    }),
};
const styled = ["src/findling-ui.ts", "src/findling-page.ts", "src/inspector.ts"];
await build({ ...options, entryPoints: styled, plugins: [cssAsText] });
// A module cannot be loaded from a file:// page. wasm-bindgen's glue names import.meta only for a default that is not used.
const classic = { format: "iife", define: { "import.meta.url": "location.href" } };
await build({ ...options, ...classic, entryPoints: ["src/standalone.ts"], plugins: [cssAsText] });
