export default ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt ?? ""} Answer in one sentence.` });
