"use strict";

/**
 * The program in this platform's package, which npm has chosen among the optional dependencies.
 * @returns {string | undefined}
 */
exports.find = () => {
  const file = process.platform === "win32" ? "promptlint.exe" : "promptlint";
  try {
    return require.resolve(`promptlint-cli-${process.platform}-${process.arch}/${file}`);
  } catch {
    return undefined;
  }
};

/**
 * Runs it as if it were this process.
 * @param {string[]} words
 * @returns {void}
 */
exports.launch = (words) => {
  const program = exports.find();
  if (!program) {
    const name = `promptlint-cli-${process.platform}-${process.arch}`;
    console.error(`promptlint: ${name} is missing: it does not exist, or optional dependencies were left out`);
    // To a host, any other code from a hook may mean that the call is denied.
    process.exit(words[0] === "hook" ? 0 : 2);
  }
  const env = { ...process.env, PROMPTLINT_LAUNCHER: String(process.pid) };
  const child = require("node:child_process").spawn(program, words, { env, stdio: "inherit" });
  /** @type {NodeJS.Signals[]} */
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    // On Windows the console has told the child, and `kill` would give it no time to release a claim.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  child.on("exit", (code, signal) => {
    process.exit(code ?? 128 + require("node:os").constants.signals[signal ?? "SIGKILL"]);
  });
};
