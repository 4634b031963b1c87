const HAN = /\p{sc=Han}/u;
const HANGUL = /\p{sc=Hangul}/u;
const HIRAGANA = /\p{sc=Hiragana}/u;

/** A stretch of a script in which spaces do not mark off words, or not their stems. */
export const UNSPACED_RUN =
  /\p{sc=Han}+|\p{sc=Hiragana}+|[\p{sc=Katakana}ー]+|\p{sc=Hangul}+|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;

/** Chinese and Japanese pronouns, particles, question words and polite endings. */
const GRAMMAR =
  /什[么麼]|怎[么麼]|[我你您他她它私僕们們的了是在吗嗎呢吧啊和也都很这這那哪个個有请請何]|でした|ました|ません|です|ます|ください/u;

/** Korean pronouns, question words and filler verbs, and then the particles and endings that follow a stem. */
const KOREAN_GRAMMAR =
  /^(?:[나저내제난전너네][는가의를도]?|(?:우리|저희|뭐|뭔|무엇|무슨|어디|어느|어떤|어떻|언제|누구|누가|몇|얼마|있|알려|했|였).*|[해하되돼]\S?요?)$/u;
const KOREAN_ENDINGS =
  /(?<=.)(?:에서|에게|한테|으로|부터|까지|처럼|보다|이?랑|이?라고|입니[다까]|[습합]니[다까]|이?[에예]요|[이였었았했]?[어아해세나네]요|[은는이가을를의에도만와과로께야요죠지니다고들해]){1,3}$/u;

/** Folds widths and accents, and turns whatever is not part of a word into ASCII or a space. */
export function normalize(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text.replace(/[‘’]/g, "'").replace(/[^\0-\x7f]+/g, (run) =>
    run
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u0655]|[\ufe00-\ufe0f]|\u00ad/g, "")
      .normalize("NFC")
      .replaceAll("ß", "ss")
      .replace(/[^\0-\x7f\p{L}\p{M}\p{N}]/gu, " "),
  );
}

/** Pairs of neighbouring characters stand in for words, with the single ones that can be a word alone. */
export function* unspacedTerms(run: string): Generator<[gram: string, vague: boolean]> {
  const isHan = HAN.test(run);
  // Hiragana mostly spells grammar.
  const vague = HIRAGANA.test(run);
  const isKorean = HANGUL.test(run);
  if (isKorean && KOREAN_GRAMMAR.test(run)) return;
  // A Korean stem starts its word, and may be one syllable.
  if (isKorean) yield [run.charAt(0), false];
  for (const piece of isKorean ? [run.replace(KOREAN_ENDINGS, "")] : run.split(GRAMMAR)) {
    let previous = "";
    for (const character of piece) {
      if (isHan) yield [character, false];
      if (previous) yield [previous + character, vague];
      previous = character;
    }
  }
}

/** Light stemming for Cyrillic and Greek endings and the Arabic article. Other words stay whole. */
export function reduceForeign(word: string): string {
  if (/^[\p{sc=Cyrillic}\p{sc=Greek}]{4,}$/u.test(word)) {
    return word.slice(0, 3) + word.slice(3, 6).replace(/[аеиоуыьэюяіαεηιουως]+$/u, "");
  }
  return word.replace(/^[وب]?ال(?=...)/u, "");
}
