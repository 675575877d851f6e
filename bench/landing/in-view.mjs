// Whether a page shows the text that a hit had marked. Findling has no part in this.

/**
 * In the page: "seen", or else why not. `pieces` are the hit's text in turns of plain and marked.
 * A mark's place is where most of the text around it agrees, so the same word elsewhere on the page does not count.
 * A page may have the same stretch several times, as a repeated sample of code. Then each of them counts.
 */
export function lookForMarks(pieces) {
  const CONTEXT_LETTERS = 40;
  const lettersOf = (text) => text.normalize("NFC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const nodes = [];
  let letters = "";
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement.closest("script, style, noscript")) continue;
    nodes.push({ node, start: letters.length });
    letters += lettersOf(node.data);
  }

  function placesOf(before, mark, after) {
    const places = [];
    for (let at = letters.indexOf(mark); at >= 0; at = letters.indexOf(mark, at + 1)) {
      let [left, right] = [0, 0];
      while (left < before.length && letters[at - 1 - left] === before.at(-1 - left)) left++;
      while (right < after.length && letters[at + mark.length + right] === after[right]) right++;
      places.push({ at, agreement: left + right });
    }
    const most = places.reduce((most, { agreement }) => Math.max(most, agreement), 0);
    return places.filter(({ agreement }) => agreement === most).map(({ at }) => at);
  }

  function lookAt(at) {
    const { node, start } = nodes.findLast(({ start }) => start <= at);
    let offset = 0;
    for (let passed = start; offset < node.length - 1; offset++) {
      passed += lettersOf(node.data[offset]).length;
      if (passed > at) break;
    }
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    if (!height) return "not shown";
    const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!onTop) return `out of view, at ${Math.round(x)}, ${Math.round(y)} px`;
    return node.parentElement.contains(onTop) ? "seen" : "covered";
  }

  const plain = pieces.map(lettersOf);
  const before = (i) => plain.slice(0, i).join("").slice(-CONTEXT_LETTERS);
  const after = (i) => plain.slice(i + 1).join("").slice(0, CONTEXT_LETTERS);
  const places = plain.flatMap((mark, i) => (i % 2 && mark ? placesOf(before(i), mark, after(i)) : []));
  const verdicts = places.map(lookAt);
  return verdicts.includes("seen") ? "seen" : verdicts[0] ?? "not in the page's text";
}
