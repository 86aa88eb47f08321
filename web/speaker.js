// Plays the viewer's blocks of samples, one after another. src/viewer/platform/speaker/web_audio.rs is the other side.

/** How long the viewer rests between two looks at the queue. */
const REST_MS = 20;
/** A context that has not started by then is waiting for the user. */
const START_MS = 1000;
/** How many seconds are queued. A long queue outlasts slow frames, and a short one follows the camera sooner. */
const SHORTEST_QUEUE = 0.2;
const LONGEST_QUEUE = 1.2;
/** A block cannot start sooner than this many seconds from now. */
const MARGIN = 0.03;
/** What is dropped fades over about this many seconds, since a sudden end would click. */
const FADE = 0.002;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Speaker {
  #context;
  /** The queued blocks play through this node, so that all can be silenced at once. */
  #gain;
  /** Where the queue ends, in frames of the context's time. */
  #end = 0;
  /** The longest that the page has lately been busy, in seconds. */
  #stall = 0;
  #isOpen = false;

  /** Some browsers let sound start only from inside the handler of a click or a key. */
  listen() {
    for (const type of ["pointerup", "touchend", "keydown"]) {
      addEventListener(type, () => this.#isOpen && this.#context.resume(), { capture: true });
    }
  }

  /** Returns whether the browser allows sound yet. */
  async open() {
    this.#context ??= new AudioContext();
    this.#isOpen = true;
    this.flush();
    await Promise.race([this.#context.resume(), sleep(START_MS)]);
    // A busy page may learn of the timer before it learns that the context has started.
    if (this.#context.state !== "running") await sleep(REST_MS);
    return this.#context.state === "running";
  }

  async untilAllowed() {
    while (this.#context.state !== "running") {
      await new Promise((resolve) => this.#context.addEventListener("statechange", resolve, { once: true }));
    }
  }

  rate() {
    return this.#context.sampleRate;
  }

  /** In how many seconds the next block would be heard, or undefined if the queue is long enough. */
  nextDelay() {
    const { currentTime, sampleRate, outputLatency } = this.#context;
    if (this.#end <= currentTime * sampleRate) this.#end = Math.ceil((currentTime + MARGIN) * sampleRate);
    const queued = this.#end / sampleRate - currentTime;
    const wanted = Math.min(SHORTEST_QUEUE + 2 * this.#stall, LONGEST_QUEUE);
    return queued < wanted ? queued + (outputLatency ?? 0) : undefined;
  }

  /** The samples are for the left and the right in turn. */
  queue(samples) {
    const { sampleRate } = this.#context;
    const buffer = this.#context.createBuffer(2, samples.length / 2, sampleRate);
    for (const ear of [0, 1]) {
      const channel = buffer.getChannelData(ear);
      for (let frame = 0; frame < channel.length; frame++) channel[frame] = samples[2 * frame + ear];
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#gain);
    source.start(this.#end / sampleRate);
    this.#end += buffer.length;
  }

  /** Drops all that is queued. */
  flush() {
    const old = this.#gain;
    old?.gain.setTargetAtTime(0, this.#context.currentTime + MARGIN, FADE);
    setTimeout(() => old?.disconnect(), 2000 * LONGEST_QUEUE);
    this.#gain = new GainNode(this.#context);
    this.#gain.connect(this.#context.destination);
    this.#end = 0;
  }

  async rest() {
    const before = performance.now();
    await sleep(REST_MS);
    this.#stall = Math.max(0.98 * this.#stall, (performance.now() - before - REST_MS) / 1000);
  }

  close() {
    this.#isOpen = false;
    this.#context.suspend();
  }
}
