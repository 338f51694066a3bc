// The headline figures and the advice.
function showFigures(kernel) {
  const panel = emptied("figures");
  const figure = (label, value) => add(add(panel, "div", label), "b", value);
  figure(kernel.rough ? "Estimated time (rough: build with --profile)" : "Estimated time", microseconds(kernel.estimated_us));
  figure("Likely range", kernel.range_us.map(microseconds).join(" to "));
  if (kernel.rank !== undefined) figure("Rank (link times are uncalibrated)", `${kernel.rank}`);
  figure("Bound by", kernel.bound_by);
  for (const kind of ["cube", "vector"]) {
    const pipes = kernel.pipes.filter((each) => each.core === kind);
    if (pipes.length === 0) continue;
    const shares = figure(`Busy pipes of the ${kind} cores`, "");
    for (const each of pipes) add(shares, "span", `${each.pipe}\u00a0${percent(each.share)} `, {style: `color: ${PIPE_COLOURS[each.pipe]}`});
  }
  figure("Imbalance", percent(kernel.imbalance));
  figure("Read and written", `${bytes(kernel.read_bytes)}, ${bytes(kernel.written_bytes)}`);
}

function showAdvice(kernel) {
  const list = emptied("advice");
  for (const advice of kernel.advice) {
    const link = addLink(add(list, "li"), "", advice);
    add(link, "b", `Save up to ${percent(advice.gain_us / kernel.estimated_us)} `);
    link.append(`at ${placeOf(advice)}: ${advice.text}.`);
  }
}
