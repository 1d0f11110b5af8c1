// Puts the program itself in the place of its launcher, since a hook should not wait for Node to start.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const program = require("./binary.js").find();
// Windows' shims, and those of the other package managers, give the file to Node whatever it holds.
const isLinked = process.platform !== "win32" && (process.env.npm_config_user_agent ?? "").startsWith("npm/");

if (program && isLinked) {
  const launcher = path.join(__dirname, "bin", "promptlint");
  fs.copyFileSync(program, `${launcher}.new`);
  fs.renameSync(`${launcher}.new`, launcher);
}
