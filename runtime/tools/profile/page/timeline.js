/** A track for each core and pipe, on which instructions can be selected with the pointer or the keyboard. */
class Timeline {
  static LABEL_WIDTH = 150;
  /** With more tracks than this, they start thin. */
  static MOST_TALL_TRACKS = 28;

  constructor(onSelect) {
    this.canvas = byId("timeline");
    this.onSelect = onSelect;
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.view(0, this.total);
    byId("tall").onchange = () => this.draw();
    this.canvas.addEventListener("wheel", (event) => this.onWheel(event), {passive: false});
    this.canvas.onpointerdown = (event) => { this.grip = {x: event.clientX, start: this.start, hasMoved: false}; };
    this.canvas.onpointermove = (event) => {
      if (!event.buttons || !this.grip || (!this.grip.hasMoved && Math.abs(event.clientX - this.grip.x) < 4)) return;
      this.grip.hasMoved = true;
      this.view(this.grip.start - (event.clientX - this.grip.x) / this.scale, this.span);
    };
    this.canvas.onclick = (event) => this.grip?.hasMoved || this.selectAt(event);
    this.canvas.onkeydown = (event) => this.onKey(event);
    addEventListener("resize", () => this.tracks && this.draw());
  }

  /** A browser reports a pinch as the wheel with Ctrl. The plain wheel is left to scroll the tracks. */
  onWheel(event) {
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    if (event.ctrlKey || event.metaKey) {
      this.zoom(Math.exp(Math.max(-50, Math.min(event.deltaY * pixels, 50)) / 200), this.timeAt(this.xOf(event)));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.view(this.start + event.deltaX * pixels / this.scale, this.span);
    } else {
      return;
    }
    event.preventDefault();
  }

  onKey(event) {
    const along = {ArrowLeft: -1, ArrowRight: 1}[event.key], across = {ArrowUp: -1, ArrowDown: 1}[event.key];
    const factor = {"+": 0.5, "=": 0.5, "-": 2}[event.key], {track, slice} = this.selected ?? {};
    if (event.altKey || event.ctrlKey || event.metaKey || !(along || across || factor) || this.tracks.length === 0) return;
    event.preventDefault();
    if (factor) return this.zoom(factor);
    if (!slice) return this.reveal(this.tracks[0], Timeline.nearest(this.tracks[0], this.start));
    if (along) return this.reveal(track, track.slices[track.slices.indexOf(slice) + along] ?? slice);
    const next = this.tracks[this.tracks.indexOf(track) + across] ?? track;
    this.reveal(next, Timeline.nearest(next, slice.start));
  }

  show(kernel) {
    const tracks = new Map();
    let last = 0;
    for (const [core, pipe, start, length, site, size] of kernel.slices) {
      const {call, line} = kernel.sites[site], order = core * PIPES.length + PIPES.indexOf(pipe);
      if (!tracks.has(order)) tracks.set(order, {order, core: kernel.cores[core], pipe, slices: []});
      const slice = {start: start / kernel.cycles_per_us, end: (start + length) / kernel.cycles_per_us, call, line: kernel.lines[line], size};
      tracks.get(order).slices.push(slice);
      last = Math.max(last, slice.end);
    }
    this.tracks = [...tracks.values()].sort((a, b) => a.order - b.order);
    this.total = kernel.estimated_us;
    this.selected = null;
    byId("tall").checked = this.tracks.length <= Timeline.MOST_TALL_TRACKS;
    const legend = emptied("legend");
    for (const pipe of PIPES.filter((each) => this.tracks.some((track) => track.pipe === each))) {
      add(legend, "span", `■\u00a0${pipe} `, {style: `color: ${PIPE_COLOURS[pipe]}`});
    }
    byId("cut").textContent = kernel.trace_is_cut ? "The trace is cut: it holds each core's first instructions. Totals are exact." : "";
    this.view(0, kernel.trace_is_cut && last > 0 ? last : this.total);
  }

  get rowHeight() { return byId("tall").checked ? 18 : 5; }
  get scale() { return (byId("tracks").clientWidth - Timeline.LABEL_WIDTH) / this.span; }
  xOf(event) { return event.clientX - this.canvas.getBoundingClientRect().left; }
  timeAt(x) { return this.start + (x - Timeline.LABEL_WIDTH) / this.scale; }
  xAt(time) { return Timeline.LABEL_WIDTH + (time - this.start) * this.scale; }

  zoom(factor, about = this.selected?.slice.start ?? this.start + this.span / 2) {
    this.view(about - (about - this.start) * factor, this.span * factor);
  }

