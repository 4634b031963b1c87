// A model sends a word at a time, and a read for each word is much of what a reply costs. So when many replies
// stream at once, their words wait in the operating system, and all are read together.
import type { Socket } from "node:net";
import { setImmediate as afterIo } from "node:timers/promises";

export const MANY_REPLIES = 16;
export const READ_EVERY_MS = 40;
/** In one turn of the event loop. More would keep commits and requests waiting, which take several turns. */
const READ_AT_ONCE = 50;

/** `socket.pause()` goes on reading, into a buffer of its own. Only the handle under it can stop. */
interface Handle {
  readonly reading?: boolean;
  readStop?(): void;
  readStart?(): void;
}

const paused: Socket[] = [];
let replies = 0;

const handleOf = (socket: Socket): Handle | null => (socket as Socket & { _handle: Handle | null })._handle;

/** Counts a reply of this process, until the returned function is called. */
export function countReply(): () => void {
  replies++;
  return () => replies--;
}

export const areManyReplies = (): boolean => replies >= MANY_REPLIES;

/** Leaves the socket unread until the next round, which begins within `READ_EVERY_MS`. */
export function pauseReading(socket: Socket): void {
  if (paused.push(socket) === 1) setTimeout(resumeAll, READ_EVERY_MS);
  handleOf(socket)?.readStop?.();
}

async function resumeAll(): Promise<void> {
  for (const due = paused.splice(0); due.length > 0; await afterIo()) {
    for (const handle of due.splice(0, READ_AT_ONCE).map(handleOf)) {
      // `reading` is the socket's own wish, which `readStop` leaves as it was.
      if (handle?.reading) handle.readStart?.();
    }
  }
}
