export const config = { cheapProfile: "cheap", longPromptChars: 200 };

/** The runs whose prompt was short. `stop` fires for every run, so this holds only those under way. */
export const easyRuns = new Set<string>();
