// "Save for offline", at the foot of the search page.
import { cacheName } from "../offline/copy.js";
import type * as Offline from "../offline/save.js";
import { importScript } from "../scripts.js";
import type { Index } from "../types.js";
import { button, fill, h } from "../ui/dom.js";
import type { Translate } from "../ui/labels.js";
import type { PageWords } from "./labels.js";

export function offlineControl(index: Index, folder: URL, t: Translate<PageWords>): HTMLElement | undefined {
  // Both need HTTPS.
  if (!navigator.serviceWorker || !globalThis.caches) return undefined;
  let isBusy = false;
  const note = h("span", { "aria-live": "polite" });
  const progress = h("progress", { "aria-label": t("saving") });

  /** `failure` is said instead of how things stand. */
  async function show(failure?: string): Promise<void> {
    const entryScript = new URL("findling.js", folder);
    const isSaved = await caches.match(entryScript, { cacheName: cacheName(folder) }).catch(() => undefined);
    note.textContent = failure ?? (isSaved ? t("saved") : "");
    save.textContent = t(isSaved ? "update" : "save");
    remove.hidden = !isSaved;
    progress.hidden = true;
  }

  async function run(work: () => Promise<void>): Promise<void> {
    if (isBusy) return;
    isBusy = true;
    await work().then(
      () => show(),
      (error) => {
        console.warn("Findling:", error);
        return show(t(error?.name === "QuotaExceededError" ? "full" : "unsaved"));
      },
    );
    isBusy = false;
  }

  const download = () => {
    note.textContent = t("saving");
    progress.removeAttribute("value");
    progress.hidden = false;
    return index.download({ onProgress: ({ done, total }) => Object.assign(progress, { max: total, value: done }) });
  };
  const removeCopy = async () => {
    await (await importScript<typeof Offline>(new URL("findling-offline.js", folder))).remove(folder);
    save.focus();
  };
  const save = button({ class: "chip", click: () => run(download) });
  const remove = button({ class: "chip", click: () => run(removeCopy) }, t("remove"));
  const footer = h("footer");
  void show().then(() => fill(footer, note, progress, save, remove));
  return footer;
}
