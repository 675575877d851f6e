// The entry file of the `<findling-search>` element.
import { FindlingSearch } from "./ui/element.js";

if (!customElements.get("findling-search")) customElements.define("findling-search", FindlingSearch);
