import { type ChildProcess, fork } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Background } from "../background.js";
import type { Embedder, LocalModel } from "../types.js";

const PEER = "@huggingface/transformers";
export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

/** `signs` has one bit for each dimension of its vector in that text. */
export type Word = { readonly text: string; readonly signs: readonly number[] };
/** Only a local model gives `words`. */
export type Embedded = { readonly embeddings: number[][]; readonly words?: readonly Word[][] };

type Reply = { id: number; result?: Embedded; error?: string; progress?: string; fatal?: string };

/** `command` is the script of its process, and that one's arguments. */
type Located = { readonly id: string; readonly command: readonly [string, ...string[]] };

/** Finds the library and the model, or throws what to mend. */
export function locateModel({ local, cacheDir }: LocalModel): Located {
  // A bundler that saw this `createRequire` would fail the build wherever the optional peer is not installed.
  const { resolve: find } = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  try {
    find(PEER);
  } catch (cause) {
    throw new TypeError(`Memory's local embedder needs ${PEER}. Run: npm install ${PEER}`, { cause });
  }
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const start = [
    find("#local-embedder"),
    find(PEER),
    resolve(/* turbopackIgnore: true */ cacheDir ?? `${caches}/vellum-agent/models`),
  ] as const;
  if (!isAbsolute(local) && !local.startsWith(".")) return { id: local, command: [...start, local] };
  const weights = resolve(local, "onnx/model_quantized.onnx");
  const file = statSync(weights, { throwIfNoEntry: false });
  if (!file) throw new TypeError(`Memory's local embedder found no model at ${weights}.`);
  // Other weights in the same folder are another model.
  return { id: `${file.size}-${file.mtimeMs}`, command: [...start, resolve(local)] };
}

/** A model in its own process, where it can neither stall nor crash the runtime's. It starts again when next needed. */
export class LocalEmbedder implements Embedder {
  readonly provider = "transformers";
  readonly modelId: string;
  readonly #command: Located["command"];
  readonly #waiting = new Map<number, (reply: Omit<Reply, "id">) => void>();
  #child: ChildProcess | undefined;
  #calls = 0;

  constructor(
    model: LocalModel,
    private readonly background: Background,
  ) {
    ({ id: this.modelId, command: this.#command } = locateModel(model));
    background.signal.addEventListener("abort", () => this.#child?.kill());
  }

  async doEmbed({ values }: { values: string[] }): Promise<Embedded> {
    const id = this.#calls++;
    const { result, error } = await new Promise<Omit<Reply, "id">>((settle) => {
      this.#waiting.set(id, settle);
      this.#child ??= this.#start();
      this.#child.send({ id, values });
    });
    this.#waiting.delete(id);
    if (result) return result;
    throw new Error(error);
  }

  #start(): ChildProcess {
    const [script, ...args] = this.#command;
    const child = fork(script, args, { execArgv: [], stdio: "ignore", serialization: "advanced" });
    const fail = (): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      for (const settle of this.#waiting.values()) settle({ error: "The local model's process ended." });
    };
    child.on("error", fail).on("close", fail);
    child.on("message", (reply: Reply) => {
      if (reply.progress) this.background.logger.info({ code: "progress" }, reply.progress);
      else if (reply.fatal) this.background.logger.warn(reply.fatal);
      else this.#waiting.get(reply.id)?.(reply);
    });
    // Each call's deadline keeps the program alive while it waits.
    child.unref();
    child.channel?.unref();
    return child;
  }
}
