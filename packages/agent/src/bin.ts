#!/usr/bin/env node
import module from "node:module";

// From Node 22, compiled code is kept between runs. It must be turned on before the imports that it serves.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();
const { main } = await import("./cli/main.js");
await main(process.argv.slice(2));
