// CommonJS, because only `require` loads on demand, at once, and where a bundler can see it.

exports.stemmers = {
  german: () => require("@orama/stemmers/german").stemmer,
  french: () => require("@orama/stemmers/french").stemmer,
  spanish: () => require("@orama/stemmers/spanish").stemmer,
  portuguese: () => require("@orama/stemmers/portuguese").stemmer,
  italian: () => require("@orama/stemmers/italian").stemmer,
  dutch: () => require("@orama/stemmers/dutch").stemmer,
  swedish: () => require("@orama/stemmers/swedish").stemmer,
  norwegian: () => require("@orama/stemmers/norwegian").stemmer,
  danish: () => require("@orama/stemmers/danish").stemmer,
  finnish: () => require("@orama/stemmers/finnish").stemmer,
  turkish: () => require("@orama/stemmers/turkish").stemmer,
  russian: () => require("@orama/stemmers/russian").stemmer,
  greek: () => require("@orama/stemmers/greek").stemmer,
  arabic: () => require("@orama/stemmers/arabic").stemmer,
};

exports.stopWords = {
  german: () => require("@orama/stopwords/german").stopwords,
  french: () => require("@orama/stopwords/french").stopwords,
  spanish: () => require("@orama/stopwords/spanish").stopwords,
  portuguese: () => require("@orama/stopwords/portuguese").stopwords,
  italian: () => require("@orama/stopwords/italian").stopwords,
  dutch: () => require("@orama/stopwords/dutch").stopwords,
  swedish: () => require("@orama/stopwords/swedish").stopwords,
  norwegian: () => require("@orama/stopwords/norwegian").stopwords,
  danish: () => require("@orama/stopwords/danish").stopwords,
  finnish: () => require("@orama/stopwords/finnish").stopwords,
  turkish: () => require("@orama/stopwords/turkish").stopwords,
  russian: () => require("@orama/stopwords/russian").stopwords,
  greek: () => require("@orama/stopwords/greek").stopwords,
  arabic: () => require("@orama/stopwords/arabic").stopwords,
};
