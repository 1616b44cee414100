// Finding the native program, and putting it in the launcher's place.

const fs = require("node:fs");
const path = require("node:path");

const LAUNCHER = path.join(__dirname, "bin", "agi-mcp");
const PACKAGE = `agi-mcp-${process.platform}-${process.arch}`;

/** @returns {string | undefined} Its path, if npm has installed this platform's package. */
function findNative() {
  const name = process.platform === "win32" ? "agi-mcp.exe" : "agi-mcp";
  try {
    return require.resolve(`${PACKAGE}/bin/${name}`);
  } catch {
    return undefined;
  }
}

/**
 * Node takes some 80 ms to start, which a hook would pay at every tool call. This is right only
 * where the command is a link to the launcher: a shim would hand the native program to Node.
 * @param {string} native
 */
function replaceLauncher(native) {
  const copy = `${LAUNCHER}.${process.pid}`;
  try {
    fs.copyFileSync(native, copy);
    fs.chmodSync(copy, 0o755);
    fs.renameSync(copy, LAUNCHER);
  } catch {
    // The launcher still works, and `agi-mcp doctor` says that it is slow.
    fs.rmSync(copy, { force: true });
  }
}

module.exports = { LAUNCHER, PACKAGE, findNative, replaceLauncher };
