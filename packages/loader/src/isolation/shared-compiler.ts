import { LRUCache } from "lru-cache";
import { type Compile, compile } from "../compiler.js";

/** A longer file would hold this process up, so its own compiles it. */
const MAX_SOURCE_CHARS = 32_000;

const compiled = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (code, key) => code.length + key.length,
  memoMethod: (key) => compile(JSON.parse(key)),
});

/** Spares each plugin's process the loading of Babel. No option that could name code to run is passed on. */
export const compileForChild: Compile = ({ source, filename, ts, async, interopDefault }) => {
  const key = JSON.stringify({ source, filename, ts, async, interopDefault });
  return key.length > MAX_SOURCE_CHARS ? undefined : compiled.memo(key);
};
