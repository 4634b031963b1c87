// Preloaded into each server. One that tries to reach anything, or to start a program, ends before it can.
const stop = (what) => () => {
  process.stderr.write(`The server tried to use ${what}.\n`);
  process.exit(1);
};
const net = require("node:net");
net.Socket.prototype.connect = stop("a connection");
net.Server.prototype.listen = stop("a port");
require("node:dgram").Socket.prototype.send = stop("a datagram");
for (const name of ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"]) {
  require("node:child_process")[name] = stop("another program");
}
require("node:module").syncBuiltinESMExports();
