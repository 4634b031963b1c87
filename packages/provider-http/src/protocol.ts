import type { Message, ToolSpec } from "@vellumai/plugin-api";
import type { Family, RawFailure, Reader } from "@vellumai/provider-kit";
import type { ProviderOptions, ProviderReply } from "@vellumai/runtime";
import type { Endpoint } from "./endpoint.js";
import type { NativeSchema } from "./output-schema.js";

/** The model that requests are written for. */
export interface Target extends Reader, Endpoint {
  /** Marks a cache breakpoint, where they are set at all. */
  readonly cacheControl: { type: "ephemeral"; ttl?: "1h" } | undefined;
}

/** One call, but for its messages and tools. */
export interface Call extends Pick<ProviderOptions, "settings"> {
  /** Null if blank. */
  readonly systemPrompt: string | null;
  readonly hasTools: boolean;
  readonly schema: NativeSchema | undefined;
  /** The target's, unless the caller has taken charge of caching. */
  readonly cacheControl: Target["cacheControl"];
}

export interface Protocol {
  readonly path: string;
  readonly family: Family;
  /** The body's field for the history. */
  readonly list: "messages" | "input";
  /** The AI SDK's names for `providerOptions`, and where each goes in the body. */
  readonly aliases: Readonly<Record<string, string>>;
  headers(apiKey: string): Record<string, string>;
  fields(call: Call, target: Target): object;
  /** What comes before the history in its list. */
  lead?(call: Call): object | undefined;
  /** A user message's last item ends with its `content` list, if the target takes cache breakpoints. */
  items(message: Message, previous: Message | undefined, target: Target): object[];
  tool(spec: ToolSpec, target: Target): object;
  readonly Reader: new (...parts: ConstructorParameters<typeof ReplyReader>) => ReplyReader;
}

/** Builds one reply from its stream's events. */
export abstract class ReplyReader<Event = unknown> {
  constructor(
    protected readonly target: Target,
    protected readonly call: ProviderOptions,
    protected readonly onEvent: ProviderOptions["onEvent"],
  ) {}

  parse(data: string): Event {
    return JSON.parse(data);
  }

  /** Gives true at the event that ends the reply. */
  abstract take(event: Event): boolean;
  /** Throws unless the vendor said that the reply is complete. `isDone` is whether `[DONE]` came. */
  abstract finish(isDone: boolean): ProviderReply;
}

/** An error that the server sent, with its body left for the provider kit to read. */
export class Refusal extends Error {
  constructor(readonly raw: RawFailure) {
    super();
  }
}
