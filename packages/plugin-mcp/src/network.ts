import type { FetchLike } from "@modelcontextprotocol/client";
import type { Confinement } from "@vellumai/plugin-api";
import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";

export const MAX_MESSAGE_BYTES: number = 128 * 1024 * 1024;

const dispatchers = new Map<string, Dispatcher>();

/** Every request to a server, or to whoever signs its users in. It follows no redirect, so each hop is checked. */
export function fetchWithin(confinement: Confinement | undefined): FetchLike {
  return async (url, init) => {
    await confinement?.checkUrl(String(url));
    // This loads Node's own `fetch` first. Otherwise undici would put its dispatcher under the whole program's.
    const headers = new Headers(init?.headers);
    const through = await dispatcherFor(new URL(url), confinement !== undefined);
    // A call may be quiet for as long as its own deadline allows.
    const dispatch: Dispatcher["dispatch"] = (options, handler) =>
      through.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
    return fetch(url, { ...init, headers, redirect: "manual", dispatcher: { dispatch } } as RequestInit);
  };
}

async function dispatcherFor(url: URL, isConfined: boolean): Promise<Dispatcher> {
  const { Agent, ProxyAgent, getGlobalDispatcher } = await import("undici");
  const uri = url.protocol === "https:" ? getProxyForUrl(url.href) : "";
  if (!uri && !isConfined) return getGlobalDispatcher();
  const limits = { maxResponseSize: MAX_MESSAGE_BYTES };
  if (!dispatchers.has(uri))
    dispatchers.set(uri, uri ? new ProxyAgent({ uri, ...limits }) : new Agent(limits));
  return dispatchers.get(uri) as Dispatcher;
}

/** The host's proxy and certificates, for a server that it starts. A proxy's password is a secret, and stays here. */
export function networkVariables(): Record<string, string | undefined> {
  const shared =
    /^((https?|all|no|node_use_env)_proxy|node_extra_ca_certs|ssl_cert_(dir|file)|requests_ca_bundle)$/i;
  const hasPassword = (name: string, value = ""): boolean => /proxy/i.test(name) && value.includes("@");
  return Object.fromEntries(
    Object.entries(process.env).filter(([name, value]) => shared.test(name) && !hasPassword(name, value)),
  );
}
