// Only `require` loads a module both late and at once, and bundlers follow it only in a CommonJS file.
// This is pino's portable build, since its Node build cannot run inside an ES module bundle.
module.exports = () => require("pino/browser.js");
