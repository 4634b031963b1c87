import type { ModelProfileInfo, ModelSettings } from "@vellumai/plugin-api";
import { AgentError } from "../errors/errors.js";
import { EMPTY, frozenCopy } from "../log/plain.js";
import type { Price, Profile, Provider } from "./provider.js";

const DEFAULT_WINDOW = 200_000;

/** A profile with its defaults filled in. */
export interface Route {
  readonly key: string;
  readonly provider: Provider;
  /** Changes only through `Profiles.setWindow`. */
  maxInputTokens: number;
  /** The window that the profile gave, if any. */
  readonly configuredWindow: number | undefined;
  readonly price: Price | undefined;
  readonly supportsVision: boolean;
  readonly settings: ModelSettings;
  readonly fallback: string | undefined;
}

export class Profiles {
  readonly active: Route;
  infos: readonly ModelProfileInfo[];
  readonly #routes = new Map<string, Route>();

  constructor(profiles: Readonly<Record<string, Profile>>) {
    const infos: ModelProfileInfo[] = [];
    for (const [key, profile] of Object.entries(profiles)) {
      const {
        provider,
        fallback,
        price,
        maxInputTokens = provider.assumedInputTokens ?? DEFAULT_WINDOW,
      } = profile;
      const { label = key, description = null, supportsVision = provider.supportsVision ?? true } = profile;
      if (fallback !== undefined && !Object.hasOwn(profiles, fallback)) {
        throw new AgentError(
          "invalid_config",
          `profiles.${key}.fallback: there is no profile "${fallback}".`,
        );
      }
      this.#routes.set(key, {
        key,
        provider,
        maxInputTokens,
        configuredWindow: profile.maxInputTokens,
        price,
        supportsVision,
        fallback,
        settings: frozenCopy(profile.settings ?? EMPTY),
      });
      const flags = { isActive: infos.length === 0, isDisabled: false, isMix: false, supportsVision };
      infos.push(Object.freeze({ key, label, description, model: provider.model, maxInputTokens, ...flags }));
    }
    const [active] = this.#routes.values();
    if (!active) {
      throw new AgentError("invalid_config", "profiles: give at least one, such as { main: { provider } }.");
    }
    this.active = active;
    this.infos = Object.freeze(infos);
  }

  /** Records a window that was learned after start-up. */
  setWindow(route: Route, maxInputTokens: number): void {
    route.maxInputTokens = maxInputTokens;
    this.infos = Object.freeze(
      this.infos.map((info) => (info.key === route.key ? Object.freeze({ ...info, maxInputTokens }) : info)),
    );
  }

  find(key: string | null | undefined): Route | undefined {
    return key === null || key === undefined ? undefined : this.#routes.get(key);
  }

  resolve(key: string | null): Route {
    return this.find(key) ?? this.active;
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
