import { StringDecoder } from "node:string_decoder";

/** A notification holds under 8,000 bytes, header included. */
const PIECE_BYTES = 7900;

/** Cuts a message into notifications: "sender index count text". The index also keeps equal pieces distinct. */
export function toFrames(sender: string, message: string): string[] {
  const pieces = cut(Buffer.from(message));
  return pieces.map((piece, index) => `${sender} ${index} ${pieces.length} ${piece}`);
}

function cut(bytes: Buffer): string[] {
  const decoder = new StringDecoder();
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    pieces.push(decoder.write(bytes.subarray(start, start + PIECE_BYTES)));
  }
  return pieces;
}

/** Postgres delivers one transaction's notifications together, so only one message is ever partial. */
export class Assembler {
  #pieces: string[] = [];

  /** Gives the message with its last frame. */
  add(frame: string): { sender: string; message: string } | null {
    const [header = "", sender = "", index, count] = /^(\S+) (\d+) (\d+) /.exec(frame) ?? [];
    if (index === "0") this.#pieces = [];
    if (Number(index) !== this.#pieces.length) return null;
    if (this.#pieces.push(frame.slice(header.length)) < Number(count)) return null;
    return { sender, message: this.#pieces.splice(0).join("") };
  }
}
