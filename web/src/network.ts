// Requests that cannot hang: each fails once it has gone too long without receiving a byte.

const STALL_MS = 12_000;
const STALLED = "TimeoutError";

/** A response whose headers have come. Either `read` its body or `cancel` it. */
export interface Answer {
  response: Response;
  /** Fails if the status is an error. */
  read(): Promise<Uint8Array<ArrayBuffer>>;
  cancel(): void;
}

/** For each request under way, oldest first, a function that restarts its timer. */
let underWay: (() => void)[] = [];

const stallError = (): Error => new DOMException("the host does not answer", STALLED);

/** Whether a request timed out, or caused this error by timing out. */
export function isStall(error: unknown): boolean {
  return !!error && ((error as Error).name === STALLED || isStall((error as Error).cause));
}

export async function request(url: URL, init: RequestInit, patienceMs = STALL_MS): Promise<Answer> {
  const controller = new AbortController();
  let timer: number | undefined;
  const restart = () => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), patienceMs);
  };
  const finish = () => {
    clearTimeout(timer);
    underWay = underWay.filter((other) => other !== restart);
  };
  const cancel = () => {
    finish();
    controller.abort();
  };
  const fail = (error: unknown): never => {
    const cause = controller.signal.aborted ? stallError() : error;
    cancel();
    throw cause;
  };
  underWay.push(restart);
  restart();
  const response = await fetch(url, { ...init, signal: controller.signal }).catch(fail);

  async function read(): Promise<Uint8Array<ArrayBuffer>> {
    if (!response.ok) fail(new Error(`HTTP ${response.status}`));
    const reader = response.body?.getReader();
    const chunks: Uint8Array[] = [];
    let length = 0;
    for (;;) {
      // On a slow link, later requests may only be queuing behind this one.
      for (const restartLater of underWay.slice(underWay.indexOf(restart))) restartLater();
      const chunk = (await reader?.read().catch(fail))?.value;
      if (!chunk) break;
      chunks.push(chunk);
      length += chunk.length;
    }
    finish();
    const bytes = new Uint8Array(length);
    for (const chunk of chunks.reverse()) {
      length -= chunk.length;
      bytes.set(chunk, length);
    }
    return bytes;
  }
  return { response, read, cancel };
}

export async function fetchBytes(url: URL, cache: RequestCache): Promise<Uint8Array<ArrayBuffer>> {
  return (await request(url, { cache })).read();
}

/** For work that shows no progress and cannot be stopped. */
export function withDeadline<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(stallError()), STALL_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
