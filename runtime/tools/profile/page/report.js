const sourceRows = new Map();

function markSource(place) {
  document.querySelector("#source .selected")?.classList.remove("selected");
  const row = sourceRows.get(placeOf(place));
  if (!row) return;
  row.classList.add("selected");
  byId("source").scrollTop = row.offsetTop - byId("source").clientHeight / 2;
}

function showSelection(slice, track) {
  const panel = emptied("selection"), size = slice.size ? `, ${bytes(slice.size)}` : "";
  add(panel, "b", slice.line.call);
  panel.append(` on ${track.pipe} of ${track.core}: ${microseconds(slice.end - slice.start)} from ${microseconds(slice.start)}${size}, at ${placeOf(slice.line)}`);
  add(panel, "code", sourceOf(slice.line.file)[slice.line.line - 1]?.trim() ?? "");
  markSource(slice.line);
}

function showFigures(kernel) {
  const panel = emptied("figures");
  const figure = (label, value) => add(add(panel, "div", label), "b", value);
  figure(kernel.rough ? "Estimated time (rough, for SIMT)" : "Estimated time", microseconds(kernel.estimated_us));
  if (kernel.rank !== undefined) figure("Rank (link times are uncalibrated)", `${kernel.rank}`);
  figure("Bound by", kernel.bound_by);
  for (const kind of ["cube", "vector"]) {
    const pipes = kernel.pipes.filter((each) => each.core === kind);
    if (pipes.length === 0) continue;
    const shares = figure(`Busy pipes of the ${kind} cores`, "");
    for (const each of pipes) add(shares, "span", `${each.pipe}\u00a0${percent(each.share)} `, {style: `color: ${PIPE_COLOURS[each.pipe]}; margin-right: 8px`});
  }
  figure("Imbalance", percent(kernel.imbalance));
  if (kernel.pipes.every((each) => each.core === kernel.pipes[0].core)) {
    figure("Read and written", `${bytes(kernel.read_bytes)}, ${bytes(kernel.written_bytes)}`);
  }
}

function showAdvice(kernel) {
  const list = emptied("advice");
  for (const advice of kernel.advice) {
    const item = add(list, "li");
    add(item, "b", `Save up to ${percent(advice.gain_us / kernel.estimated_us)} `);
    item.append(`at ${placeOf(advice)}: ${advice.text}.`);
    item.onclick = () => markSource(advice);
  }
}

function showSource(kernel) {
  const panel = emptied("source"), costs = new Map();
  // A line is as slow as the busiest of its pipes.
  for (const line of kernel.lines) if (!costs.has(placeOf(line))) costs.set(placeOf(line), line);
  sourceRows.clear();
  for (const file of new Set([...kernel.lines, ...kernel.advice].map((line) => line.file).filter(Boolean))) {
    add(panel, "h3", sourceOf(file).length ? file : `${file} could not be read`);
    sourceOf(file).forEach((text, index) => {
      const place = placeOf({file, line: index + 1}), cost = costs.get(place), row = add(panel, "div");
      const bar = cost && `background: linear-gradient(to right, ${PIPE_COLOURS[cost.pipe]}66 ${percent(cost.busy_us / kernel.estimated_us)}, transparent 0)`;
      add(row, "span", cost ? `${cost.busy_us.toFixed(2)} µs` : "", {class: "cost", ...(cost && {style: bar, title: `${cost.instructions} instructions on ${cost.pipe}`})});
      add(row, "span", index + 1, {class: "number"});
      row.append(text);
      sourceRows.set(place, row);
    });
  }
  if (kernel.lines.length) markSource(kernel.lines[0]);
}

function showMemories(kernel) {
  const panel = emptied("memories");
  for (const {memory, peak_bytes: peak, capacity_bytes: capacity} of kernel.on_chip) {
    add(panel, "div", `${memory}: ${bytes(peak)} of ${bytes(capacity)}`);
    const bar = add(panel, "div", "", {class: "memory"});
    const ranges = kernel.writes.filter(([name]) => name === memory).sort((a, b) => b[2] - b[1] - (a[2] - a[1]));
    for (const [, begin, end, index] of ranges) {
      const line = kernel.lines[index];
      const style = `left: ${100 * begin / capacity}%; width: ${100 * (end - begin) / capacity}%; background: ${PIPE_COLOURS[line.pipe]}`;
      const title = `bytes ${begin} to ${end}, written by ${line.call} at ${placeOf(line)}`;
      add(bar, "span", (end - begin) / capacity > 0.05 ? line.line : "", {style, title}).onclick = () => markSource(line);
    }
  }
  add(panel, "div", "What the first block writes, by pipe and source line.", {class: "note"});
}

const timeline = new Timeline(showSelection);

function showKernel(kernel) {
  byId("selection").textContent = "Scroll to zoom, drag to pan, and click an instruction to see its source line.";
  for (const show of [showFigures, showAdvice, showSource, showRoofline, showMemories]) show(kernel);
  timeline.show(kernel);
}

for (const kernel of data.kernels) add(byId("kernels"), "option", `${kernel.name}: ${kernel.blocks} blocks on ${kernel.part}`);
byId("kernels").onchange = (event) => showKernel(data.kernels[event.target.selectedIndex]);
if (data.kernels.length) showKernel(data.kernels[0]);
else document.querySelector("main").textContent = "The program ran no kernel to its end.";
