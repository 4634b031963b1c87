packages:
  - packages/*
  - examples/*
ignoredBuiltDependencies:
  - esbuild
