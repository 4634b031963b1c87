import type { Access } from "../api/access.js";

/** Where a stream's bytes come from. `cancel` also ends a read that is under way. */
interface Source {
  read(): Promise<{ value?: Uint8Array }>;
  cancel(): Promise<void>;
}

/**
 * The body of every event stream, which ends once the caller may no longer read it. It is the only web stream
 * between a source and the socket, since each costs every word dearly.
 */
export function eventStream(access: Access, source: Source): ReadableStream<Uint8Array> {
  // Begun by the first read, since nothing reads or cancels the body of a HEAD request.
  let timer: NodeJS.Timeout | undefined;
  let isEnded = false;

  function end(): Promise<void> {
    isEnded = true;
    clearInterval(timer);
    return source.cancel().catch(() => {});
  }
  const check = async (): Promise<unknown> => (await access.isStillAllowed()) || end();

  return new ReadableStream(
    {
      async pull(controller) {
        timer ??= setInterval(check, access.settings.limits.reauthenticateMs).unref();
        let value: Uint8Array | undefined;
        try {
          ({ value } = await source.read());
        } finally {
          if (!value) clearInterval(timer);
        }
        if (value && !isEnded) controller.enqueue(value);
        else controller.close();
      },
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}
