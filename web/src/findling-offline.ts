// The entry file of the script that saves a bundle for offline use. It is loaded when a reader asks for that.
export { remove, save } from "./offline/save.js";
