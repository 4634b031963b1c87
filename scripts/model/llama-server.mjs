import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const { LLAMA_SERVER = "llama-server", TEST_MODEL, TEST_MODEL_THREADS = "1" } = process.env;
const DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct-GGUF";
const TEMPLATE = fileURLToPath(new URL("chatml-tools.jinja", import.meta.url));

const HOW_TO_GET_IT =
  `Could not run ${LLAMA_SERVER}. Install llama.cpp, as with "brew install llama.cpp" or ` +
  '"conda install -c conda-forge llama.cpp", and put llama-server on PATH or its path in LLAMA_SERVER.';

/** Serves the model with a window of that many tokens, on a port that the system chooses. */
export async function startLlama(window) {
  const args = [
    TEST_MODEL ? ["--model", TEST_MODEL] : ["--hf-repo", DEFAULT_MODEL],
    ["--host", "127.0.0.1", "--port", "0", "--threads", TEST_MODEL_THREADS],
    ["--ctx-size", String(window), "--parallel", "1", "--n-predict", "96", "--temp", "0"],
    ["--chat-template-file", TEMPLATE],
  ].flat();
  const child = spawn(LLAMA_SERVER, args, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn").catch((cause) => {
    throw new Error(HOW_TO_GET_IT, { cause });
  });
  const exited = once(child, "exit");
  const log = [];
  for await (const line of createInterface(child.stderr)) {
    log.push(line);
    const [address] = /(?<=listening on )http:\S+/.exec(line) ?? [];
    if (!address) continue;
    child.stderr.resume();
    return { baseUrl: `${address}/v1`, stop: () => child.kill() && exited };
  }
  const advice = "To use a model that you have, set TEST_MODEL to its GGUF file.";
  throw new Error(`llama-server did not start. ${advice}\n${log.slice(-10).join("\n")}`);
}
