Object.defineProperty(exports, "__esModule", { value: true });
exports.default = void 0;
var _default = ({ systemPrompt }) => ({ systemPrompt: `${systemPrompt ?? ""} Answer in one sentence.` });
exports.default = _default; /* v9-0be54cbf1bf1b9a6 */
