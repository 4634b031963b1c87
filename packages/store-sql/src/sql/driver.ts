/**
 * Imports a driver on first use. `visible` lets bundlers and file tracers see it. But the drivers are
 * CommonJS, which breaks inside an ES module bundle, and there the installed copy is taken instead.
 */
export function importDriver<Module>(name: string, visible: () => Promise<Module>): Promise<Module> {
  return visible().catch(() => import(/* webpackIgnore: true */ /* @vite-ignore */ name));
}
