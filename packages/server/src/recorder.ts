export type {
  FieldChange,
  Recorder,
  RecorderOptions,
  RunTrace,
  Step,
  StepDetail,
  Traces,
} from "@vellumai/plugin-tape";
export { recorder } from "@vellumai/plugin-tape";
