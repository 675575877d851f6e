// What the saver and the service worker both know about the saved copy of a bundle.

export const WORKER = "findling-sw.js";
/** The service worker leaves a request with this parameter to the host. */
export const FROM_HOST = "saving";

export const cacheName = (folder: URL): string => `findling ${folder}`;

/** A response to keep or to pass on. A redirected one could not answer a navigation. */
export function plainResponse(bytes: Uint8Array<ArrayBuffer>, original: Response, status = 200): Response {
  const headers = new Headers(original.headers);
  // The first two describe the bytes as they were sent, and the last would make a match depend on the request.
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
  return new Response(bytes, { headers, status });
}
