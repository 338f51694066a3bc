// The source with each line's time, and the ways to reach a line.
const sourceRows = new Map();

/** Marks a line, and scrolls the panel but not the page. */
function markSource(place) {
  document.querySelector("#source .selected")?.classList.remove("selected");
  const row = sourceRows.get(placeOf(place));
  if (!row) return;
  row.classList.add("selected");
  byId("source").scrollTop = row.offsetTop - byId("source").clientHeight / 2;
}

/** Appends a button that brings a line into view. */
function addLink(parent, text, place) {
  const button = add(parent, "button", text, {class: "link"});
  button.onclick = () => {
    markSource(place);
    byId("source").scrollIntoView({block: "nearest"});
  };
  return button;
}

function showSource(kernel) {
  const panel = emptied("source"), costs = new Map(kernel.lines.map((line) => [placeOf(line), line]));
  sourceRows.clear();
  for (const file of new Set([...kernel.lines, ...kernel.advice, ...kernel.buffers].map((line) => line.file).filter(Boolean))) {
    add(panel, "h3", sourceOf(file).length ? file : `${file} could not be read`);
    sourceOf(file).forEach((text, index) => {
      const place = placeOf({file, line: index + 1}), cost = costs.get(place), row = add(panel, "div");
      const time = add(row, "span", "", {class: "cost"});
      if (cost?.busy_us) {
        time.textContent = microseconds(cost.busy_us);
        time.title = `${cost.instructions} instructions, mostly on ${cost.pipe}`;
        time.style.background = `linear-gradient(to right, ${PIPE_COLOURS[cost.pipe]}66 ${percent(cost.busy_us / kernel.estimated_us)}, transparent 0)`;
      }
      add(row, "span", index + 1, {class: "number"});
      row.append(text);
      sourceRows.set(place, row);
    });
  }
  if (kernel.lines.length) markSource(kernel.lines[0]);
}

function showCostliestLines(kernel) {
  const table = emptied("lines");
  for (const line of kernel.lines.filter((each) => each.busy_us >= 0.01 * kernel.estimated_us).slice(0, 6)) {
    const row = addRow(table, [percent(line.busy_us / kernel.estimated_us), line.pipe]);
    addLink(add(row, "td"), placeOf(line), line);
    add(row, "td", line.call);
  }
}
