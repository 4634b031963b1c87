import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  IssuerMismatchError,
  type OAuthClientProvider,
} from "@modelcontextprotocol/client";
import { fetchWithin } from "./network.js";
import { type Grant, providerOver, unattendedProvider } from "./oauth-providers.js";
import { CONFINED, type Confined, type HttpServerConfig, type McpUser, type OAuthConfig } from "./options.js";
import { expand, expandAll, redact, secretsOf } from "./variables.js";
import type { Vault } from "./vault.js";

export const LINK_LIFETIME_MS: number = 60 * 60_000;
/** It is well within the lock, so no second refresh starts while a live process waits for its own. */
const AUTH_TIMEOUT_MS = 15_000;
const LOCK_MS = 30_000;
const LOCK_POLL_MS = 50;
const REMEMBERED_TOKENS = 8;

/** The server turned a request away, so nothing ran, and only a person can change that. */
export class SignInNeeded extends Error {
  constructor(readonly challenge: { scope?: string; resourceMetadataUrl?: URL } = {}) {
    super("it needs sign-in");
  }
}

/** What one owner presents to one HTTP server. Tokens are read for each request, so an erasure holds everywhere at once. */
export class Credentials {
  /** What no message from the server may repeat. */
  tokens: readonly string[] = [];
  /** The last refusal, which the transports do not all pass on. */
  refusal: SignInNeeded | undefined;
  /** A refresh under way, whose new tokens must be stored before the store closes. */
  renewing: Promise<void> | undefined;
  readonly #send: FetchLike;
  #unattended: OAuthClientProvider | undefined;

  /** Without a vault, nobody is signed in. */
  constructor(
    private readonly config: HttpServerConfig & Confined,
    private readonly user: McpUser,
    readonly vault: Vault | undefined,
    private readonly runHeaders: Readonly<Record<string, string>>,
  ) {
    this.#send = fetchWithin(config[CONFINED]);
  }

