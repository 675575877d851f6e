// The GitHub Action's script, against a release on loopback, and the manual's workflow.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { html, platformPackage, publish, ROOT, run, tempFolder, writeFiles } from "./support.js";

const name = basename(platformPackage());
const [, version] = /-(\d[^-]*)\.tgz$/.exec(name);

async function runAction(t, change = (sums) => sums) {
  const [releases, workspace, temp] = [tempFolder(), tempFolder(), tempFolder()];
  const release = join(releases, `v${version}`);
  mkdirSync(release);
  symlinkSync(platformPackage(), join(release, name));
  writeFiles(release, { SHA256SUMS: change(run(release, "sha256sum", name)) });
  writeFiles(workspace, { "my $(site)/index.html": html("Tea", "<p>Green.</p>") });
  const runner = { RUNNER_OS: "Linux", RUNNER_ARCH: process.arch.toUpperCase(), RUNNER_TEMP: temp };
  const inputs = { RELEASES: (await publish(t, releases)).slice(0, -1), SOURCE: "my $(site)" };
  const env = { ...process.env, ...runner, ...inputs, GITHUB_PATH: join(temp, "path") };
  await promisify(execFile)(join(ROOT, "scripts/action"), { cwd: workspace, env });
  return { site: join(workspace, inputs.SOURCE), programs: readFileSync(env.GITHUB_PATH, "utf8").trim() };
}

test("the action indexes a site, and leaves the program for later steps", async (t) => {
  const { site, programs } = await runAction(t);
  assert.ok(existsSync(join(site, "findling/findling.js")));
  assert.match(run(site, join(programs, "findling"), "search", ".", "green"), /Tea/);
});

test("a download that does not match its checksum is not run", async (t) => {
  const spoilt = (sums) => sums.replace(/^\w{8}/, "00000000");
  await assert.rejects(runAction(t, spoilt), { stderr: /does not match its checksum/ });
});

test("the manual's workflow for GitHub Pages passes actionlint with this action", () => {
  const [, workflow] = /```yaml\n(name: .*?)```/s.exec(readFileSync(join(ROOT, "docs/hosting.md"), "utf8"));
  const project = tempFolder();
  writeFiles(project, {
    ".git/HEAD": "",
    ".github/workflows/pages.yml": workflow.replace(/OWNER\/findling@\S+/, "./findling"),
    "findling/action.yml": readFileSync(join(ROOT, "action.yml")),
  });
  assert.match(workflow, /OWNER\/findling@/);
  run(project, "actionlint");
});
