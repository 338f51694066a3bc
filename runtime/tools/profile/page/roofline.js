/** Arithmetic against traffic, on logarithmic axes. The model gives rates per microsecond. */
function showRoofline(kernel) {
  const svg = emptied("roofline"), {level, bandwidth, bytes: traffic, units} = kernel.roofline;
  if (units.length === 0 || traffic === 0) {
    add(svg, "text", "The kernel does no arithmetic, or copies nothing to or from global memory.", {x: 0, y: 20});
    return;
  }
  const points = units.map((unit) => ({...unit, x: unit.operations / traffic, y: unit.operations / kernel.estimated_us}));
  const decades = (values) => [Math.floor(Math.log10(Math.min(...values) / 1.5)), Math.ceil(Math.log10(Math.max(...values) * 1.5))];
  const [left, right] = decades(points.flatMap((point) => [point.x, point.peak / bandwidth]));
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
  add(svg, "text", `operations for each byte that ${level} moves`, {x: 260, y: 204, "text-anchor": "middle"});
  add(svg, "text", "10¹² operations a second", {transform: "translate(9 92) rotate(-90)", "text-anchor": "middle"});
  const highest = Math.max(...points.map((point) => point.peak)), from = Math.max(10 ** left, 10 ** bottom / bandwidth);
  const tera = (perMicrosecond) => Number((perMicrosecond / 1e6).toPrecision(3));
  line(from, from * bandwidth, highest / bandwidth, highest, "stroke: var(--faint); stroke-width: 2").id = "bandwidth-roof";
  add(svg, "text", `${level}: ${tera(bandwidth)} TB/s`, {x: toX(from) + 14, y: toY(from * bandwidth) + 10});
  for (const point of points) {
    const colour = PIPE_COLOURS[point.name === "cube" ? "M" : "V"], style = `fill: ${colour}`;
    const share = point.y / Math.min(point.peak, point.x * bandwidth);
    line(point.peak / bandwidth, point.peak, 10 ** right, point.peak, `stroke: ${colour}; stroke-width: 2`);
    add(svg, "text", `${point.name} peak: ${tera(point.peak)}`, {x: 464, y: toY(point.peak) + 11, "text-anchor": "end", style});
    add(svg, "circle", "", {cx: toX(point.x), cy: toY(point.y), r: 4.5, fill: colour});
    add(svg, "text", `${point.name}: ${percent(share)} of its roof`, {x: Math.min(toX(point.x) + 8, 360), y: toY(point.y) - 7, style});
  }
}
