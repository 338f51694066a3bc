// One launch against another, which may come from any summary.json.

/** Pairs the items of two lists that have the same key. Either side of a pair may be missing. */
function pairUp(before, after, keyOf) {
  const pairs = new Map();
  for (const [side, items] of [[1, after], [0, before]]) {
    const seen = new Map();
    for (const item of items) {
      const key = keyOf(item);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const numbered = `${seen.get(key)} ${key}`;
      if (!pairs.has(numbered)) pairs.set(numbered, []);
      pairs.get(numbered)[side] = item;
    }
  }
  return [...pairs.values()];
}

function addChange(table, label, before, after) {
  const change = (after ?? 0) - (before ?? 0), time = (us) => (us === undefined ? "" : microseconds(us));
  const row = addRow(table, [label, time(before), time(after), `${change > 0 ? "+" : ""}${microseconds(change)}`]);
  if (Math.abs(change) >= 0.005) row.lastChild.className = change > 0 ? "slower" : "faster";
  return row;
}

function showComparison(before, after) {
  byId("comparison").hidden = !before;
  if (!before) return;
  const pipes = emptied("compared-pipes"), lines = emptied("compared-lines");
  addRow(pipes, ["Pipe", "The other", "This launch", "Change"], "th");
  addChange(pipes, "The whole launch", before.estimated_us, after.estimated_us);
  for (const [old, now] of pairUp(before.pipes, after.pipes, (each) => `${each.core} ${each.pipe}`)) {
    addChange(pipes, `${(now ?? old).core} ${(now ?? old).pipe}`, old?.busy_us, now?.busy_us);
  }

  // An edit moves lines, so they are paired by their text where both runs have it.
  const hasText = [before, after].every((kernel) => kernel.lines.every((line) => line.text));
  const inOrder = (kernel) => kernel.lines.filter((line) => line.busy_us > 0).sort((a, b) => a.line - b.line);
  const pairs = pairUp(inOrder(before), inOrder(after), hasText ? (line) => line.text : placeOf);
  const size = ([old, now]) => Math.abs((now?.busy_us ?? 0) - (old?.busy_us ?? 0));
  addRow(lines, ["Line", "The other", "This launch", "Change"], "th");
  for (const [old, now] of pairs.sort((a, b) => size(b) - size(a))) {
    const cell = addChange(lines, "", old?.busy_us, now?.busy_us).firstChild;
    if (now) addLink(cell, placeOf(now), now);
    else cell.append(placeOf(old));
    add(cell, "code", ` ${(now ?? old).text ?? old.call}`);
  }
}

/** The launches of a summary. Throws an error that says why the text is none. */
function parseSummary(text) {
  const summary = JSON.parse(text);
  const isLaunch = (each) => typeof each?.estimated_us === "number" && Array.isArray(each.pipes) && Array.isArray(each.lines);
  if (!summary?.kernels?.length || !summary.kernels.every(isLaunch)) throw new Error("it has no launches");
  if (summary.version !== 1) throw new Error(`it has the version ${summary.version}, and this page reads 1`);
  return [...new Map(summary.kernels.map((kernel) => [titleOf(kernel), kernel])).values()];
}
