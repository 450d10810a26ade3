// Packs the binary that JUDGE_LINT names, installs it in a new project, and uses it as a user would.

import assert from "node:assert/strict";
import { execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

const COLD_JUDGE =
  "generateObject({ model, prompt, schema: z.object({ score: z.number(), reason: z.string() }) });";

const project = fs.mkdtempSync(path.join(os.tmpdir(), "project with spaces-"));
after(() => fs.rmSync(project, { recursive: true }));

const binary = process.env.JUDGE_LINT ?? "target/debug/judge-lint";
execFileSync(process.execPath, ["npm/pack.mjs", binary, project]);
const tarballs = fs.readdirSync(project).map((name) => `./${name}`);
fs.writeFileSync(path.join(project, "package.json"), "{}");
fs.writeFileSync(path.join(project, "judge.ts"), COLD_JUDGE);
execSync(`npm install --offline --ignore-scripts --save-dev ${tarballs.join(" ")}`, {
  cwd: project,
});

/** @param {string} words */
function npx(words) {
  const options = /** @type {const} */ ({ cwd: project, shell: true, encoding: "utf8" });
  return spawnSync(`npx --offline judge-lint ${words}`, options);
}

test("arguments, output and exit codes pass through", () => {
  const found = npx("check --format json");
  assert.equal(found.status, 1, found.stderr);
  assert.equal(JSON.parse(found.stdout).findings[0].rule, "verdict-first");
  assert.equal(npx("--version").status, 0);
  const missing = npx('check "no such file.ts"');
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /no such file\.ts/);
});

test("the lock file is whole, so that npm ci installs from it", () => {
  execSync("npm ci --offline", { cwd: project });
  assert.equal(npx("--version").status, 0);
});

test("the config is read from package.json", () => {
  execSync("npm pkg set judge-lint.rules.verdict-first=warning", { cwd: project });
  const found = npx("check --format json");
  assert.equal(found.status, 0, found.stderr);
  assert.equal(JSON.parse(found.stdout).findings[0].severity, "warning");
});

test("a signal ends the binary, and then the launcher", {
  skip: os.type() === "Windows_NT",
}, async () => {
  const launcher = path.join(project, "node_modules/.bin/judge-lint");
  const child = spawn(launcher, ["audit", "-"], { cwd: project });
  // More than a pipe holds, so the binary is reading by the time that this is written.
  await new Promise((written) => child.stdin.write("{}\n".repeat(1 << 19), written));
  child.kill("SIGTERM");
  // The streams close only when both processes have ended.
  assert.deepEqual(await once(child, "close"), [null, "SIGTERM"]);
});

test("without the platform's package, the launcher names it", () => {
  fs.rmSync(path.join(project, "node_modules/@judge-lint"), { recursive: true });
  const ran = npx("--version");
  assert.equal(ran.status, 2);
  assert.ok(ran.stderr.includes(`@judge-lint/${process.platform}-${process.arch}`), ran.stderr);
});
