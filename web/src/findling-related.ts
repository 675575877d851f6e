// The entry file of similar pages: `<findling-related>`, and what `index.similar` calls. It needs no engine.
import { defineElement } from "./related/element.js";
import { similar } from "./related/similar.js";

export { similar };

// Node.js and workers have no elements.
if (globalThis.customElements && !customElements.get("findling-related")) defineElement();
