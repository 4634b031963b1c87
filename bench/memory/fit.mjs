// Chooses the ranking's signals and fits their weights: each piece of evidence should outscore the other
// candidates of its question. A question is { candidates: [{ values, isEvidence }], evidenceCount }.
/** The share of each of Newton's steps to take. Far from the minimum, a whole step overshoots. */
const FROM_ZERO = [0.2, 0.5, 0.5, 1, 1, 1, 1];
const FROM_NEARBY = [1, 1];
/** The L1 penalty on a signal of unit spread, against the mean loss of a question. */
const PRICE = 0.01;
const RIDGE = 0.0003;

function dot(weights, values) {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * values[i];
  return sum;
}

/** The slope and curvature of the mean softmax loss. */
function derivativesAt(weights, questions) {
  const size = weights.length;
  const slope = weights.map((weight) => RIDGE * weight);
  const curve = Array.from(weights, (_, i) => weights.map((_, j) => (i === j ? RIDGE : 0)));
  const [centre, offset] = [new Float64Array(size), new Float64Array(size)];
  function add(values, toSlope, toCurve) {
    for (let i = 0; i < size; i++) offset[i] = values[i] - centre[i];
    for (let i = 0; i < size; i++) {
      slope[i] += (toSlope * offset[i]) / questions.length;
      const [row, factor] = [curve[i], (toCurve * offset[i]) / questions.length];
      if (factor !== 0) for (let j = 0; j <= i; j++) row[j] += factor * offset[j];
    }
  }
  for (const { candidates, evidenceCount } of questions) {
    const odds = candidates.map(({ values }) => Math.exp(dot(weights, values)));
    const rivals = odds.reduce((sum, value, k) => (candidates[k].isEvidence ? sum : sum + value), 0);
    centre.fill(0);
    candidates.forEach(({ values, isEvidence }, k) => {
      if (!isEvidence) for (let i = 0; i < size; i++) centre[i] += (values[i] * odds[k]) / rivals;
    });
    let missed = 0;
    candidates.forEach(({ values, isEvidence }, k) => {
      if (!isEvidence) return;
      const miss = rivals / (rivals + odds[k]);
      missed += miss / evidenceCount;
      add(values, -miss / evidenceCount, (miss * (1 - miss)) / evidenceCount);
    });
    candidates.forEach(({ values, isEvidence }, k) => {
      // Rivals with next to no chance bend the loss too little to be worth the time.
      if (!isEvidence && odds[k] > rivals / 500) add(values, 0, (missed * odds[k]) / rivals);
    });
  }
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) curve[j][i] = curve[i][j];
  return { slope, curve };
}

/** Newton's method, with each step solved one weight at a time. An infinite price keeps a weight at 0. */
function minimise(questions, prices, start, shares) {
  let weights = start;
  for (const share of shares) {
    const { slope, curve } = derivativesAt(weights, questions);
    const move = new Float64Array(weights.length);
    for (let round = 0; round < 300; round++) {
      weights.forEach((weight, i) => {
        const free = weight + move[i] - (slope[i] + dot(curve[i], move)) / curve[i][i];
        move[i] = Math.sign(free) * Math.max(0, Math.abs(free) - prices[i] / curve[i][i]) - weight;
      });
    }
    weights = weights.map((weight, i) => weight + share * move[i]);
  }
  return weights;
}

/** An L1 penalty chooses the signals, and those are then fitted with none. The rest weigh 0. */
export function fit(all) {
  const questions = all.filter(({ candidates }) => new Set(candidates.map((c) => c.isEvidence)).size === 2);
  const zero = new Float64Array(questions[0].candidates[0].values.length);
  const prices = derivativesAt(zero, questions).curve.map((row, i) => PRICE * Math.sqrt(row[i]));
  const chosen = minimise(questions, prices, zero, FROM_ZERO);
  return minimise(
    questions,
    chosen.map((weight) => (weight === 0 ? Number.POSITIVE_INFINITY : 0)),
    chosen,
    FROM_NEARBY,
  );
}

export function recallWith(weights, { candidates, evidenceCount }) {
  const top = candidates
    .map(({ values, isEvidence }) => ({ isEvidence, score: dot(weights, values) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 10);
  return top.filter(({ isEvidence }) => isEvidence).length / evidenceCount;
}
