import fc from "fast-check";
import { expect, test } from "vitest";
import { createMemoryIndex, type IndexedText } from "./index.js";

function indexOf(...items: (string | (Partial<IndexedText> & { text: string }))[]) {
  const index = createMemoryIndex();
  items.forEach((item, i) => {
    const fields = typeof item === "string" ? { text: item } : item;
    index.add({ id: String(i), conversationId: `c${i}`, speaker: "user", at: 0, ...fields });
  });
  return index;
}
const ids = (hits: { id: string }[]) => hits.map(({ id }) => id);

const LANGUAGES = [
  ["We bought two bicycles.", "When did we buy a bike?"],
  ["I adopted a kitten.", "Which pets do I have?"],
  ["我的猫叫小白,今年三岁。", "我的猫叫什么名字?"],
  ["来月、京都へ旅行に行きます。", "私の旅行はどこですか?"],
  ["好きな飲み物はコーヒーです。", "コーヒー"],
  ["제 강아지는 초코입니다.", "제 강아지 이름이 뭐예요?"],
  ["ฉันชอบกินมะม่วงมาก", "มะม่วง"],
  ["Мою собаку зовут Шарик.", "Как зовут мою собаку?"],
  ["Я купила квартиру.", "КВАРТИРА"],
  ["أسكن في القَاهِرَة", "قاهرة"],
  ["मेरी बहन दिल्ली में रहती है", "दिल्ली"],
  ["Mein Büro ist in der Hauptstraße.", "Wo ist mein BURO?"],
  ["Ich wohne in Tromsø.", "Wo wohne ich?"],
  ["Wir haben zwei Katzen.", "Wie heißt meine Katze?"],
  ["Nous avons acheté des rideaux.", "Où est-ce que j'ai acheté le rideau ?"],
  ["Trabajamos en Nordlys.", "¿Dónde trabajo?"],
  ["Ho comprato le biciclette.", "bicicletta"],
  ["Nice hat", "Where is my hat?"],
  ["We loved the resturant by the pier.", "Which restaurant did we love?"],
  ["My passport expires soon.", "When does my pasport expire?"],
  ["The ticket is \uff21\uff22\uff23-1234.", "abc"],
] as const;

test.each(LANGUAGES)("finds %s by %s, and would offer it", (text, query) => {
  const index = indexOf(...LANGUAGES.map(([each]) => ({ id: each, text: each })));
  expect(index.explain(query)[0]).toMatchObject({ id: text, isRelevant: true });
});

const KOREAN = [
  ["저는 땅콩 알레르기가 있어요.", "제 알레르기는 뭐예요?"],
  ["내 차는 파란색이야.", "내 차가 무슨 색이지?"],
  ["저는 부산에 살고 있습니다.", "제가 어디에서 살아요?"],
  ["여권은 서랍에 있어요.", "여권이 어디에 있나요?"],
  ["동생이 은행에서 일해요.", "동생은 어디서 일하나요?"],
  ["생일은 3월 5일입니다.", "생일이 언제예요?"],
  ["고양이를 한 마리 키워요.", "우리 고양이에 대해 알려줘"],
];

test.each(KOREAN)("finds %s by %s, whose particles differ", (text, query) => {
  const index = indexOf(...KOREAN.map(([each]) => ({ id: each, text: each })));
  expect(index.explain(query)[0]).toMatchObject({ id: text, isRelevant: true });
  expect(index.explain("프랑스의 수도는 어디예요?").filter(({ isRelevant }) => isRelevant)).toEqual([]);
});

test("grammar alone matches nothing", () => {
  const index = indexOf(...LANGUAGES.map(([text]) => text));
  for (const query of ["", "?!", "what is the", "我的是什么", "です"]) {
    expect(index.search(query)).toEqual([]);
  }
});

test("finds an answer through the question before it", () => {
  const index = indexOf(
    { conversationId: "c", speaker: "assistant", text: "Which airline do you prefer?" },
    { conversationId: "c", text: "Finnair, always." },
    "The weather was dull.",
  );
  expect(ids(index.search("Which airline do I prefer?"))).toEqual(["1", "0"]);
});

test("a run of one speaker's short messages is matched as one remark", () => {
  const apart = ["the dentist", "on tuesday"];
  const index = indexOf(...["so", ...apart].map((text) => ({ conversationId: "c", text })), ...apart);
  expect(ids(index.search("dentist tuesday", { limit: 2 })).sort()).toEqual(["1", "2"]);
  expect(index.explain("dentist tuesday")[0]?.signals.exchange).toBe(1);
});

test("prefers the speaker who is named, and finds one by name alone", () => {
  const index = indexOf(
    { speaker: "Alice", text: "I grow tulips." },
    { speaker: "Bob", text: "I grow roses." },
  );
  expect(ids(index.search("What does Alice grow?"))).toEqual(["0", "1"]);
  expect(ids(index.search("What does Bob grow?"))).toEqual(["1", "0"]);
  expect(ids(index.search("Alice"))).toEqual(["0"]);
});

