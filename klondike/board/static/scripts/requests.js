// Talking to Python, which alone knows the rules, and noticing when it does not answer.

/** @import { Card, Channel } from "./types.js" */

const PATIENCE_MS = 2000;

export class Requests {
  /**
   * @param {import("./felt.js").Felt} felt
   * @param {Channel} channel
   * @param {AbortSignal} signal
   */
  constructor(felt, channel, signal) {
    this.felt = felt;
    this.channel = channel;
    this.sent = 0;
    /** @type {Map<string, Card[]>} For each unanswered request, the cards dropped with it */
    this.waiting = new Map();
    /** @type {number | undefined} */
    this.timer = undefined;
    this.whenIdle = () => {};
    /** @type {(action: string) => object} What else goes with a request */
    this.details = () => ({});
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /**
   * Send a request without waiting for its answer, and return its id.
   * @param {string} action
   * @param {unknown} value
   */
  post(action, value = null) {
    const id = `${this.felt.id}-${++this.sent}`;
    const request = { id, action, value, ...this.details(action) };
    try {
      this.channel.send(request);
    } catch {
      // The kernel is gone, and no answer will come.
    }
    return id;
  }

  /**
   * @param {string} action
   * @param {unknown} value
   * @param {Card[]} dropped
   */
  send(action, value, dropped = []) {
    this.waiting.set(this.post(action, value), dropped);
    this.felt.cloth.ariaBusy = "true";
    this.expectAnswer();
  }

  /** A request can get lost while a page connects, so keep asking, less and less often. */
  expectAnswer(patience = PATIENCE_MS) {
    this.timer ??= setTimeout(() => {
      this.felt.say(this.felt.setup.words.felt.silent, "refusal");
      for (const dropped of this.waiting.values()) this.felt.release(dropped);
      this.timer = undefined;
      this.waiting.set(this.post("ping"), []);
      this.expectAnswer(2 * patience);
    }, patience);
  }

  /**
   * Strike off a request and all before it. Returns the cards that were dropped with them.
   * @param {string} id
   */
  answered(id) {
    const [view, number] = id.split("-");
    const done = [...this.waiting].filter(([each]) => +each.split("-")[1] <= +number);
    if (view !== this.felt.id || !done.length) return [];
    for (const [each] of done) this.waiting.delete(each);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.size) this.expectAnswer();
    else this.felt.cloth.ariaBusy = "false";
    return done.flatMap(([, dropped]) => dropped);
  }
}
