// The game beside the code: playing it, stopping it, and moving in its timeline.

import { element, part } from "../../../assets/web/elements.js";
import { Gamepads } from "../../../assets/web/gamepads.js";
import { TouchPad } from "../../../assets/web/touch.js";
import type { CodeArea } from "./code/area.ts";
import { isTest } from "./files.ts";
import { listenTo, paint, pixelAt } from "./input.ts";
import { inProject, Inspector, showPanel } from "./inspector.ts";
import { Refusal, type DebugMessage, type GameStatus, type Machine, type Placement } from "./machine.ts";
import { attempt, notify } from "./notices.ts";
import type { Project } from "./project.ts";

const SIDE = 128;
/** The game follows the code once the typing has rested for this long. */
const FOLLOWING_DELAY_MS = 400;
/** Each is a button's id, and a request of the Debug Adapter Protocol. */
const MOTIONS = ["reverseContinue", "stepBack", "next", "stepIn", "stepOut"];

const touchPad = new TouchPad(part("pad-left"), part("pad-right"));

function setText(id: string, text: string): void {
  if (part(id).textContent !== text) part(id).textContent = text;
}

export class Game {
  readonly #canvas = part("screen") as HTMLCanvasElement;
  readonly #slider = part("timeline") as HTMLInputElement;
  readonly #gamepads = new Gamepads();
  readonly #machine: Machine;
  readonly #project: Project;
  readonly #code: CodeArea;
  readonly #inspector: Inspector;
  #status: GameStatus = { messages: [], isTest: false };
  #following: number | undefined;
  /** Why the latest code is not what is running. */
  #refusal: string | null = null;
  /** Why the run has stopped or ended, if that was not the person's doing. */
  #ending: string | null = null;
  /** Whether the next stop is of the person's asking, and not one whose line they want to be shown. */
  #staysPut = false;
  #touched = 0;

