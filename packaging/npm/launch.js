// Starts the native program, where the install could not put it in the launcher's place.

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const { LAUNCHER, PACKAGE, findNative, replaceLauncher } = require("./native.js");

const native = findNative();
if (!native) {
  console.error(
    `agi-mcp: ${PACKAGE} is not installed. Install again without --omit=optional. ` +
      "On a system with no such package, build agi-mcp with cargo.",
  );
  process.exit(1);
}

// After an install that ran no scripts, the first start does what they would have done.
const command = process.argv[1] ?? LAUNCHER;
if (fs.lstatSync(command).isSymbolicLink()) {
  replaceLauncher(native);
}

const child = spawn(native, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`agi-mcp: ${native} could not be started: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code, signal) => {
  process.exit(signal ? 128 + os.constants.signals[signal] : code);
});
