// The suite imports `globSync`, which Node 20 lacks, for a command that we do not run.
import fs from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const FS = 'data:text/javascript,export * from "node:fs"; export const globSync = undefined;';

export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.endsWith("/conformance/dist/index.js") ? FS : name, context);

if (isMainThread && !fs.globSync) register(import.meta.url);
