// Fits the ranking's weights: each piece of evidence should outscore the other candidates of its question.
const dot = (weights, values) => values.reduce((sum, value, i) => sum + value * weights[i], 0);

/** Softmax loss with a small L2 penalty, minimised by Adam from zero. */
export function fit(questions) {
  const size = questions.find(({ candidates }) => candidates.length > 0).candidates[0].values.length;
  const [weights, mean, variance] = [0, 0, 0].map(() => new Float64Array(size));
  for (let step = 1; step <= 80; step++) {
    const gradient = weights.map((weight) => 0.0003 * weight * questions.length);
    for (const { candidates, evidenceCount } of questions) {
      const odds = candidates.map(({ values }) => Math.exp(dot(weights, values)));
      const rivals = odds.reduce((sum, value, k) => (candidates[k].isEvidence ? sum : sum + value), 0);
      const pull = odds.reduce(
        (sum, value, k) => (candidates[k].isEvidence ? sum + 1 / (rivals + value) : sum),
        0,
      );
      candidates.forEach(({ values, isEvidence }, k) => {
        const slope = (isEvidence ? odds[k] / (rivals + odds[k]) - 1 : odds[k] * pull) / evidenceCount;
        for (let i = 0; i < size; i++) gradient[i] += slope * values[i];
      });
    }
    gradient.forEach((slope, i) => {
      mean[i] = 0.8 * mean[i] + 0.2 * slope;
      variance[i] = 0.99 * variance[i] + 0.01 * slope ** 2;
      weights[i] -=
        (0.2 * mean[i]) / (1 - 0.8 ** step) / (Math.sqrt(variance[i] / (1 - 0.99 ** step)) + 1e-8);
    });
  }
  return weights;
}

export function recallWith(weights, { candidates, evidenceCount }) {
  const top = candidates
    .map(({ values, isEvidence }) => ({ isEvidence, score: dot(weights, values) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 10);
  return top.filter(({ isEvidence }) => isEvidence).length / evidenceCount;
}
