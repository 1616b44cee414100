// Runs after the install. Only npm itself is known to link the command, and only outside Windows.

const { findNative, replaceLauncher } = require("./native.js");

const native = findNative();
const isNpm = process.env.npm_config_user_agent?.startsWith("npm/");
if (native && isNpm && process.platform !== "win32") {
  replaceLauncher(native);
}
