import type { Transport } from "./transport.js";

export function fetchTransport(send: typeof fetch): Transport {
  return async ({ url, headers, body, signal }, onHead) => {
    const method = body ? "POST" : "GET";
    const text = body && Buffer.concat(body).toString();
    const response = await send(url.href, { method, headers, body: text, signal, redirect: "manual" });
    const sink = onHead({ status: response.status, headers: () => Object.fromEntries(response.headers) });
    const decoder = new TextDecoder();
    for await (const bytes of response.body ?? []) {
      if (sink(decoder.decode(bytes, { stream: true }))) return;
    }
  };
}
