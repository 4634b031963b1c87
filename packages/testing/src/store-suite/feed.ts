import assert from "node:assert/strict";
import { setImmediate as breathe } from "node:timers/promises";
import type { TurnFeedEntry } from "@vellumai/plugin-api";
import { finishedTurn, outline } from "./samples.js";
import { append, begin, type Checks, race, readFeed } from "./steps.js";

export const feedChecks: Checks = {
  async "entries are paged by cursor, and filtered by user and conversation"(store) {
    const ann = await begin(store, "c1", { userId: "ann" });
    const nobody = await begin(store, "c2");
    await append(store, ann, { feed: [finishedTurn("c1", "t1", "ann"), finishedTurn("c1", "t2", "ann")] });
    await append(store, nobody, { feed: [finishedTurn("c2", "t3")] });
    await append(store, ann, { feed: [finishedTurn("c1", "t4", "ann")] });
    const page = await readFeed(store, { limit: 1 });
    const after = page[0]?.cursor;
    assert.deepEqual(page, [{ ...finishedTurn("c1", "t1", "ann"), cursor: after }]);
    assert.deepEqual(outline(await readFeed(store, { after })), ["t2", "t3", "t4"]);
    assert.deepEqual(outline(await readFeed(store, { after, userId: "ann", limit: 2 })), ["t2", "t4"]);
    assert.deepEqual(outline(await readFeed(store, { conversationId: "c2" })), ["t3"]);
    assert.deepEqual(await readFeed(store, { conversationId: "c2", userId: "ann" }), []);
  },

  async "a read from the head gives only what came later"(store) {
    assert.equal(await store.feed.head(), null);
    const lease = await begin(store, "c");
    await append(store, lease, { feed: [finishedTurn("c", "t1"), finishedTurn("c", "t2")] });
    const after = await store.feed.head();
    await append(store, lease, { feed: [finishedTurn("c", "t3")] });
    assert.deepEqual(outline(await readFeed(store, { after })), ["t3"]);
  },

  async "a cursor outlives its entry"(store) {
    await append(store, await begin(store, "c"), {
      feed: [finishedTurn("c", "t1"), finishedTurn("c", "t2")],
    });
    const after = (await readFeed(store)).at(-1)?.cursor;
    await store.conversations.delete({ id: "c" });
    assert.deepEqual(outline(await readFeed(store, { after })), ["conversation_deleted c"]);
  },

  async "a cursor that the store did not make is refused"(store) {
    await assert.rejects(readFeed(store, { after: "not a cursor" }), { code: "invalid_input" });
  },

  async "a reader that follows concurrent writers skips nothing"(store) {
    let isWriting = true;
    const writers = race(8, async (writer) => {
      const lease = await begin(store, `c${writer}`);
      for (let n = 0; n < 15; n++) {
        await append(store, lease, { feed: [finishedTurn(`c${writer}`, `${writer}.${n}`)] });
        await breathe();
      }
    }).finally(() => {
      isWriting = false;
    });
    const seen: TurnFeedEntry[] = [];
    const catchUp = async (): Promise<void> => {
      seen.push(...(await readFeed(store, { after: seen.at(-1)?.cursor ?? null })));
    };
    const follow = async (): Promise<void> => {
      while (isWriting) await catchUp().then(() => breathe());
    };
    await Promise.all([writers, follow()]);
    await catchUp();
    assert.equal(seen.length, 120);
    assert.deepEqual(seen, await readFeed(store));
  },
};