  readonly fetch: FetchLike = async (url, init) => {
    const { config, runHeaders } = this;
    // What a function gives may come from a user, so no variable in it is expanded.
    const headers = new Headers(
      typeof config.headers === "function" ? runHeaders : expandAll(config.headers, config),
    );
    for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
    const given = headers.get("authorization");
    this.#remember(given ?? undefined);
    if (given) return this.#send(url, { ...init, headers });
    for (let isRetry = false; ; isRetry = true) {
      const token = await this.#token();
      if (token) headers.set("authorization", `Bearer ${token}`);
      const response = await this.#send(url, { ...init, headers });
      const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
      const isOAuth = token || config.oauth || response.headers.has("www-authenticate");
      const needsScope = response.status === 403 && error === "insufficient_scope";
      if (!needsScope && !(response.status === 401 && isOAuth)) return response;
      if (isRetry && this.#unattended) return response;
      await response.body?.cancel();
      const refusal = new SignInNeeded({ scope, resourceMetadataUrl });
      if (!isRetry && (this.#unattended || (token && !needsScope))) {
        this.renewing ??= this.#renew(token, refusal).finally(() => (this.renewing = undefined));
        await this.renewing;
        if (await this.#token()) continue;
      }
      // The sign-in may be given in another process, which has not seen this refusal.
      if (needsScope) await this.vault?.put("wanted", { scope });
      this.refusal = refusal;
      throw refusal;
    }
  };

  /** What no error may repeat, besides the settings' secrets. */
  secrets(): string[] {
    return [...this.tokens, ...Object.values(this.runHeaders)];
  }

  /** Changes with each sign-in and sign-out, in any process. */
  async signInId(): Promise<string | null> {
    const grant = await this.#grant();
    return grant?.tokens ? grant.id : null;
  }

  /** Finds who signs users in, registers there if need be, and gives the link to open. */
  async begin(redirectUrl: string, { challenge }: SignInNeeded): Promise<{ url: string; state: string }> {
    const [vault, last] = [this.vault as Vault, await this.#grant()];
    const scope = computeScopeUnion(
      this.#settings().scope,
      last?.tokens?.scope ?? last?.scope,
      (await vault.get<{ scope?: string }>("wanted")).value?.scope,
      challenge.scope,
    );
    const client = last?.redirectUrl === redirectUrl ? last.client : undefined;
    const grant: Grant = { id: randomUUID(), redirectUrl, startedAt: Date.now(), scope, client };
    let url = "";
    const provider = providerOver(grant, this.#settings(), ({ href }) => (url = href));
    await this.#auth(provider, { ...challenge, scope }).catch(async (error) => {
      // A server of March 2025 describes its own issuer at its root, wherever on that origin the issuer is.
      if (!(error.cause instanceof IssuerMismatchError)) throw error;
      await this.#auth(provider, { ...challenge, scope, skipIssuerMetadataValidation: true });
      const root = new URL("/", expand(this.config.url, this.config)).href;
      const { authorizationServerUrl, authorizationServerMetadata: found } = grant.discovery ?? {};
      if (authorizationServerUrl !== root || !found?.issuer.startsWith(root)) throw error;
    });
    if (!isWebUrl(url)) throw new Error("its sign-in page is not a web address");
    await vault.clear("link/", ({ value }) => Object(value).startedAt < Date.now() - LINK_LIFETIME_MS);
    await vault.put(`link/${grant.id}`, grant);
    await vault.put("wanted", undefined);
    return { url, state: grant.id };
  }

  /** Takes the query of the callback. It works once, and only for the owner whose link it was. */
  async finish({ state, code, iss, error }: Readonly<Record<string, string>>): Promise<void> {
    const [vault, key] = [this.vault as Vault, `link/${encodeURIComponent(String(state).slice(0, 64))}`];
    const { value, version } = await vault.get<Grant>(key);
    if (
      !value ||
      value.startedAt < Date.now() - LINK_LIFETIME_MS ||
      !(await vault.put(key, undefined, version))
    ) {
      throw new Error("the link has expired, was used, or is someone else's");
    }
    if (!code) throw new Error(`it was refused (${/^\w{1,40}$/.exec(error ?? "") ?? "no reason given"})`);
    const grant = { ...value };
    await this.#auth(providerOver(grant, this.#settings()), { authorizationCode: code, iss });
    await vault.put("grant", { ...grant, verifier: undefined });
  }

  /** A refresh token may work only once, so one process at a time uses it, and the others take its result. */
  async #renew(stale: string | undefined, { challenge }: SignInNeeded): Promise<void> {
    if (this.#unattended) {
      const scope = computeScopeUnion(this.#settings().scope, challenge.scope);
      return this.#auth(this.#unattended, { ...challenge, scope });
    }
    const vault = this.vault as Vault;
    while (true) {
      const { value, version } = await vault.get<Grant>("grant");
      if (!value?.tokens?.refresh_token || value.tokens.access_token !== stale) return;
      if ((value.lockedUntil ?? 0) > Date.now()) await sleep(LOCK_POLL_MS);
      else if (await vault.put("grant", { ...value, lockedUntil: Date.now() + LOCK_MS }, version)) {
        return this.#refresh(vault, value);
      }
    }
  }

  async #refresh(vault: Vault, old: Grant): Promise<void> {
    const grant = { ...old, lockedUntil: undefined };
    let outage: unknown;
    // The client takes an outage for a refusal, and would send the user to sign in again.
    const send: FetchLike = async (url, init) => {
      try {
        const response = await this.#send(url, init);
        if (response.status < 500 && response.status !== 429) return response;
        throw new Error(`the answer was HTTP ${response.status}`);
      } catch (error) {
        outage = error;
        throw error;
      }
    };
    // What counts is whether there are new tokens.
    await this.#auth(providerOver(grant, this.#settings()), {}, send).catch(() => {});
    const isRenewed = grant.tokens !== undefined && grant.tokens !== old.tokens;
    const tokens = isRenewed || outage ? grant.tokens : undefined;
    while (true) {
      const { value, version } = await vault.get<Grant>("grant");
      // A sign-out or a newer sign-in stands, and so does another's refresh unless this one worked.
      if (value?.id !== old.id || (!isRenewed && value.tokens?.access_token !== old.tokens?.access_token))
        return;
      if (await vault.put("grant", { ...grant, tokens, verifier: undefined }, version)) break;
    }
    if (outage && !isRenewed)
      throw new Error(`its token could not be refreshed: ${(outage as Error).message}`);
  }

  async #auth(provider: OAuthClientProvider, options: object, send = this.#send): Promise<void> {
    const signal = AbortSignal.timeout(AUTH_TIMEOUT_MS);
    const fetchFn: FetchLike = (url, init) => send(url, { ...init, signal });
    await auth(provider, { ...options, serverUrl: expand(this.config.url, this.config), fetchFn }).catch(
      (error) => {
        // The body of an answer that could not be read may hold anything.
        const message = String(error.message).replace(/Raw body:.*/s, "");
        throw new Error(redact(message, [...this.tokens, ...secretsOf(this.config)]).slice(0, 500), {
          cause: error instanceof IssuerMismatchError ? error : undefined,
        });
      },
    );
  }

  async #grant(): Promise<Grant | undefined> {
    return (await this.vault?.get<Grant>("grant"))?.value;
  }

  async #token(): Promise<string | undefined> {
    this.#unattended ??= unattendedProvider(this.#settings(), this.user);
    const tokens = this.#unattended ? await this.#unattended.tokens() : (await this.#grant())?.tokens;
    this.#remember(tokens?.access_token, tokens?.refresh_token);
    return tokens?.access_token;
  }

  #remember(...tokens: (string | undefined)[]): void {
    this.tokens = [...new Set([...tokens.flatMap((token) => token ?? []), ...this.tokens])].slice(
      0,
      REMEMBERED_TOKENS,
    );
  }

  #settings(): OAuthConfig {
    const entries = Object.entries(this.config.oauth ?? {});
    return Object.fromEntries(
      entries.map(([name, value]) => [name, typeof value === "string" ? expand(value, this.config) : value]),
    );
  }
}

/** A link from a server is shown to a person, whose browser would run one of another scheme. */
export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url);
}
