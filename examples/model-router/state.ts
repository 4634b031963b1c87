import type { Host } from "@vellumai/plugin-api";

export interface Config {
  cheapProfile: string;
  longPromptChars: number;
}

/** By host, so that each runtime that loads this plugin has its own. */
export const configs = new WeakMap<Host, Config>();