  view(start, span) {
    this.span = Math.min(Math.max(span, 0.01), this.total);
    this.start = Math.min(Math.max(start, 0), this.total - this.span);
    byId("range").textContent = `${fineMicroseconds(this.span)} from ${fineMicroseconds(this.start)}`;
    this.draw();
  }

  static distance(slice, time) { return Math.max(slice.start - time, time - slice.end); }

  static nearest(track, time) {
    return track.slices.reduce((best, slice) => (Timeline.distance(slice, time) < Timeline.distance(best, time) ? slice : best));
  }

  select(track, slice) {
    this.selected = {track, slice};
    this.onSelect(slice, track);
    this.draw();
  }

  selectAt(event) {
    const track = this.tracks[Math.floor((event.clientY - this.canvas.getBoundingClientRect().top) / this.rowHeight)];
    const time = this.timeAt(this.xOf(event)), slice = track && Timeline.nearest(track, time);
    if (slice && Timeline.distance(slice, time) * this.scale <= 4) this.select(track, slice);
  }

  /** Selects an instruction, and pans and scrolls to it. */
  reveal(track, slice) {
    const panel = byId("tracks"), top = this.tracks.indexOf(track) * this.rowHeight;
    panel.scrollTop = Math.max(Math.min(panel.scrollTop, top), top + this.rowHeight - panel.clientHeight);
    if (slice.end < this.start || slice.start > this.start + this.span) this.view(slice.start - this.span / 2, this.span);
    this.select(track, slice);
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
    const styles = getComputedStyle(document.body), colour = (name) => styles.getPropertyValue(name);
    const height = this.tracks.length * this.rowHeight;
    const axis = Timeline.penOf(byId("axis"), 22), pen = Timeline.penOf(this.canvas, height);
    const decade = 10 ** Math.floor(Math.log10(this.span / 4)), step = decade * (this.span / decade > 20 ? 5 : this.span / decade > 10 ? 2 : 1);
    axis.fillStyle = colour("--faint");
    pen.fillStyle = colour("--rule");
    for (let tick = Math.ceil(this.start / step); tick * step <= this.start + this.span; ++tick) {
      axis.fillText(`${Number((tick * step).toPrecision(12))} µs`, this.xAt(tick * step) + 2, 13);
      pen.fillRect(this.xAt(tick * step), 0, 1, height);
    }
    this.drawLabels(pen, colour);
    this.tracks.forEach((track, row) => this.drawTrack(pen, track, row * this.rowHeight, colour("--ink")));
  }

  drawLabels(pen, colour) {
    const TEXT_HEIGHT = 10;
    let free = 0;
    this.tracks.forEach((track, row) => {
      const top = row * this.rowHeight, middle = top + Math.max(this.rowHeight, TEXT_HEIGHT) / 2 + 1;
      pen.fillStyle = colour("--ink");
      if (this.rowHeight > TEXT_HEIGHT) pen.fillText(track.pipe, Timeline.LABEL_WIDTH - 42, middle);
      if (track.core === this.tracks[row - 1]?.core || top < free) return;
      pen.fillText(track.core, 0, middle);
      pen.fillStyle = colour("--rule");
      pen.fillRect(0, top, byId("tracks").clientWidth, 1);
      free = top + TEXT_HEIGHT;
    });
  }

  drawTrack(pen, track, top, ink) {
    const {LABEL_WIDTH} = Timeline, {rowHeight, scale, start} = this, width = LABEL_WIDTH + this.span * scale, isTall = byId("tall").checked;
    const edges = (slice) => [Math.max(slice.start - start, 0) * scale + LABEL_WIDTH, Math.min((slice.end - start) * scale + LABEL_WIDTH, width)];
    for (const slice of track.slices) {
      const [left, right] = edges(slice);
      if (right < left) continue;
      pen.fillStyle = PIPE_COLOURS[track.pipe];
      pen.fillRect(left, top + 1, Math.max(right - left - (right - left > 4 ? 1 : 0), 0.5), rowHeight - (isTall ? 2 : 1));
      if (!isTall || right - left < 8 + 6.5 * slice.call.length) continue;
      pen.fillStyle = "#fff";
      pen.fillText(slice.call, left + 4, top + rowHeight / 2 + 1);
    }
    if (track !== this.selected?.track) return;
    const [left, right] = edges(this.selected.slice);
    Object.assign(pen, {strokeStyle: ink, lineWidth: 2});
    if (right >= left) pen.strokeRect(left - 1, top, right - left + 2, rowHeight);
  }
}
