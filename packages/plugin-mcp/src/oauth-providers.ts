import {
  ClientCredentialsProvider,
  CrossAppAccessProvider,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  PrivateKeyJwtProvider,
} from "@modelcontextprotocol/client";
import type { McpUser, OAuthConfig } from "./options.js";

/** One sign-in, from its link to its tokens. */
export interface Grant {
  /** The `state` of its link. A refresh does not change it. */
  readonly id: string;
  readonly redirectUrl: string;
  readonly startedAt: number;
  scope?: string;
  discovery?: OAuthDiscoveryState;
  client?: OAuthClientInformationMixed;
  verifier?: string;
  tokens?: OAuthTokens;
  /** Some process is refreshing the tokens, and has until then. */
  lockedUntil?: number;
}

/** Lets the official client read and write a copy of a grant, which the caller then stores in one write. */
export function providerOver(
  grant: Grant,
  { clientId, clientSecret, issuer, scope, clientMetadataUrl }: OAuthConfig,
  onLink: (url: URL) => void = () => {},
): OAuthClientProvider {
  return {
    sdkLogger: {},
    redirectUrl: grant.redirectUrl,
    clientMetadataUrl,
    clientMetadata: {
      client_name: "vellum-agent",
      redirect_uris: [grant.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      scope,
    },
    state: () => grant.id,
    clientInformation: () =>
      clientId ? { client_id: clientId, client_secret: clientSecret, issuer } : grant.client,
    saveClientInformation: clientId ? undefined : (client) => void Object.assign(grant, { client }),
    tokens: () => grant.tokens,
    saveTokens: (tokens) => void Object.assign(grant, { tokens }),
    codeVerifier: () => grant.verifier as string,
    saveCodeVerifier: (verifier) => void Object.assign(grant, { verifier }),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(grant, { discovery }),
    invalidateCredentials: (part) => void delete grant[part as "client" | "tokens"],
    redirectToAuthorization: onLink,
  };
}

/** For the grants that need no person. Their tokens can be had again at any time, so they stay in memory. */
export function unattendedProvider(settings: OAuthConfig, user: McpUser): OAuthClientProvider | undefined {
  const {
    grant,
    clientId = "",
    clientSecret = "",
    privateKey,
    algorithm = "RS256",
    assertion,
    scope,
  } = settings;
  const common = { clientId, scope, expectedIssuer: settings.issuer, logger: {} };
  if (assertion) {
    return new CrossAppAccessProvider({
      ...common,
      clientSecret,
      assertion: ({ authorizationServerUrl: audience, resourceUrl: resource, scope }) =>
        assertion({ ...user, audience, resource, scope }),
    });
  }
  if (grant !== "client_credentials") return undefined;
  return privateKey
    ? new PrivateKeyJwtProvider({ ...common, privateKey, algorithm })
    : new ClientCredentialsProvider({ ...common, clientSecret });
}
