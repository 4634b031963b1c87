export * from "./public.js";
export * from "./ui/index.js";
