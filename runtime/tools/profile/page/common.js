// Names and source text come from the user's files, so they enter the page only through textContent.
const data = JSON.parse(document.getElementById("data").textContent);
const PIPE_COLOURS = {S: "#7b8594", MTE2: "#2f7ed8", MTE1: "#1aa3a3", V: "#2e9e5b", M: "#8a5cd6", FIX: "#cf4f8b", MTE3: "#d9822b"};
const PIPES = Object.keys(PIPE_COLOURS);

const byId = (id) => document.getElementById(id);
const microseconds = (us) => `${us.toFixed(2)} µs`;
const fineMicroseconds = (us) => `${us >= 1000 ? us.toFixed(0) : Number(us.toPrecision(4))} µs`;
const percent = (share) => `${Math.round(100 * share)}%`;
const placeOf = (line) => (line.file ? `${line.file}:${line.line}` : "no line information");
const sourceOf = (file) => (Object.hasOwn(data.sources, file) ? data.sources[file] : []);

function titleOf(kernel) {
  const name = kernel.template_arguments ? `${kernel.name}<${kernel.template_arguments}>` : kernel.name;
  const rank = kernel.rank === undefined ? "" : `, rank ${kernel.rank}`;
  return `${name}: ${microseconds(kernel.estimated_us)}, ${kernel.blocks} blocks on ${kernel.part}${rank}`;
}

function bytes(count) {
  const [size, unit] = [[2 ** 20, "MiB"], [2 ** 10, "KiB"]].find(([each]) => count >= each) ?? [1, "B"];
  return `${Number((count / size).toPrecision(4))} ${unit}`;
}

/** Appends an element, in the namespace of its parent. */
function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function addRow(table, cells, tag = "td") {
  const row = add(table, "tr");
  for (const cell of cells) add(row, tag, cell);
  return row;
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}
