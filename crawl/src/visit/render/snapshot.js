// The page as HTML, with the content of open shadow trees in the place where a reader sees it.
(() => {
  const inert = document.implementation.createHTMLDocument("");
  const copy = (node) => {
    const twin = inert.importNode(node, false);
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes) {
      twin.append(copy(child));
    }
    return twin;
  };
  return `<!doctype html>${copy(document.documentElement).outerHTML}`.toWellFormed();
})();
