export { type Recorder, type RecorderOptions, recorder, type Traces } from "./recorder.js";
export type { FieldChange, RunTrace, Step, StepDetail } from "./trace.js";
