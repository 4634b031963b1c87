packages:
  - packages/*
  - examples/*
ignoredBuiltDependencies:
  - esbuild
overrides:
  # pnpm would install this optional peer, at 470 MB. Only `npm run test:model` needs it.
  "@huggingface/transformers": "-"
