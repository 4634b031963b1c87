import { mediaTypesOf, toProviderError, withVendorRules } from "@vellumai/provider-kit";
import type { Provider } from "@vellumai/runtime";
import { bodyWriter, type WriteBody } from "./body.js";
import { chat } from "./chat/index.js";
import { type Endpoint, endpointOf, urlOf } from "./endpoint.js";
import { messages } from "./messages/index.js";
import { ollamaWindow } from "./ollama.js";
import { checkHttpOptions, type HttpOptions } from "./options.js";
import { type Protocol, Refusal, type ReplyReader, type Target } from "./protocol.js";
import { responses } from "./responses/index.js";
import { streamReply } from "./transport/events.js";
import { fetchTransport } from "./transport/fetch.js";
import type { Transport } from "./transport/transport.js";
import { vendorOptionsOf } from "./vendor-options.js";

const PROTOCOLS = { messages, responses, chat };

/** One protocol, set up for one model. */
interface Client {
  readonly protocol: Protocol;
  readonly target: Target;
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly writeBody: WriteBody;
}

/** The model `vendor/id`, such as `anthropic/claude-sonnet-4-6`, over the vendor's own protocol. */
export function httpProvider(modelName: string, options: HttpOptions = {}): Provider {
  checkHttpOptions(options);
  const endpoint = endpointOf(modelName, options);
  const { rules, vendorName, model, base, isOwn } = endpoint;
  const { name = vendorName } = options;
  const protocolName = (isOwn && rules.ownProtocol) || rules.protocol || "chat";
  const usual = clientFor(endpoint, PROTOCOLS[protocolName], options);
  let viaResponses: Client | undefined;
  let opening: Promise<Transport> | undefined;
  const open = (): Promise<Transport> => (opening ??= transportTo(base, options));

  const provider: Provider = {
    name,
    model,
    vendor: rules.url === undefined ? undefined : vendorName,
    cachesForAnHour: options.cache === "1h",
    assumedInputTokens: rules.maxInputTokens,
    fetchInputTokens:
      rules.reportsWindow && (async (signal) => ollamaWindow(await open(), endpoint, usual.headers, signal)),

    async sendMessage(history, call) {
      const { settings, signal, onEvent } = call;
      let client = usual;
      if (settings.providerOptions?.http?.protocol === "responses" && usual.protocol === chat) {
        client = viaResponses ??= clientFor(endpoint, responses, options);
      }
      const vendorOptions = vendorOptionsOf(settings, vendorName);
      const { betas } = vendorOptions;
      const { protocol, target, url } = client;
      const headers = betas ? { ...client.headers, "anthropic-beta": betas } : client.headers;
      const request = { url, headers, body: client.writeBody(history, call, vendorOptions), signal };
      try {
        const read = (hear: typeof onEvent): ReplyReader => new protocol.Reader(target, call, hear);
        return await streamReply(await open(), request, read, onEvent);
      } catch (thrown) {
        signal.throwIfAborted();
        const raw = thrown instanceof Refusal ? thrown.raw : { thrown };
        throw toProviderError(raw, { name, model, headers: [headers] });
      }
    },
  };
  return withVendorRules(provider, rules.changes, usual.target);
}

function clientFor(endpoint: Endpoint, protocol: Protocol, options: HttpOptions): Client {
  const { rules, vendorName, model, base, apiKey } = endpoint;
  const {
    cache = "5m",
    serverTools = [],
    mediaTypes = rules.mediaTypes ?? mediaTypesOf(protocol.family),
  } = options;
  const takesBreakpoints =
    protocol === messages || (protocol === chat && rules.relaysCacheControl && model.includes("claude"));
  const target: Target = {
    ...endpoint,
    family: protocol.family,
    mediaTypes,
    origin: vendorName,
    cacheControl:
      cache && takesBreakpoints ? { type: "ephemeral", ...(cache === "1h" && { ttl: cache }) } : undefined,
  };
  const given = Object.entries(options.headers ?? {}).map(([key, value]) => [key.toLowerCase(), value]);
  const headers = {
    "content-type": "application/json",
    "user-agent": "vellum-agent",
    ...protocol.headers(apiKey),
    ...endpoint.headers,
    ...Object.fromEntries(given),
  };
  const writeBody = bodyWriter(protocol, target, serverTools);
  return { protocol, target, url: urlOf(base, protocol.path), headers, writeBody };
}

/** Edge runtimes have only `fetch`. */
async function transportTo(base: URL, options: HttpOptions): Promise<Transport> {
  const { navigator } = globalThis as { navigator?: { userAgent?: string } };
  const isNode = navigator?.userAgent?.startsWith("Node") ?? globalThis.process?.release?.name === "node";
  if (options.fetch || !isNode) return fetchTransport(options.fetch ?? fetch);
  return (await import("./transport/node.js")).nodeTransport(base);
}
