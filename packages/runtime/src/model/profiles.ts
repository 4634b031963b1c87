import type { ModelProfileInfo, ModelSettings } from "@vellumai/plugin-api";
import { AgentError, Malformed } from "../errors/errors.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import type { Profile } from "./provider.js";

const DEFAULT_WINDOW = 200_000;

/** A profile with its defaults filled in. */
export interface Route extends Readonly<Profile> {
  readonly key: string;
  /** Changes only through `Profiles.setWindow`. */
  maxInputTokens: number;
  /** The window that the profile gave, if any. */
  readonly configuredWindow: number | undefined;
  readonly supportsVision: boolean;
  readonly settings: ModelSettings;
}

export class Profiles {
  /** The first is the active one. */
  readonly routes: readonly Route[];
  infos: readonly ModelProfileInfo[];

  constructor(profiles: Readonly<Record<string, Profile>>) {
    this.routes = Object.entries(profiles).map(([key, profile]) => ({
      ...profile,
      key,
      maxInputTokens: profile.maxInputTokens ?? profile.provider.assumedInputTokens ?? DEFAULT_WINDOW,
      configuredWindow: profile.maxInputTokens,
      supportsVision: profile.supportsVision ?? profile.provider.supportsVision ?? true,
      settings: frozenCopy(profile.settings ?? EMPTY),
    }));
    if (this.routes.length === 0) {
      throw new AgentError("invalid_config", "profiles: give at least one, such as { main: { provider } }.");
    }
    for (const { key, fallback } of this.routes) {
      if (fallback === undefined || this.find(fallback)) continue;
      throw new AgentError("invalid_config", `profiles.${key}.fallback: there is no profile "${fallback}".`);
    }
    this.infos = Object.freeze(this.routes.map(infoOf));
  }

  /** Records a window that was learned after start-up. */
  setWindow(route: Route, maxInputTokens: number): void {
    route.maxInputTokens = maxInputTokens;
    this.infos = Object.freeze(this.routes.map(infoOf));
  }

  find(key: string | null | undefined): Route | undefined {
    return this.routes.find((route) => route.key === key);
  }

  /** Throws `Malformed` if a key is given that is no profile's. */
  assertHas(key: string | undefined): void {
    if (key === undefined || this.find(key)) return;
    const keys = this.routes.map((route) => route.key).join(", ");
    throw new Malformed(`expected one of ${keys}; there is no profile "${key}"`, ["modelProfile"]);
  }

  /** The active profile, for null or a key that is no profile's. */
  resolve(key: string | null): Route {
    return this.find(key) ?? (this.routes[0] as Route);
  }

  /** This route, or the first of its fallbacks that has not failed. */
  around(route: Route, failed: readonly Route[]): Route | undefined {
    let candidate: Route | undefined = route;
    for (let hops = 0; candidate && failed.includes(candidate); hops++) {
      candidate = hops < failed.length ? this.find(candidate.fallback) : undefined;
    }
    return candidate;
  }
}

function infoOf(route: Route, index: number): ModelProfileInfo {
  const { key, label = key, description = null, provider, maxInputTokens, supportsVision } = route;
  const flags = { isActive: index === 0, isDisabled: false, isMix: false, supportsVision };
  return Object.freeze({ key, label, description, model: provider.model, maxInputTokens, ...flags });
}

/** `over` laid on `base`. Vendor options merge by vendor, so that setting one does not erase the rest. */
export function mergeSettings(base: ModelSettings, over: ModelSettings): ModelSettings {
  if (over === EMPTY) return base;
  const merged = { ...base, ...over };
  if (base.providerOptions && over.providerOptions) {
    const vendors = Object.entries(over.providerOptions).map(([vendor, options]) => [
      vendor,
      Object.freeze({ ...base.providerOptions?.[vendor], ...options }),
    ]);
    merged.providerOptions = Object.freeze({ ...base.providerOptions, ...Object.fromEntries(vendors) });
  }
  return Object.freeze(merged);
}
