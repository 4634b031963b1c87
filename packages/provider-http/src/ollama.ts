import { type Endpoint, urlOf } from "./endpoint.js";
import type { Transport } from "./transport/transport.js";

const MAX_ANSWER_CHARS = 4 * 1024 * 1024;
/** What a server uses that is too old to say. */
const SMALLEST_DEFAULT = 4_096;

interface Running {
  models?: { name?: string; model?: string; context_length?: number }[];
}

interface Shown {
  parameters?: string;
  remote_host?: string;
  model_info?: Record<string, unknown>;
}

/**
 * Ollama cuts a long prompt without an error, at a window that depends on its settings and the machine's
 * memory, and is seldom the one that the model was trained with. Only a loaded model shows it.
 */
export async function ollamaWindow(
  transport: Transport,
  { base, model }: Endpoint,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<number | undefined> {
  async function ask<Answer>(path: string, json?: object): Promise<Answer | undefined> {
    let text = "";
    let isOk = false;
    const body = json && [Buffer.from(JSON.stringify(json))];
    await transport({ url: urlOf(base, `../api/${path}`), headers, body, signal }, ({ status }) => {
      isOk = status === 200;
      return (more) => {
        text += more;
        return text.length > MAX_ANSWER_CHARS;
      };
    });
    return isOk && text.startsWith("{") ? JSON.parse(text) : undefined;
  }

  async function loaded(): Promise<number | undefined> {
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    const { models = [] } = (await ask<Running>("ps")) ?? {};
    return models.find((one) => names.includes((one.name ?? one.model ?? "").toLowerCase()))?.context_length;
  }

  const running = await loaded();
  if (running) return running;
  const shown = await ask<Shown>("show", { model });
  if (!shown) return undefined;
  const [, size] =
    Object.entries(shown.model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key)) ?? [];
  const trained = Number(size) || undefined;
  if (shown.remote_host) return trained;
  const set = Number(/^num_ctx\s+(\d+)/m.exec(shown.parameters ?? "")?.[1]);
  // A request with no prompt only loads the model.
  if (!set) await ask("generate", { model, stream: false });
  return Math.min(set || (await loaded()) || SMALLEST_DEFAULT, trained ?? Number.POSITIVE_INFINITY);
}
