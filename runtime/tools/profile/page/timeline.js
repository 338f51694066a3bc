/** A track for each core and pipe. The wheel zooms, dragging pans, and a click selects an instruction. */
class Timeline {
  static LABEL_WIDTH = 150;
  static ROW = 18;

  constructor(onSelect) {
    this.canvas = byId("timeline");
    this.onSelect = onSelect;
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.view(0, this.total);
    this.canvas.addEventListener("wheel", (event) => {
      if (this.xOf(event) < Timeline.LABEL_WIDTH) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 0.8 : 1.25, this.timeAt(this.xOf(event)));
    }, {passive: false});
    this.canvas.onpointerdown = (event) => { this.grip = {x: event.clientX, start: this.start, hasMoved: false}; };
    this.canvas.onpointermove = (event) => {
      if (!event.buttons || !this.grip || (!this.grip.hasMoved && Math.abs(event.clientX - this.grip.x) < 4)) return;
      this.grip.hasMoved = true;
      this.view(this.grip.start - (event.clientX - this.grip.x) / this.scale, this.span);
    };
    this.canvas.onclick = (event) => this.grip?.hasMoved || this.selectAt(event);
    this.canvas.onkeydown = (event) => {
      const pan = {ArrowLeft: -0.1, ArrowRight: 0.1}[event.key], factor = {"+": 0.5, "-": 2}[event.key];
      if (pan) this.view(this.start + pan * this.span, this.span);
      if (factor) this.zoom(factor);
    };
    addEventListener("resize", () => this.draw());
  }

  show(kernel) {
    const tracks = new Map();
    let last = 0;
    for (const [core, start, length, line, size] of kernel.slices) {
      const {pipe} = kernel.lines[line], order = core * PIPES.length + PIPES.indexOf(pipe);
      if (!tracks.has(order)) tracks.set(order, {order, core: kernel.cores[core], pipe, slices: []});
      const slice = {start: start / kernel.cycles_per_us, end: (start + length) / kernel.cycles_per_us, line: kernel.lines[line], size};
      tracks.get(order).slices.push(slice);
      last = Math.max(last, slice.end);
    }
    this.tracks = [...tracks.values()].sort((a, b) => a.order - b.order);
    this.total = kernel.estimated_us;
    this.selected = null;
    byId("cut").textContent = kernel.trace_is_cut ? "The trace is cut: it holds each core's first instructions. Totals are exact." : "";
    this.view(0, kernel.trace_is_cut && last > 0 ? last : this.total);
  }

  get scale() { return (byId("tracks").clientWidth - Timeline.LABEL_WIDTH) / this.span; }
  xOf(event) { return event.clientX - this.canvas.getBoundingClientRect().left; }
  timeAt(x) { return this.start + (x - Timeline.LABEL_WIDTH) / this.scale; }
  xAt(time) { return Timeline.LABEL_WIDTH + (time - this.start) * this.scale; }

  zoom(factor, about = this.selected?.start ?? this.start + this.span / 2) {
    this.view(about - (about - this.start) * factor, this.span * factor);
  }

  view(start, span) {
    this.span = Math.min(Math.max(span, 0.01), this.total);
    this.start = Math.min(Math.max(start, 0), this.total - this.span);
    byId("range").textContent = `${microseconds(this.span)} from ${microseconds(this.start)}`;
    this.draw();
  }

  selectAt(event) {
    const track = this.tracks[Math.floor((event.clientY - this.canvas.getBoundingClientRect().top) / Timeline.ROW)];
    const time = this.timeAt(this.xOf(event));
    const distance = (slice) => Math.max(slice.start - time, time - slice.end);
    const nearest = track?.slices.reduce((best, slice) => (distance(slice) < distance(best) ? slice : best));
    if (!nearest || distance(nearest) * this.scale > 4) return;
    this.selected = nearest;
    this.onSelect(nearest, track);
    this.draw();
  }

  static penOf(canvas, height) {
    const width = byId("tracks").clientWidth;
    // Browsers refuse a canvas beyond some 16,000 pixels.
    const ratio = Math.min(devicePixelRatio, 16000 / Math.max(height, 1));
    Object.assign(canvas, {width: width * ratio, height: height * ratio});
    Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
    const pen = canvas.getContext("2d");
    pen.scale(ratio, ratio);
    return Object.assign(pen, {font: "11px system-ui, sans-serif", textBaseline: "middle"});
  }

  draw() {
    const {LABEL_WIDTH, ROW} = Timeline, width = byId("tracks").clientWidth;
    const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);
    const axis = Timeline.penOf(byId("axis"), 22), pen = Timeline.penOf(this.canvas, this.tracks.length * ROW);
    const decade = 10 ** Math.floor(Math.log10(this.span / 4)), step = decade * (this.span / decade > 20 ? 5 : this.span / decade > 10 ? 2 : 1);
    axis.fillStyle = colour("--faint");
    pen.fillStyle = colour("--rule");
    for (let tick = Math.ceil(this.start / step); tick * step <= this.start + this.span; ++tick) {
      axis.fillText(`${Number((tick * step).toPrecision(12))} µs`, this.xAt(tick * step) + 2, 13);
      pen.fillRect(this.xAt(tick * step), 0, 1, this.tracks.length * ROW);
    }
    const [ink, rule] = [colour("--ink"), colour("--rule")];
    this.tracks.forEach((track, row) => {
      const top = row * ROW, isFirst = track.core !== this.tracks[row - 1]?.core;
      pen.fillStyle = rule;
      if (isFirst) pen.fillRect(0, top, width, 1);
      pen.fillStyle = ink;
      if (isFirst) pen.fillText(track.core, 0, top + ROW / 2 + 1);
      pen.fillText(track.pipe, LABEL_WIDTH - 42, top + ROW / 2 + 1);
      for (const slice of track.slices) {
        const left = Math.max(this.xAt(slice.start), LABEL_WIDTH), right = Math.min(this.xAt(slice.end), width);
        if (right < left) continue;
        pen.fillStyle = slice === this.selected ? ink : PIPE_COLOURS[track.pipe];
        pen.fillRect(left, top + 2, Math.max(right - left - (right - left > 4 ? 1 : 0), 0.5), ROW - 3);
        if (right - left < 8 + 6.5 * slice.line.call.length) continue;
        pen.fillStyle = slice === this.selected ? colour("--paper") : "#fff";
        pen.fillText(slice.line.call, left + 4, top + ROW / 2 + 1);
      }
    });
  }
}
