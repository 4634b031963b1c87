import { type ChildProcess, fork } from "node:child_process";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { PluginLogger } from "@vellumai/plugin-api";
import type { Embedder, LocalModel } from "../types.js";

const PEER = "@huggingface/transformers";
export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

type Reply = { id: number; embeddings?: number[][]; error?: string; progress?: string };

/** Finds the library and the model, or throws what to mend. */
export function locateModel({ local, cacheDir }: LocalModel): {
  readonly id: string;
  readonly args: string[];
} {
  const require = createRequire(import.meta.url);
  let library: string;
  try {
    library = require.resolve(PEER);
  } catch (cause) {
    throw new TypeError(`Memory's local embedder needs ${PEER}. Run: npm install ${PEER}`, { cause });
  }
  const cache =
    cacheDir ?? join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "vellum-agent/models");
  const argsFor = (model: string): string[] => [
    require.resolve("#local-embedder"),
    library,
    model,
    resolve(cache),
  ];
  if (!isAbsolute(local) && !local.startsWith(".")) return { id: local, args: argsFor(local) };
  const weights = resolve(local, "onnx/model_quantized.onnx");
  const file = statSync(weights, { throwIfNoEntry: false });
  if (!file) throw new TypeError(`Memory's local embedder found no model at ${weights}.`);
  // Other weights in the same folder are another model.
  return { id: `${file.size}-${file.mtimeMs}`, args: argsFor(resolve(local)) };
}

/** A model in its own process, where it can neither stall nor crash the runtime's. It starts again when next needed. */
export class LocalEmbedder implements Embedder {
  readonly provider = "local";
  readonly modelId: string;
  readonly #args: string[];
  readonly #waiting = new Map<number, (reply: Omit<Reply, "id">) => void>();
  #child: ChildProcess | undefined;
  #calls = 0;

  constructor(
    model: LocalModel,
    private readonly logger: PluginLogger,
  ) {
    ({ id: this.modelId, args: this.#args } = locateModel(model));
  }

  async doEmbed({ values }: { values: string[] }): Promise<{ embeddings: number[][] }> {
    const id = this.#calls++;
    const { embeddings, error } = await new Promise<Omit<Reply, "id">>((settle) => {
      this.#waiting.set(id, settle);
      this.#child ??= this.#start();
      this.#child.send({ id, values });
    });
    this.#waiting.delete(id);
    if (embeddings) return { embeddings };
    throw new Error(error);
  }

  close(): void {
    this.#child?.kill();
  }

  #start(): ChildProcess {
    const [script, ...args] = this.#args as [string];
    // Detached, since Ctrl-C at a terminal is meant for the turn.
    const child = fork(script, args, {
      execArgv: [],
      stdio: "ignore",
      serialization: "advanced",
      detached: true,
    });
    const fail = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      for (const settle of this.#waiting.values()) settle({ error: "The local model's process ended." });
    };
    child.on("error", fail).on("close", fail);
    child.on("message", (reply: Reply) => {
      if (reply.progress) this.logger.warn(reply.progress);
      else this.#waiting.get(reply.id)?.(reply);
    });
    // Each call's deadline keeps the program alive while it waits.
    child.unref();
    child.channel?.unref();
    return child;
  }
}