  constructor(machine: Machine, project: Project, code: CodeArea, signal: AbortSignal) {
    [this.#machine, this.#project, this.#code] = [machine, project, code];
    this.#inspector = new Inspector(this.#ask.bind(this), (place) => code.reveal(place), () => this.#pauseNow(), signal);
    listenTo(this.#canvas, () => SIDE, () => machine.signals("game"), signal);
    const on = (id: string, type: string, what: string, action: (event: Event) => void) =>
      part(id).addEventListener(type, (event) => void attempt(what, () => action(event)), { signal });
    on("restart", "click", "start the game", () => this.start(null, true));
    on("play", "click", "do that", () => this.#togglePause());
    on("boxes", "click", "show the hitboxes", () => this.#showHitboxes(part("boxes").ariaPressed !== "true"));
    on("label", "click", "take a label", () => this.#takeLabel());
    on("timeline", "input", "go there", () => this.#goTo(Number(this.#slider.value)));
    on("screen", "click", "tell what drew that", (event) => this.#askAboutPixel(event as MouseEvent));
    on("screen", "keydown", "do that", (event) => {
      const { key, ctrlKey, metaKey } = event as KeyboardEvent;
      if (key === "F2") part("boxes").click();
      if (key === "r" && (ctrlKey || metaKey)) part("restart").click();
    });
    for (const motion of MOTIONS) on(motion, "click", "step", () => this.#move(motion));
    project.listen((changes, author) => {
      if ([...changes.keys()].every((path) => isTest(path) && path !== project.cart)) return;
      if (author === "art" && this.#following === undefined) return this.#follow(true);
      clearTimeout(this.#following);
      this.#following = setTimeout(() => this.#follow(false), FOLLOWING_DELAY_MS);
    });
    signal.addEventListener("abort", () => clearTimeout(this.#following));
    this.#showHitboxes(false);
    this.start(null, false);
  }

  get hasFocus(): boolean {
    return document.activeElement === this.#canvas || this.#touched !== 0;
  }

  start(placement: Placement | null, takesFocus: boolean): void {
    const utcOffset = -60 * new Date().getTimezoneOffset();
    this.#goOn();
    this.#loading(() => this.#machine.call("game.start", { cart: this.#project.cart, utcOffset, placement }));
    this.sendBreakpoints();
    if (takesFocus) this.#canvas.focus();
  }

  /** Plays one of the game's tests in its place, up to a frame if one is given. */
  debugTest(test: string, stopAtFrame: number | null): void {
    this.#goOn();
    this.#ask("launch", { program: this.#project.cart, test, stopAtFrame });
    this.sendBreakpoints();
  }

  sendBreakpoints(): void {
    for (const [path, lines] of this.#code.breakpoints()) {
      this.#ask("setBreakpoints", { source: { path }, breakpoints: lines.map((line) => ({ line })) });
    }
  }

  /** Runs a sixtieth of a second, and gives its sound. Only one that is shown may spend time on catching up. */
  tick(isShown: boolean): Int16Array {
    const touched = touchPad.take();
    if (touched !== this.#touched) this.#machine.holdButtons((this.#touched = touched));
    this.#gamepads.poll(this.#machine.signals("game"));
    this.#status = this.#machine.call("game.tick", isShown);
    const { pixels, samples } = this.#machine;
    if (isShown) paint(this.#canvas, pixels, Math.sqrt(pixels.length / 4));
    this.#hear(this.#status.messages);
    if (isShown) this.#showStatus();
    return samples;
  }

  #ask<Body>(command: string, parameters: object = {}): Body {
    const messages = this.#machine.call("game.debug", { command, arguments: parameters });
    const response = messages.find(({ type }) => type === "response");
    if (!response?.success) throw new Refusal(response?.message ?? "the debugger did not answer");
    this.#hear(messages);
    return response.body as Body;
  }

  #hear(messages: DebugMessage[]): void {
    for (const { event, body } of messages) {
      if (event === "stopped") {
        this.#stopped(body as { reason: string; threadId: number; text?: string });
      } else if (event === "continued") {
        // A new version has taken over, in which the lines may have moved.
        this.#goOn();
        this.#staysPut = true;
        this.sendBreakpoints();
      } else if (event === "output") {
        this.#inspector.log((body as { output: string }).output);
      } else if (event === "exited") {
        this.#ending = (body as { exitCode: number }).exitCode === 0 ? "The test has ended" : "It ended on an error: see Output";
      }
    }
  }

  #stopped({ reason, threadId, text }: { reason: string; threadId: number; text?: string }): void {
    const frame = this.#inspector.showStop(threadId, (file) => this.#project.files.has(file));
    this.#ending = reason === "exception" ? (text ?? "error") : null;
    this.#code.markStop(frame, this.#ending);
    // Whoever is typing keeps their place: half a line is often an error.
    const staysPut = this.#code.hasFocus ? this.#staysPut || reason === "exception" : this.#staysPut && reason === "pause";
    if (frame && !staysPut) this.#code.reveal(frame, false);
    if (!this.#code.hasFocus || reason !== "exception") showPanel("values");
    this.#staysPut = false;
    this.#showMarks();
  }

  /** Takes away all that was shown of a stop. */
  #goOn(): void {
    [this.#ending, this.#staysPut] = [null, false];
    this.#inspector.clear();
    this.#code.markStop(null);
    part("marks").replaceChildren();
  }

  #loading(load: () => void): void {
    clearTimeout(this.#following);
    [this.#following, this.#refusal] = [undefined, null];
    try {
      load();
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw cause;
      this.#refusal = inProject(cause.message);
    }
  }

  #follow(isOnlyArt: boolean): void {
    this.#loading(() => this.#machine.call("game.follow", isOnlyArt));
  }

  #move(motion: string): void {
    this.#pauseNow();
    this.#goOn();
    this.#ask(motion);
  }

  #togglePause(): void {
    if (!this.#status.run) return this.start(null, true);
    if (!this.#status.run.isStopped) return this.#pauseNow();
    this.#move("continue");
    this.#canvas.focus();
  }

  /** A game reaches its next statement within a frame or two, unless it has none left to run. */
  #pauseNow(): void {
    const MOST_TICKS = 60;
    if (!this.#status.run || this.#status.run.isStopped) return;
    this.#staysPut = true;
    this.#ask("pause");
    for (let ticks = 0; ticks < MOST_TICKS && this.#status.run?.isStopped === false; ticks++) this.tick(true);
  }

  #goTo(step: number): void {
    this.#goOn();
    this.#staysPut = true;
    this.#machine.call("game.goTo", step);
  }

  #askAboutPixel(event: MouseEvent): void {
    if (this.#status.run?.isStopped) this.#inspector.showClues(this.#machine.call("game.drew", pixelAt(this.#canvas, SIDE, event)));
  }

  #showHitboxes(isOn: boolean): void {
    this.#machine.call("game.showHitboxes", isOn);
    part("boxes").ariaPressed = String(isOn);
  }

  #takeLabel(): void {
    this.#machine.call("game.takeLabel", null);
    this.#project.setFiles(this.#machine.read(), "tool");
    notify("This picture is now the cart's label.");
  }

  #showMarks(): void {
    const COLUMNS = 200;
    const { first, last } = this.#status.run ?? { first: 0, last: 0 };
    const column = (step: number) => Math.round((COLUMNS * (step - first)) / Math.max(1, last - first));
    const marks = new Set(this.#machine.call("game.marks", null).map(({ step, kind }) => `${kind} ${column(step)}`));
    const made = [...marks].map((mark) => mark.split(" ")).map(([kind, at]) => element("i", { class: kind, style: `left:${(100 * Number(at)) / COLUMNS}%` }));
    part("marks").replaceChildren(...made);
  }

  #showStatus(): void {
    const { run, caughtUp, isTest } = this.#status;
    const isStopped = run?.isStopped ?? false;
    const trouble = this.#refusal ?? this.#ending;
    let words = this.hasFocus ? "Arrows, Z and X play it" : "Click the game to play it";
    if (isStopped) words = "Click a pixel to see what drew it";
    else if (isTest) words = "Playing a test";
    if (caughtUp !== undefined) words = `Bringing your change to this moment: ${Math.round(100 * caughtUp)}%`;
    setText("game-status", trouble === null || (caughtUp !== undefined && !this.#refusal) ? words : trouble);
    part("game-status").classList.toggle("error", part("game-status").textContent === trouble);
    part("game").classList.toggle("stopped", isStopped);
    setText("play-label", run && !isStopped ? "Pause" : "Play");
    setText("frame", run ? `Frame ${run.frame}` : "");
    this.#slider.disabled = !run;
    // While the person drags it, it is theirs.
    if (run && !this.#slider.matches(":active")) Object.assign(this.#slider, { min: run.first, max: run.last, value: run.step });
    this.#inspector.flushLog();
  }
}
