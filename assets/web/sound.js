// Plays the console's samples. The game keeps its own time, so the queue makes up for two clocks that never agree.

const SAMPLE_RATE = 22050;

/** It runs on the sound's own thread, to which it goes as text, so it may use nothing from outside itself. */
export class SampleQueue {
  /** @param {number} step The console's samples for each of the device's. */
  constructor(step) {
    this.step = step;
    this.ring = new Float32Array(1 << 14);
    this.written = 0;
    this.read = 0;
    /** The samples to keep in hand: three frames' worth, and more after each gap, for a page that runs unevenly. */
    this.reserve = 1100;
    this.meanWaiting = this.reserve;
    this.isPlaying = false;
    this.level = 0;
  }

  /** @param {Float32Array} samples None means a pause, which is no gap. */
  add(samples) {
    if (samples.length === 0) {
      this.isPlaying = false;
      this.read = this.written;
    }
    for (const sample of samples) this.ring[this.written++ % this.ring.length] = sample;
    if (this.written - this.read > 3 * this.reserve) this.read = this.written - this.reserve;
  }

  /** @param {Float32Array} out */
  fill(out) {
    const waiting = this.written - this.read;
    if (waiting >= this.reserve) this.isPlaying = true;
    this.meanWaiting += ((waiting - this.meanWaiting) * out.length * this.step) / 22050;
    // Up to 1% faster or slower, which is too little and too gradual to hear.
    const step = this.step * (1 + Math.max(-0.01, Math.min(0.01, 0.03 * (this.meanWaiting / this.reserve - 1))));
    for (let index = 0; index < out.length; index++) {
      if (this.isPlaying && this.read + 2 > this.written) {
        this.isPlaying = false;
        this.reserve = Math.min(this.reserve + 368, 4000);
      }
      if (this.isPlaying) {
        const whole = Math.floor(this.read);
        const from = this.ring[whole % this.ring.length];
        this.level = from + (this.ring[(whole + 1) % this.ring.length] - from) * (this.read - whole);
        this.read += step;
      } else {
        // Dropping straight to silence would click.
        this.level *= 0.98;
      }
      out[index] = this.level;
    }
  }
}

const WORKLET = `registerProcessor("bonk8", class extends AudioWorkletProcessor {
  queue = new (${SampleQueue})(${SAMPLE_RATE} / sampleRate);
  constructor() { super(); this.port.onmessage = (message) => this.queue.add(message.data); }
  process(_, [[out]]) { this.queue.fill(out); return true; }
});`;

export class Speaker {
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {(samples: Float32Array) => void} */
  #send = () => {};
  #isPaused = true;

  /** @param {() => void} onSilent Called if there can be no sound. The game plays on. */
  constructor(onSilent) {
    this.onSilent = onSilent;
  }

  /** To be called from a click or a key, as browsers allow sound only then. */
  async wake() {
    if (this.#context) return this.#context.resume().catch(() => {});
    // An iPhone's silent switch would otherwise mute the game, as it does a ringtone.
    const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
    if (audioSession) audioSession.type = "playback";
    try {
      // At the console's own rate, it is the browser's good filter that resamples.
      const context = (this.#context = new AudioContext({ sampleRate: SAMPLE_RATE }));
      // A page without TLS gets no worklets, and a host's security policy may refuse this one.
      (await this.#workletIn(context).catch(() => this.#processorIn(context))).connect(context.destination);
    } catch {
      this.onSilent();
    }
  }

  /** @param {AudioContext} context */
  async #workletIn(context) {
    await context.audioWorklet.addModule("data:text/javascript," + encodeURIComponent(WORKLET));
    const node = new AudioWorkletNode(context, "bonk8", { numberOfInputs: 0, outputChannelCount: [1] });
    this.#send = (samples) => node.port.postMessage(samples, [samples.buffer]);
    return node;
  }

  /** @param {AudioContext} context */
  #processorIn(context) {
    const [queue, node] = [new SampleQueue(SAMPLE_RATE / context.sampleRate), context.createScriptProcessor(512, 0, 1)];
    node.onaudioprocess = (event) => queue.fill(event.outputBuffer.getChannelData(0));
    this.#send = (samples) => queue.add(samples);
    return node;
  }

  /** Tells the queue that the silence from now on is no gap. */
  pause() {
    if (!this.#isPaused) this.play(new Int16Array(), 0);
  }

  /**
   * @param {Int16Array} samples
   * @param {number} gain
   */
  play(samples, gain) {
    const scaled = new Float32Array(samples.length);
    for (let index = 0; index < samples.length; index++) scaled[index] = (samples[index] * gain) / 32768;
    this.#isPaused = samples.length === 0;
    this.#send(scaled);
  }
}
