import type { RuntimeOptions } from "@vellumai/runtime";

const sendMessage = (): Promise<never> =>
  Promise.reject(new Error("No model is available while plugins are checked."));

/** For a runtime that only judges plugins, and runs no turn. */
export const NO_MODEL: RuntimeOptions["profiles"] = {
  main: { provider: { name: "none", model: "none", sendMessage } },
};
