// The entry file of the `<findling-search>` element.
import { FindlingSearch } from "./ui/element.js";

if (!customElements.get("findling-search")) customElements.define("findling-search", FindlingSearch);

// So a page with both elements needs one script tag.
if (document.querySelector("findling-related")) {
  import(new URL("findling-related.js", import.meta.url).href).catch((cause) => {
    throw new Error("<findling-related> needs a bundle built with similar = true", { cause });
  });
}
