// One build of the bundle: the one whose engine and head are in this script.
import { headFile, startEngine } from "./engine.js";
import { Loader } from "./loader.js";
import { type Searcher, searcher } from "./searcher.js";
import { storageAt } from "./storage.js";

export interface Deployment extends Searcher {
  /** The file that holds the head. Its name changes with any change to the site. */
  head: string;
  /** The size of each data file, by its path. */
  files(): Promise<Record<string, number>>;
}

export async function openDeployment(folder: URL, root: string): Promise<Deployment> {
  const engine = await startEngine().catch((cause) => {
    throw new Error(`cannot start the engine in findling.js: ${cause}`, { cause });
  });
  const loader = new Loader(engine, storageAt(folder));
  return { ...searcher(engine, loader, root), head: headFile(), files: () => loader.run(() => engine.files()) };
}
