// The process in which a local model runs. Plain JavaScript, because it is started from source and from dist alike.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { setImmediate } from "node:timers/promises";

/** Bounds what one memory adds to the index. */
const MAX_WORDS = 128;
/** Such as "[CLS]" and "<unk>". */
const SPECIAL_TOKEN = /^[[<].+[\]>]$/;

const [library, cacheDir, model] = process.argv.slice(2);
process.on("disconnect", () => process.exit());
// Ctrl-C at a terminal is meant for the turn.
process.on("SIGINT", () => {});

async function load() {
  const { env, pipeline } = createRequire(import.meta.url)(library);
  const options = { dtype: "q8", session_options: { intraOpNumThreads: 1, interOpNumThreads: 1 } };
  // Once the files are here, nothing is asked of the network.
  Object.assign(env, { cacheDir, allowRemoteModels: false });
  try {
    return await pipeline("feature-extraction", model, options);
  } catch (error) {
    if (isAbsolute(model)) throw error;
  }
  env.allowRemoteModels = true;
  let shown = -1;
  function report({ status, file, progress, total }) {
    if (status !== "progress" || !file.endsWith(".onnx") || Math.floor(progress / 25) <= shown) return;
    shown = Math.floor(progress / 25);
    process.send({
      progress: `Downloading ${model} for memory: ${shown * 25}% of ${Math.round(total / 1e6)} MB.`,
    });
  }
  return pipeline("feature-extraction", model, { ...options, progress_callback: report });
}

const loading = load().catch((error) => {
  process.send({ fatal: `Memory could not load ${model}: ${error.message}` }, () => process.exit(1));
  return new Promise(() => {});
});

/** The words of these tokens, each with the signs of the sum of its tokens' vectors. */
function wordsIn({ data, dims: [, count, dimensions] }, tokens) {
  // A tokenizer marks either where a word starts, or where it goes on.
  const goesOn = tokens.some((token) => token.startsWith("▁")) ? /^[\p{L}\p{N}]/u : /^##/;
  const words = [];
  for (const [place, token] of tokens.slice(0, count).entries()) {
    if (place === 0 || !goesOn.test(token)) words.push({ text: "", places: [] });
    words.at(-1).text += token.replace(/^(?:##|▁)/, "");
    words.at(-1).places.push(place);
  }
  return words
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !SPECIAL_TOKEN.test(text))
    .slice(0, MAX_WORDS)
    .map(({ text, places }) => {
      const signs = Array(Math.ceil(dimensions / 32)).fill(0);
      for (let i = 0; i < dimensions; i++) {
        let sum = 0;
        for (const place of places) sum += data[place * dimensions + i];
        signs[i >> 5] |= (sum > 0) << i;
      }
      return { text, signs };
    });
}

/** The calls that have texts left. */
const calls = [];
const leftOf = ({ values, result }) => values.length - result.embeddings.length;

/**
 * One text at a time, so that a vector owes nothing to its batch. The call with the fewest left goes first, so that
 * no query waits for imports.
 */
async function work() {
  const embed = await loading;
  while (calls.length > 0) {
    const [call] = calls.sort((a, b) => leftOf(a) - leftOf(b));
    const { id, values, result } = call;
    const value = values[result.embeddings.length];
    let error;
    try {
      const states = await embed(value);
      result.embeddings.push(Array.from(states.mean(1).data));
      result.words.push(wordsIn(states, embed.tokenizer.tokenize(value, { add_special_tokens: true })));
    } catch (thrown) {
      error = String(thrown.message);
    }
    const isOver = error !== undefined || leftOf(call) === 0;
    if (isOver) process.send(error === undefined ? { id, result } : { id, error });
    // New calls arrive here, and must find this loop at work.
    await setImmediate();
    if (isOver) calls.shift();
  }
}

process.on("message", ({ id, values }) => {
  if (calls.push({ id, values, result: { embeddings: [], words: [] } }) === 1) void work();
});
