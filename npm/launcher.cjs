#!/usr/bin/env node
// Runs the binary from this platform's package, with the same arguments, streams and exit.

const { spawn } = require("node:child_process");
const { isatty } = require("node:tty");

const platform = `${process.platform}-${process.arch}`;

/**
 * @param {string} problem
 * @param {string} help
 * @returns {never}
 */
function fail(problem, help) {
  console.error(`error: ${problem}\nhelp: ${help}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const name = `@judge-lint/${platform}`;
  try {
    return require.resolve(`${name}/judge-lint${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${name}, which holds judge-lint's binary, is not installed`,
      "install it beside judge-lint, without --omit=optional; where there is none, build judge-lint with cargo",
    );
  }
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

// The binary finishes its calls on a first Ctrl-C, so this waits for it. A terminal signals both
// processes, and to pass that on would count as a second Ctrl-C.
const onTerminal = [0, 1, 2].some(isatty);
process.on("SIGINT", () => onTerminal || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill("SIGTERM"));

child.on("error", (error) =>
  fail(
    `cannot start ${binary}: ${error.message}`,
    "on Linux it needs glibc; on Alpine, build judge-lint with cargo",
  ),
);
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 2;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
