// Installs the packages from their files, and tries a site's search box as a reader would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { launchChromium, serve, tempFolder, writeFiles } from "../../web/test/support.js";

export { html, tempFolder, writeFiles } from "../../web/test/support.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PACKAGES = process.env.FINDLING_PACKAGES ?? join(ROOT, "target/packages");
export const PYTHON_TOOLS = join(process.env.FINDLING_TOOLS ?? join(ROOT, ".tools"), "python/bin");

const hasRustOrFindling = (folder) => ["cargo", "findling"].some((name) => existsSync(join(folder, name)));
const PATH = process.env.PATH.split(delimiter).filter((folder) => !hasRustOrFindling(folder));
const env = { ...process.env, PATH: PATH.join(delimiter), ASTRO_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };

/** Gives what the program printed. */
export function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

function packageFile(pattern) {
  const name = readdirSync(PACKAGES).find((name) => pattern.test(name));
  assert.ok(name, `run scripts/package: ${PACKAGES} has no ${pattern}`);
  return join(PACKAGES, name);
}

export const platformPackage = () => packageFile(new RegExp(`^findling-${process.platform}-${process.arch}-`));

export function installFromNpm(project) {
  writeFiles(project, { "package.json": '{ "type": "module" }' });
  const files = [packageFile(/^findling-\d.*tgz$/), platformPackage()];
  run(project, "npm", "install", "--offline", "--no-audit", "--no-fund", ...files);
}

/** Gives the folder of programs of a new environment. With `hasGenerators`, that also sees MkDocs, Sphinx and their themes. */
export function installWheel(hasGenerators = false) {
  const [folder, tools] = [tempFolder(), join(PYTHON_TOOLS, "python")];
  run(folder, tools, "-m", "venv", "--without-pip", ".");
  const python = join(folder, "bin/python");
  run(folder, tools, "-m", "pip", "--python", python, "install", "--no-index", "--find-links", PACKAGES, "findling");
  const libraries = (python) => run(folder, python, "-c", "import site; print(site.getsitepackages()[0])").trim();
  if (hasGenerators) writeFiles(libraries(python), { "generators.pth": libraries(tools) });
  return join(folder, "bin");
}

/** Starts the preview server that `command(port)` names, and gives its address once `path` answers. */
export async function startPreview(t, cwd, path, command) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const [program, ...args] = command(port);
  const child = spawn(program, args, { cwd, env });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  const ended = once(child, "close");
  t.after(() => child.kill("SIGINT") && ended);
  const url = `http://127.0.0.1:${port}${path}`;
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    assert.equal(child.exitCode, null, said);
    await sleep(100);
  }
  return url;
}

/** Gives the address of a folder on a static host, under a sub-path. */
export async function publish(t, folder, prefix = "/docs/") {
  const host = await serve(folder, { prefix });
  t.after(host.close);
  return host.url;
}

export class Reader {
  #browser = launchChromium();

  async close() {
    await (await this.#browser).close();
  }

  /** A script that throws, or a file of the site that is missing, fails the test. Themes' fonts from other hosts are not fetched. */
  async visit(t, url) {
    const page = await (await this.#browser).newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("response", (it) => it.status() === 404 && !it.url().includes("favicon") && faults.push(it.url()));
    await page.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => route.fulfill({ body: "" }),
    );
    t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
    await page.goto(url);
    return page;
  }

  /** Types a query into the box that is in view, and gives the page with the answer. */
  async search(t, url, query) {
    const page = await this.visit(t, url);
    await page.locator("findling-search").locator("visible=true").first().click();
    await page.keyboard.type(query);
    await page.locator("findling-search [role=status]", { hasText: /result/ }).waitFor();
    await page.locator("findling-search .output[aria-busy=true]").waitFor({ state: "detached" });
    return page;
  }

  /** On the page at `path`, the box is the only search, is in `place`, finds the page about samovars and keeps the secret. */
  async assertSearchWorks(t, root, path, place) {
    const page = await this.search(t, root + path, "charcoals OR secret ");
    assert.ok(await page.locator(`${place} findling-search`).count(), `the box is in ${place}`);
    const own = "input:is([type=search], [name=q], [name=query]), site-search";
    assert.ok(
      await page.evaluate((own) => ![...document.querySelectorAll(own)].some((it) => it.checkVisibility()), own),
    );
    const hits = page.locator("findling-search li.hit");
    assert.match((await hits.locator(".title").allTextContents()).join("\n"), /^Samovar.*$/);
    await hits.getByRole("link").first().click();
    await page.getByRole("heading", { name: "Samovar" }).first().waitFor();
    assert.ok(page.url().startsWith(root));
  }

  /** Waits until a preview server has taken in a change. */
  async assertComesToFind(t, url, word) {
    const page = await this.visit(t, "about:blank");
    const count = `import("${url}findling/findling.js").then((it) => it.open()).then((it) => it.search("${word}"))`;
    for (let tries = 0; tries < 100; tries++) {
      // The server may reload the page meanwhile.
      const found = await page
        .goto(url)
        .then(() => page.evaluate(count))
        .catch(() => undefined);
      if (found?.total) return;
      await sleep(200);
    }
    assert.fail(`${word} is not found`);
  }
}
