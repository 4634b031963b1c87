import type { Semaphore } from "async-mutex";
import type { Journal } from "../log/journal.js";
import { nextAction } from "./next-action.js";

/** Does `work` once one of a tenant's places is free, in order of arrival. A cancelled turn only ends, and needs none. */
export async function inPlace<T>(
  places: Semaphore,
  journal: Journal,
  resumes: boolean,
  work: () => Promise<T>,
): Promise<T> {
  const place = places.acquire();
  try {
    await new Promise((go) => {
      journal.onInbox = () => {
        const action = nextAction(journal.state, journal.inbox, resumes);
        const isDue = action.type === "run";
        if (!isDue || journal.inbox.some(({ kind, turnId }) => kind === "cancel" && turnId === action.turnId))
          go(null);
      };
      journal.onInbox();
      void place.then(go);
    });
    journal.onInbox = null;
    return await work();
  } finally {
    void place.then(([, leave]) => leave());
  }
}
