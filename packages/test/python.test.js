// The wheel, installed outside the checkout.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { installWheel, PYTHON_TOOLS, ROOT, run, tempFolder, writeFiles } from "./support.js";

const project = tempFolder();
let programs;
before(() => {
  programs = installWheel();
  cpSync(join(ROOT, "examples/site"), join(project, "public"), { recursive: true });
});

const python = (script) => run(project, join(programs, "python"), "-c", `import findling, json\n${script}`);
const evaluate = (expression) => JSON.parse(python(`print(json.dumps(${expression}))`));

test("the wheel has the program", () => {
  assert.match(run(project, join(programs, "findling"), "build", "public"), /^Indexed \d+ pages/);
  assert.match(run(project, join(programs, "python"), "-m", "findling", "search", "public", "绿茶"), /green-tea\.html/);
});

test("the manual's example runs, and has types", () => {
  const [, example] = /```python\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/programs.md"), "utf8"));
  assert.match(python(example), /Sencha \/shop\/sencha/);
  writeFiles(project, { "app.py": `${example}findling.search("public", 1)  # type: ignore[arg-type]\n` });
  run(project, join(PYTHON_TOOLS, "mypy"), "--strict", "--python-executable", join(programs, "python"), "app.py");
});

test("a search takes the options of the JS API, and any text", () => {
  python(`import datetime
kinds = ["green", "a]:b", "-x"]
findling.build(out="shop", records=(
    {"url": f"/{n}", "title": f"Tea {n}", "kind": kinds[n % 3], "price": n, "date": datetime.date(2020, 1, n + 1)} for n in range(6)
))`);
  const urls = (options, query = "tea") =>
    evaluate(`findling.search("shop", "${query}", sort={"price": "desc"}, ${options})`)
      .hits.map(({ url }) => url)
      .join("");
  assert.equal(urls("limit=2, offset=1"), "/4/3");
  assert.equal(urls('filters={"kind": ["a]:b", "-x"], "price": {"lt": 5}}'), "/4/2/1");
  assert.equal(urls('filters={"kind": {"not": "green"}, "date": {"gte": "2020-01-05"}}'), "/5/4");
  assert.equal(urls("limit=9", "-green tea"), "/5/4/2/1");
});

test("a failure is an exception with the program's message", () => {
  for (const [call, message] of [
    ['build("lost")', /FindlingError: (?!error).*lost/],
    ["build(records=[])", /FindlingError: nothing to index/],
    ['search("lost", "tea")', /FindlingError: .*lost/],
  ]) {
    assert.throws(() => python(`findling.${call}`), { stderr: message });
  }
});
