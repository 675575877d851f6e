// Puts the bundle's service worker in charge of the bundle's folder, unless the site has a worker of its own there.
import { withDeadline } from "../network.js";
import { WORKER } from "./copy.js";

/** `undefined` where a page cannot have a worker for this folder. */
function workersFor(folder: URL): ServiceWorkerContainer | undefined {
  return folder.origin === location.origin ? navigator.serviceWorker : undefined;
}

const newest = ({ installing, waiting, active }: ServiceWorkerRegistration) => installing ?? waiting ?? active;

function isOurs(registration: ServiceWorkerRegistration, folder: URL): boolean {
  return newest(registration)?.scriptURL === new URL(WORKER, folder).href;
}

function activated(worker: ServiceWorker | null): Promise<void> {
  return new Promise((resolve, reject) => {
    const follow = () => {
      if (worker?.state === "activated") resolve();
      else if (!worker || worker.state === "redundant") reject(new Error(`${WORKER} could not be installed`));
    };
    worker?.addEventListener("statechange", follow);
    follow();
  });
}

/** Resolves when the worker answers for the search page, in this tab too. */
export async function startWorker(folder: URL): Promise<void> {
  const workers = workersFor(folder);
  if (!workers) return;
  const existing = await workers.getRegistration(folder);
  // A scope has one worker, and ours would take the place of the site's.
  if (existing?.scope === folder.href && !isOurs(existing, folder)) return;
  try {
    const registration = await withDeadline(workers.register(new URL(WORKER, folder)));
    await withDeadline(activated(newest(registration)));
  } catch (error) {
    if (!existing) throw error;
  }
}

export async function stopWorker(folder: URL): Promise<void> {
  const registration = await workersFor(folder)?.getRegistration(folder);
  // This waits for any update of the worker, and so for the host. Without a saved copy the worker does nothing anyway.
  if (registration && isOurs(registration, folder)) void registration.unregister();
}
