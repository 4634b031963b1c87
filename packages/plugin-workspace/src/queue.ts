/** The last work queued under each key that has any. */
const queues = new Map<string, Promise<unknown>>();

/** Runs the work once all that was queued under the same key has settled. */
export function queued<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  const done = (queues.get(key) ?? Promise.resolve()).then(work, work);
  queues.set(key, done);
  return done.finally(() => queues.get(key) === done && queues.delete(key));
}
