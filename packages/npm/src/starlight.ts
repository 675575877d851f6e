// The Starlight plugin. It puts the search box in the header, in place of Starlight's own search.
import type { AstroIntegration } from "astro";
import astro from "./astro.js";
import type { Settings } from "./index.js";

type Components = { Search?: string };

/** What is used of Starlight's hook. Starlight's own types can be checked only inside a project. */
interface Setup {
  config: { components?: Components };
  updateConfig(changes: { pagefind: false; components: Components }): void;
  addIntegration(integration: AstroIntegration): void;
}

export default function findling(settings: Settings = {}) {
  function setUp({ config, updateConfig, addIntegration }: Setup): void {
    updateConfig({ pagefind: false, components: { Search: "findling/Search.astro", ...config.components } });
    addIntegration(astro(settings));
  }
  return { name: "findling", hooks: { "config:setup": setUp } };
}
