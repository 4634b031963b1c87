import type { Completion } from "@vellumai/plugin-api";
import { AgentError, messageOf, ProviderError } from "../errors/errors.js";
import { describeProblem } from "../errors/shape.js";
import { Attempt, TimedOut } from "../waiting/attempt.js";
import { Cancelled } from "../waiting/cancellation.js";
import { WithSignal } from "../waiting/with-signal.js";
import type { Caller } from "./call.js";
import type { ProviderOptions, ProviderReply } from "./provider.js";
import { toCompletion } from "./reply.js";
import type { Transmission } from "./transport.js";

class Options extends WithSignal implements ProviderOptions {
  readonly systemPrompt: ProviderOptions["systemPrompt"];
  readonly tools: ProviderOptions["tools"];
  readonly settings: ProviderOptions["settings"];
  readonly outputSchema: ProviderOptions["outputSchema"];
  readonly onEvent: ProviderOptions["onEvent"];

  constructor(attempt: ModelAttempt, { request, stream, outputSchema }: Transmission) {
    super(attempt);
    this.systemPrompt = request.systemPrompt;
    this.tools = request.tools;
    this.settings = request.settings;
    this.outputSchema = outputSchema;
    this.onEvent = (event) => {
      if (attempt.isOver) return;
      attempt.touch();
      if (event.type === "text_delta" || event.type === "thinking_delta")
        stream?.show(event.type, event.text);
    };
  }
}

/** One request, which fails only with `Cancelled` or a `provider_error`. */
export class ModelAttempt extends Attempt<ProviderReply, Completion> {
  readonly #transmission: Transmission;

  constructor(caller: Caller, transmission: Transmission) {
    super(caller.cancellation, caller.engine.limits.modelIdleTimeoutMs);
    this.#transmission = transmission;
  }

  protected work(): Promise<ProviderReply> {
    const { route, request } = this.#transmission;
    return route.provider.sendMessage(request.messages, new Options(this, this.#transmission));
  }

  protected onValue(reply: ProviderReply): Completion {
    const { name, model } = this.#transmission.route.provider;
    try {
      return toCompletion(reply, model);
    } catch (thrown) {
      throw new AgentError(
        "provider_error",
        `Provider "${name}" gave a malformed reply: ${describeProblem(thrown)}`,
      );
    }
  }

  protected onError(thrown: unknown): never {
    const { name } = this.#transmission.route.provider;
    if (thrown instanceof Cancelled || AgentError.is(thrown, "provider_error")) throw thrown;
    if (thrown instanceof TimedOut) {
      const message = `Provider "${name}" went silent and ${thrown.message} (limits.modelIdleTimeoutMs).`;
      throw new ProviderError(message, { kind: "unavailable" });
    }
    throw new AgentError("provider_error", `Provider "${name}" failed: ${messageOf(thrown)}`, {
      cause: thrown,
    });
  }
}
