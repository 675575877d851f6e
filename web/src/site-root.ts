// Where the site lies, of which a bundle's pages are a part.

/** The folder above the bundle: a path if it is on this page's origin or on disk, and else a whole URL. */
export function siteRoot(folder: URL): string {
  const root = new URL("..", folder);
  if (root.protocol === "file:") return "/";
  return root.origin === globalThis.location?.origin && !root.pathname.startsWith("//") ? root.pathname : root.href;
}
