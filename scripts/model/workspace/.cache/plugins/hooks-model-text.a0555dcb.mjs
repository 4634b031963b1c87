Object.defineProperty(exports, "__esModule", { value: true });
exports.default = void 0;
var _default = ({ text }) => ({ text: text.toUpperCase() });
exports.default = _default; /* v9-50f6f5f2ae440e6a */
