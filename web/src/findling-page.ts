// The entry file of the search page.
import { start } from "./page/start.js";
import { openBundle } from "./ui/bundle.js";

start(openBundle);
