export { redactStream as default } from "../redact.js";
