// A hand's clock. It starts with a move, and stops while the player is away.

/** @import { BoardScene } from "./types.js" */

const TICK_MS = 500;
const IDLE_MS = 60_000; // after so long with no click or key, the player is taken to be away

export class Clock {
  /**
   * @param {HTMLElement} root
   * @param {(time: string) => void} show
   * @param {() => void} stopped Called when there is time to hand to Python
   * @param {AbortSignal} signal
   */
  constructor(root, show, stopped, signal) {
    this.root = root;
    this.show = show;
    /** @type {BoardScene["hand"] | undefined} */
    this.hand = undefined;
    this.playing = this.started = false;
    this.sent = this.unsent = 0; // seconds
    this.lastInput = this.lastTick = performance.now();
    const timer = setInterval(() => !this.tick() && this.unsent && stopped(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    root.addEventListener("pointerdown", () => this.touch());
  }

  touch() {
    this.tick();
    this.lastInput = performance.now();
  }

  /** Count the time since the last tick. False if the clock stands. */
  tick() {
    const now = performance.now();
    const focused =
      document.hasFocus() && this.root.closest(".kl-panel")?.contains(document.activeElement);
    const present = focused && !document.hidden && now - this.lastInput < IDLE_MS;
    const runs = this.started && this.playing && present;
    if (runs) this.unsent += (now - this.lastTick) / 1000;
    this.lastTick = now;
    const all = Math.floor(this.sent + this.unsent);
    const time = `${Math.floor(all / 60)}:${`${all % 60}`.padStart(2, "0")}`;
    if (this.hand) this.show(this.hand.seconds === null ? "" : time);
    return runs;
  }

  /** The seconds that Python has not heard of yet. */
  take() {
    this.tick();
    const seconds = Math.round(this.unsent * 8) / 8; // eighths add up exactly
    [this.sent, this.unsent] = [this.sent + seconds, 0];
    return seconds;
  }

  /** @param {BoardScene} scene */
  follow({ hand, felts, why }) {
    if (hand.id !== this.hand?.id) [this.started, this.sent, this.unsent] = [false, 0, 0];
    this.hand = hand;
    this.playing = felts[0].status === "playing" && !why.move;
    if (!this.playing) [this.sent, this.unsent] = [0, 0];
    this.sent = Math.max(this.sent, hand.seconds ?? 0);
    this.tick();
  }
}
