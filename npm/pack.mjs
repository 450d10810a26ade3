// Packs two npm tarballs: judge-lint, which is the launcher, and this platform's binary.
//
//     node npm/pack.mjs target/release/judge-lint dist [--all-platforms]
//
// `npm ci` refuses a lock file that lacks a dependency, even an optional one. So the launcher
// depends on the other platforms' packages only in a release, which has them all.

import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** Those that the release workflow builds, in Node's words. */
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];

/**
 * @param {string} name
 * @returns {string}
 */
function beside(name) {
  return fileURLToPath(new URL(name, import.meta.url));
}

/**
 * @param {object} manifest
 * @param {Record<string, string>} files each file's name in the package, and where it is now
 * @param {string} out the folder for the tarball
 * @returns {void}
 */
function pack(manifest, files, out) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "judge-lint-"));
  try {
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    for (const [name, from] of Object.entries({ ...files, LICENSE: beside("../LICENSE") })) {
      fs.copyFileSync(from, path.join(folder, name));
    }
    // Through a shell, as npm is a batch file on Windows.
    const tarball = execSync("npm pack --loglevel error", { cwd: folder, encoding: "utf8" }).trim();
    fs.copyFileSync(path.join(folder, tarball), path.join(out, tarball));
    console.log(path.join(out, tarball));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const [given, out, flag] = process.argv.slice(2);
if (!given || !out || (flag && flag !== "--all-platforms")) {
  console.error("usage: node npm/pack.mjs BINARY FOLDER [--all-platforms]");
  process.exit(2);
}
const binary = path.resolve(given);
const platform = `${process.platform}-${process.arch}`;
const version = execFileSync(binary, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
fs.mkdirSync(out, { recursive: true });

pack(
  {
    name: "judge-lint",
    version,
    description:
      "Finds LLM judges that give the verdict before the reasoning, in source and in recordings",
    keywords: ["llm", "judge", "lint", "evals", "structured-output"],
    license: "MIT",
    bin: { "judge-lint": "launcher.cjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(
      (flag ? PLATFORMS : [platform]).map((one) => [`@judge-lint/${one}`, version]),
    ),
  },
  { "launcher.cjs": beside("launcher.cjs"), "README.md": beside("../README.md") },
  out,
);
pack(
  {
    name: `@judge-lint/${platform}`,
    version,
    description: `The binary of judge-lint for ${platform}`,
    license: "MIT",
    os: [process.platform],
    cpu: [process.arch],
    libc: process.platform === "linux" ? ["glibc"] : undefined,
    // Yarn would keep it in a zip file, from which it cannot be run.
    preferUnplugged: true,
  },
  { [process.platform === "win32" ? "judge-lint.exe" : "judge-lint"]: binary },
  out,
);
