import type { PluginStore } from "@vellumai/plugin-api";
import { Client } from "./client.js";
import { Knowledge } from "./knowledge.js";
import type { Settings } from "./options.js";
import type { Warn } from "./warnings.js";

/** What all the parts of one plugin or bridge share. Closing the client stops each of them. */
export interface Connection {
  readonly settings: Settings;
  readonly warn: Warn;
  readonly storage: PluginStore;
  readonly client: Client;
  readonly knowledge: Knowledge;
}

export function connect(settings: Settings, warn: Warn, storage: PluginStore): Connection {
  const client = new Client(settings);
  return { settings, warn, storage, client, knowledge: new Knowledge(client, settings, warn) };
}
