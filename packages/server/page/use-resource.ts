import { useEffect, useRef, useState } from "react";
import { pause } from "../src/client/api.js";
import { get } from "./api.js";

/** However fast `version` changes, requests are this far apart. */
const GAP_MS = 80;

export interface Resource<Value> {
  value?: Value;
  error?: Error;
}

/** Keeps a GET fresh: it is asked again when `version` changes, and after `pollMs`. */
export function useResource<Value>(
  url: string | null,
  version: unknown = 0,
  pollMs: (value: Value | undefined) => number | null = () => null,
  load: (url: string, signal: AbortSignal) => Promise<Value> = get,
): Resource<Value> {
  const [state, setState] = useState<Resource<Value> & { url?: string }>({});
  const latest = useRef({ version, pollMs });
  latest.current = { version, pollMs };

  useEffect(() => {
    if (url === null) return;
    const controller = new AbortController();
    const { signal } = controller;
    void (async () => {
      let value: Value | undefined;
      while (!signal.aborted) {
        const asked = latest.current.version;
        let error: Error | undefined;
        try {
          value = await load(url, signal);
        } catch (thrown) {
          error = thrown as Error;
        }
        if (!signal.aborted) setState({ url, value, error });
        const due = Date.now() + (latest.current.pollMs(value) ?? Number.POSITIVE_INFINITY);
        do await pause(GAP_MS);
        while (!signal.aborted && latest.current.version === asked && Date.now() < due);
      }
    })();
    return () => controller.abort();
  }, [url]);

  return state.url === url ? state : {};
}
