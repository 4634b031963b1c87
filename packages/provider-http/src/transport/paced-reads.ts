// A model sends a word at a time, and a read for each word is much of what a reply costs. So when many replies
// stream at once, their words wait in the operating system, and all are read together.
import type { Socket } from "node:net";

export const MANY_REPLIES = 16;
export const READ_EVERY_MS = 40;
/** Larger groups would keep commits and requests waiting while they are read. */
const GROUP_SIZE = 64;

/** `socket.pause()` goes on reading, into a buffer of its own. Only the handle under it can stop. */
interface Handle {
  readonly reading?: boolean;
  readStop?(): void;
  readStart?(): void;
}

/** The newest group of sockets that wait for one timer. */
let group: Socket[] = [];
let replies = 0;

const handleOf = (socket: Socket): Handle | null => (socket as Socket & { _handle: Handle | null })._handle;

/** Counts a reply of this process, until the returned function is called. */
export function countReply(): () => void {
  replies++;
  return () => replies--;
}

export const areManyReplies = (): boolean => replies >= MANY_REPLIES;

/** Leaves the socket unread for `READ_EVERY_MS` at most. */
export function pauseReading(socket: Socket): void {
  if (group.length === 0 || group.length >= GROUP_SIZE) {
    group = [];
    setTimeout(resume, READ_EVERY_MS, group);
  }
  group.push(socket);
  handleOf(socket)?.readStop?.();
}

function resume(sockets: Socket[]): void {
  for (const handle of sockets.splice(0).map(handleOf)) {
    // `reading` is the socket's own wish, which `readStop` leaves as it was.
    if (handle?.reading) handle.readStart?.();
  }
}
