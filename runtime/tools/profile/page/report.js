// Shows the launch that the address names, so that Back, a reload and a link all lead to it.
function showSelection(slice, track) {
  const panel = emptied("selection"), size = slice.size ? `, ${bytes(slice.size)}` : "";
  add(panel, "b", slice.call);
  panel.append(` on ${track.pipe} of ${track.core}: ${fineMicroseconds(slice.end - slice.start)} from ${fineMicroseconds(slice.start)}${size}, at ${placeOf(slice.line)}`);
  add(panel, "code", slice.line.text);
  markSource(slice.line);
}

const timeline = new Timeline(showSelection);
/** What a launch can be compared with: this page's launches, and then those of opened files. */
const others = [];
let shown = null;

function addOther(kernel, prefix) {
  return add(byId("others"), "option", `${prefix}${titleOf(kernel)}`, {value: others.push(kernel)});
}

function showAddress() {
  const choice = new URLSearchParams(location.hash.slice(1));
  const kernel = data.kernels[choice.get("launch") - 1] ?? data.kernels[0], other = others[choice.get("against") - 1];
  byId("kernels").selectedIndex = data.kernels.indexOf(kernel);
  byId("others").selectedIndex = others.indexOf(other) + 1;
  showComparison(other, kernel);
  if (kernel === shown) return;
  shown = kernel;
  byId("selection").textContent = "Click an instruction, or use the arrow keys, to see its line. Drag to pan; pinch, or scroll with Ctrl, to zoom.";
  for (const show of [showFigures, showAdvice, showSource, showCostliestLines, showRoofline, showMemories]) show(kernel);
  timeline.show(kernel);
}

function choose() {
  const against = byId("others").value && `&against=${byId("others").value}`;
  location.hash = `launch=${byId("kernels").selectedIndex + 1}${against}`;
  showAddress();
}

async function openSummary(file) {
  try {
    const kernels = parseSummary(await file.text()), options = kernels.map((kernel) => addOther(kernel, `${file.name}, `));
    options[Math.max(kernels.findIndex((kernel) => kernel.name === shown.name), 0)].selected = true;
    byId("problem").textContent = "";
    choose();
  } catch (error) {
    byId("problem").textContent = `${file.name} is no summary.json of belay profile: ${error.message}`;
  }
}

if (data.kernels.length === 0) {
  document.querySelector("main").textContent = "The program ran no kernel to its end.";
} else {
  data.kernels.forEach((kernel, index) => {
    add(byId("kernels"), "option", `${index + 1}. ${titleOf(kernel)}`);
    addOther(kernel, `${index + 1}. `);
  });
  byId("kernels").onchange = byId("others").onchange = choose;
  byId("summary").onchange = (event) => event.target.files.length && openSummary(event.target.files[0]);
  addEventListener("hashchange", showAddress);
  showAddress();
}
