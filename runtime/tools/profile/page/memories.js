// Where the first block keeps its data on chip.
const BUFFER_COLOURS = ["#2f7ed8", "#2e9e5b", "#d9822b", "#8a5cd6", "#1aa3a3", "#cf4f8b"];

/** The ranges of one memory in groups, in the order of their addresses. */
function groupRanges(ranges, memory, keyOf) {
  const groups = new Map();
  for (const range of ranges.filter((each) => each.memory === memory).sort((a, b) => a.begin - b.begin)) {
    if (!groups.has(keyOf(range))) groups.set(keyOf(range), []);
    groups.get(keyOf(range)).push(range);
  }
  return [...groups.values()];
}

/** What the source calls a buffer: what it gives to InitBuffer, or else what it assigns to. A line may have several. */
function nameOfBuffer(place, earlierOnLine) {
  const text = sourceOf(place.file)[place.line - 1] ?? "";
  const names = [/InitBuf(?:fer|Pool)\(\s*([^,]+),/g, /(\w+)\s*=[^=]/g].flatMap((pattern) => [...text.matchAll(pattern)]);
  return names[earlierOnLine]?.[1] ?? `line ${place.line}`;
}

function showMemories(kernel) {
  const panel = emptied("memories");
  for (const {memory, peak_bytes: peak, capacity_bytes: capacity} of kernel.on_chip) {
    add(panel, "div", `${memory}: ${bytes(peak)} of ${bytes(capacity)} touched`);
    const bar = add(panel, "div", "", {class: "memory"}), table = add(panel, "table");
    const show = (ranges, name, colour) => {
      for (const {begin, end} of ranges) {
        const style = `left: ${100 * begin / capacity}%; width: ${100 * (end - begin) / capacity}%; background: ${colour}`;
        add(bar, "span", name, {style, title: `${name}: bytes ${begin} to ${end}`});
      }
      const row = addRow(table, ["■", name, bytes(ranges.reduce((sum, {begin, end}) => sum + end - begin, 0))]);
      row.firstChild.style.color = colour;
      addLink(add(row, "td"), placeOf(ranges[0]), ranges[0]);
    };
    groupRanges(kernel.buffers, memory, (range) => range.site).forEach((ranges, index, all) => {
      const earlier = all.slice(0, index).filter(([other]) => placeOf(other) === placeOf(ranges[0])).length;
      show(ranges, nameOfBuffer(ranges[0], earlier), BUFFER_COLOURS[index % BUFFER_COLOURS.length]);
    });
    for (const ranges of groupRanges(kernel.writes, memory, placeOf)) show(ranges, "written", PIPE_COLOURS.S);
  }
  add(panel, "div", "The first block's buffers and, in grey, what it writes outside them.", {class: "note"});
}