test("a word that is one letter from a short name names nobody", () => {
  expect(indexOf({ speaker: "Sam", text: "I grow tulips." }).search("What is spam?")).toEqual([]);
});

test("a word that a memory uses is not taken for a mistyped month", () => {
  const at = Date.parse("2024-03-05");
  const index = indexOf({ text: "Guess who won.", at }, { text: "We won the match.", at });
  expect(index.explain("Who won the match 2024?").map(({ signals }) => signals.inPeriod)).toEqual([0, 0]);
});

test.each([
  "on 5 March 2024",
  "on March 5th, 2024",
  "on 2024-03-05",
  "in March",
  "in Mar 2024",
  "in Macrh 2024",
  "on marh 5, 2024",
  "2024年3月5日",
])("prefers what was said %s", (date) => {
  const days = ["2023-03-05", "2024-03-05", "2024-07-01"];
  const index = indexOf(...days.map((day) => ({ text: "We cooked soup.", at: Date.parse(day) })));
  expect(index.search(`What did we cook ${date}?`)[0]?.id).toBe("1");
});

test("of equal matches the newest is first, and a word that every memory has is still found", () => {
  const index = indexOf(...Array.from({ length: 900 }, (_, at) => ({ text: "Deployed.", at })));
  expect(ids(index.search("deployed", { limit: 900 })).slice(0, 2)).toEqual(["899", "898"]);
});

test("every word is found as the vocabulary grows, and a search sees what was added since the last", () => {
  const index = createMemoryIndex();
  for (let i = 0; i < 3_000; i++) {
    index.add({ id: String(i), text: `word${i} group${i % 30}`, at: i });
    if (i % 300 === 0) expect(index.search("group0", { limit: 200 })).toHaveLength(i / 30 + 1);
  }
  for (let i = 0; i < 3_000; i += 7) expect(ids(index.search(`word${i}`))).toEqual([String(i)]);
});

test("an id added again is replaced, and a removed text no longer speaks for its neighbours", () => {
  const index = indexOf({ conversationId: "c", text: "Apples?" }, { conversationId: "c", text: "Pears." });
  index.add({ id: "0", text: "Plums.", at: 0 });
  expect(index.search("apples")).toEqual([]);
  expect([index.remove("0"), index.remove("0")]).toEqual([true, false]);
  expect(index.search("plums")).toEqual([]);
  expect(() => index.add({ id: "x", text: "x", at: "today" as never })).toThrow(
    "at must be epoch milliseconds",
  );
});

test("after any additions and removals, a word finds just the texts that hold it", () => {
  // The first two ids have one hash.
  const id = fc.oneof(fc.constantFrom("costarring", "liquid"), fc.nat(40).map(String));
  const words = ["ant", "bee", "cow", "elk"];
  const step = fc.tuple(id, fc.option(fc.subarray(words)));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 200, size: "max" }), (steps) => {
      const [index, held] = [createMemoryIndex(), new Map()];
      for (const [id, own] of steps) {
        if (own) index.add({ id, text: held.set(id, own).get(id).join(" "), at: 0 });
        else expect(index.remove(id)).toBe(held.delete(id));
      }
      for (const word of words) {
        const holders = [...held.keys()].filter((id) => held.get(id).includes(word));
        expect(ids(index.search(word, { limit: 50 })).sort()).toEqual(holders.sort());
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a large limit gives every message that matches, also within runs of short ones", () => {
  const runs = Array.from({ length: 120 }, (_, i) => ({ text: `kettle ${i}`, conversationId: `c${i >> 1}` }));
  expect(indexOf(...runs).search("kettle", { limit: 200 })).toHaveLength(120);
});

test("a match of a vague word alone does not count as a whole match", () => {
  const [hit] = indexOf("It takes ages.").explain("Which medication do I take?");
  expect(hit.signals.own).toBeLessThan(0.8);
});

test("any texts and query give distinct ids with finite scores, best first", () => {
  const word = fc.oneof(
    fc.constantFrom("dog", "Alice", "in 2024", "猫", "?", "the"),
    fc.string({ unit: "binary" }),
  );
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(" "));
  const item = fc.record({ text, speaker: word, conversationId: fc.constantFrom("a", "b"), at: fc.nat(2e9) });
  fc.assert(
    fc.property(fc.array(item), text, (items, query) => {
      const hits = indexOf(...items).search(query, { limit: 5 });
      const scores = hits.map(({ score }) => score);
      expect(new Set(ids(hits).slice(0, 5)).size).toBe(hits.length);
      expect(scores).toEqual(scores.filter(Number.isFinite).sort((a, b) => b - a));
    }),
    { seed: 1, numRuns: 300 },
  );
});
