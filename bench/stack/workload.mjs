// What every contender is asked to do. A turn is five steps: four replies that call a tool, and an answer.
import { crc32, deflateSync } from "node:zlib";

export const STEPS = 5;
export const NEW_TURN = "NEW TURN";

const USUAL = { history: 20, conversations: 50, deltas: 150, resultLines: 170, images: 0, script: "latin" };

export const CELLS = {
  short: USUAL,
  long: { ...USUAL, history: 400 },
  "long-replies": { ...USUAL, deltas: 1_500, conversations: 12 },
  "large-results": { ...USUAL, resultLines: 2_500, conversations: 25 },
  images: { ...USUAL, images: 3, conversations: 25 },
  "non-latin": { ...USUAL, history: 100, script: "mixed" },
  // The conversations take turns, so that each step has the process to itself.
  alone: { ...USUAL, isSerial: true },
};

const WORDS = {
  latin: "parcel invoice harbour window garden signal copper meadow ticket lantern orchard timber",
  mixed: "包裹 請求書 гавань окно 庭園 σήμα نحاس 草原 टिकट 등불 果樹園 🌲🌲",
};

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function workloadOf(cell) {
  const words = WORDS[cell.script].split(" ");
  const sentence = (n) => times(70, (i) => words[(n * 7 + i * i) % words.length]).join(" ");
  const deltas = times(cell.deltas, (i) => `${words[i % words.length]} `);
  const images = times(cell.images, png);
  return {
    deltas,
    replyLength: deltas.join("").length,
    result: times(cell.resultLines, (i) => `${words[i % words.length]} line\n`).join(""),
    tools: times(12, (i) => ({ name: `lookup_${i}`, description: sentence(1) })),
    schema: {
      type: "object",
      properties: { q: { type: "string", description: "What to look up." } },
      required: ["q"],
    },
    /** Each message has a `role` and `text`, and may have a PNG `image` in base64. */
    history: times(cell.history, (i) => ({
      role: i % 2 ? "assistant" : "user",
      text: `${i} ${sentence(i)}`,
      image: images[i / 2],
    })),
  };
}

/** 256 pixels square, stored without compression: 200 KB. */
function png(shade) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const framed = Buffer.alloc(body.length + 8);
    framed.writeUInt32BE(data.length);
    body.copy(framed, 4);
    framed.writeUInt32BE(crc32(body), body.length + 4);
    return framed;
  };
  const rows = times(256, (y) => Buffer.alloc(1 + 256 * 3, y + shade).fill(0, 0, 1));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.from([0, 0, 1, 0, 0, 0, 1, 0, 8, 2, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.concat(rows), { level: 0 })),
    chunk("IEND", Buffer.alloc(0)),
  ]).toString("base64");
}
