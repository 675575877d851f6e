// The entry file of the search page.
import { offlineControl } from "./page/offline-control.js";
import { start } from "./page/start.js";
import { bundle } from "./ui/bundle.js";

const folder = new URL(".", import.meta.url);
start({ open: bundle.get, arrival: bundle.arrival, footer: (index, t) => offlineControl(index, folder, t) });
