// The entry file of the search page.
import { offlineControl } from "./page/offline-control.js";
import { start } from "./page/start.js";
import { indexAt } from "./ui/bundle.js";

const folder = new URL(".", import.meta.url);
const api = document.querySelector<HTMLMetaElement>("meta[name=findling-api]")?.content;
const { get, arrival } = indexAt(api);
start({ open: get, arrival, footer: (index, t) => (api ? undefined : offlineControl(index, folder, t)) });
