import type { Message } from "@vellumai/plugin-api";
import { draftOf, reporterOf } from "@vellumai/runtime/stand-in";
import type { Imported } from "../parts.js";
import type { Edit, HookSetting } from "./child/draft.js";
import type { Invocation } from "./connection.js";
import { applySplice, History } from "./histories.js";
import { invocationOf } from "./invocation.js";
import { type Launch, Supervisor } from "./supervisor.js";

/** The process that imported a plugin waits this long for a runtime to start it. */
const UNCLAIMED_MS = 60_000;

type Fields = Record<string, unknown>;

/** One plugin's processes: one for each runtime that has started it. */
export class Isolated {
  readonly #launch: Launch;
  readonly #initFields: Fields;
  readonly #running = new Map<unknown, Supervisor>();
  #unclaimed: Supervisor | undefined;

  /** `initFields` are laid over the context of `init`. */
  constructor(launch: Launch, initFields: Fields = {}) {
    this.#launch = launch;
    this.#initFields = initFields;
  }

  /** Gives what the child imported, with functions that call the child's. */
  async load(): Promise<Imported & { readonly cannotCross?: string }> {
    return (await this.#spare().start()) as Imported;
  }

  /** Ends the process that no runtime has taken. Another starts if one does. */
  async release(): Promise<void> {
    const spare = this.#unclaimed;
    this.#unclaimed = undefined;
    await spare?.stop();
  }

  #spare(): Supervisor {
    if (!this.#unclaimed) {
      this.#unclaimed = new Supervisor(this.#launch, (name) => this.#stub(name));
      setTimeout(() => this.release(), UNCLAIMED_MS).unref();
    }
    return this.#unclaimed;
  }

  /** A function that gets no host, such as a schema's, can run in any of the processes. */
  #supervisorOf(context: unknown): Supervisor {
    const { host } = Object(context);
    return this.#running.get(host) ?? this.#running.values().next().value ?? this.#spare();
  }

  #stub(name: string): (...args: unknown[]) => unknown {
    if (name.startsWith("load.hook.")) return (context) => this.#runHook(name, context as Fields);
    return (...args) => this.#supervisorOf(args[1]).call(invocationOf({ name }, args));
  }

  async #runHook(name: string, context: Fields): Promise<Fields | undefined> {
    const isInit = name === "load.hook.init";
    const { values = context, writable = null } = draftOf(context) ?? {};
    const fields: Fields = {};
    const setting: HookSetting = { writable, unreadable: {} };
    for (const key of Object.keys(context)) {
      try {
        const value = key in values ? values[key] : context[key];
        fields[key] = isHistory(value) ? new History(value) : value;
      } catch (thrown) {
        setting.unreadable[key] = thrown;
      }
    }
    if (isInit) Object.assign(fields, this.#initFields);

    const invocation = invocationOf({ name }, [fields, setting]);
    if (isInit) return void (await this.#init(fields.host, invocation));
    const supervisor = this.#supervisorOf(fields);
    if (name === "load.hook.shutdown") {
      this.#running.delete(fields.host);
      return void (await supervisor.shutdown(invocation));
    }
    for (const edit of (await supervisor.call(invocation)) as Edit[]) {
      const old = values[edit.field] as unknown[];
      context[edit.field] = "splice" in edit ? applySplice(old, edit.splice, (added) => added) : edit.value;
    }
    // If a wrapper passed a copy of the runtime's context, this is how the edits reach the runtime.
    return context;
  }

  async #init(host: unknown, invocation: Invocation): Promise<void> {
    const supervisor = this.#spare();
    this.#unclaimed = undefined;
    this.#running.set(host, supervisor);
    try {
      await supervisor.init(invocation, reporterOf(host));
    } catch (thrown) {
      this.#running.delete(host);
      await supervisor.stop();
      throw thrown;
    }
  }
}

function isHistory(value: unknown): value is readonly Message[] {
  return Array.isArray(value) && Object.isFrozen(value) && value[0]?.role !== undefined;
}
