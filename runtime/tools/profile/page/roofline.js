/** Arithmetic against traffic, on logarithmic axes. The model gives rates per microsecond. */
function showRoofline(kernel) {
  const svg = emptied("roofline"), {memory, l2, units} = kernel.roofline;
  const traffic = kernel.read_bytes + kernel.written_bytes;
  if (units.length === 0 || traffic === 0) {
    add(svg, "text", "The kernel does no arithmetic, or copies nothing to or from global memory.", {x: 0, y: 20});
    return;
  }
  const points = units.map((unit) => ({...unit, x: unit.operations / traffic, y: unit.operations / kernel.estimated_us}));
  const decades = (values) => [Math.floor(Math.log10(Math.min(...values) / 1.5)), Math.ceil(Math.log10(Math.max(...values) * 1.5))];
  const [left, right] = decades(points.flatMap((point) => [point.x, point.peak / memory, point.peak / l2]));
  const [bottom, top] = decades(points.flatMap((point) => [point.y, point.peak]));
  const toX = (x) => 56 + 410 * (Math.log10(x) - left) / (right - left);
  const toY = (y) => 176 - 168 * (Math.log10(y) - bottom) / (top - bottom);
  const line = (x1, y1, x2, y2, style) => add(svg, "line", "", {x1: toX(x1), y1: toY(y1), x2: toX(x2), y2: toY(y2), style});
  for (let power = left; power <= right; ++power) {
    line(10 ** power, 10 ** bottom, 10 ** power, 10 ** top, "stroke: var(--rule)");
    add(svg, "text", Number(`1e${power}`), {x: toX(10 ** power), y: 189, "text-anchor": "middle"});
  }
  for (let power = bottom; power <= top; ++power) {
    line(10 ** left, 10 ** power, 10 ** right, 10 ** power, "stroke: var(--rule)");
    add(svg, "text", Number(`1e${power - 6}`), {x: 51, y: toY(10 ** power) + 3, "text-anchor": "end"});
  }
  add(svg, "text", "operations for each byte copied", {x: 260, y: 204, "text-anchor": "middle"});
  add(svg, "text", "10¹² operations a second", {transform: "translate(9 92) rotate(-90)", "text-anchor": "middle"});
  const highest = Math.max(...points.map((point) => point.peak));
  for (const [name, rate] of [["memory", memory], ["L2", l2]]) {
    const from = Math.max(10 ** left, 10 ** bottom / rate), middle = Math.sqrt(from * highest / rate);
    line(from, from * rate, highest / rate, highest, "stroke: var(--faint); stroke-width: 1.5");
    add(svg, "text", name, name === "L2" ? {x: toX(middle) - 20, y: toY(middle * rate)} : {x: toX(middle) + 10, y: toY(middle * rate) + 8});
  }
  for (const point of points) {
    const colour = PIPE_COLOURS[point.name === "cube" ? "M" : "V"];
    line(point.peak / l2, point.peak, 10 ** right, point.peak, `stroke: ${colour}; stroke-width: 2`);
    add(svg, "circle", "", {cx: toX(point.x), cy: toY(point.y), r: 4.5, fill: colour});
    add(svg, "text", `${point.name}: ${percent(point.y / point.peak)} of peak`, {x: Math.min(toX(point.x) + 8, 370), y: toY(point.y) + 14, style: `fill: ${colour}`});
  }
}
