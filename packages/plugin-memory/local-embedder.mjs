// The process in which a local model runs. Plain JavaScript, because it is started from source and from dist alike.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { setImmediate } from "node:timers/promises";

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

process.on("message", async ({ id, values }) => {
  try {
    const embed = await loading;
    const embeddings = [];
    // One at a time: a vector then owes nothing to its batch, and a query need not wait for an import.
    for (const value of values) {
      embeddings.push(Array.from((await embed(value, { pooling: "mean" })).data));
      await setImmediate();
    }
    process.send({ id, embeddings });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});
