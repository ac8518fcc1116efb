// Talking to Python, which alone knows the rules, and noticing when it does not answer.

/** @import { Card, Channel, Request } from "./types.js" */

const PATIENCE_MS = 2000;

export class Requests {
  /**
   * @param {import("./felt.js").Felt} felt
   * @param {Channel} channel
   */
  constructor(felt, channel) {
    this.felt = felt;
    this.channel = channel;
    this.sent = 0;
    /** @type {Map<string, Card[]>} For each unanswered request, the cards dropped with it */
    this.waiting = new Map();
    /** @type {number | undefined} */
    this.timer = undefined;
    this.whenIdle = () => {};
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    // The buttons cannot tell that Python is silent, so the felt asks along with them.
    /** @param {Event} event */
    const ping = ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button && this.felt.panel()?.contains(button)) {
        this.send({ action: "ping" });
        if (button.closest(".kl-reviewed")) this.felt.bringInSight();
      }
    };
    document.addEventListener("click", ping, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /**
   * Send a request without waiting for its answer, and return its id.
   * @param {Request} request
   */
  post(request) {
    const id = `${this.felt.id}-${++this.sent}`;
    try {
      this.channel.send({ ...request, id });
    } catch {
      // The kernel is gone, and no answer will come.
    }
    return id;
  }

  /**
   * @param {Request} request
   * @param {Card[]} dropped
   */
  send(request, dropped = []) {
    this.waiting.set(this.post(request), dropped);
    this.felt.cloth.ariaBusy = "true";
    this.expectAnswer();
  }

  /** A request can get lost while a page connects, so keep asking, less and less often. */
  expectAnswer(patience = PATIENCE_MS) {
    this.timer ??= setTimeout(() => {
      this.felt.say(this.felt.setup.words.silent, "refusal");
      for (const dropped of this.waiting.values()) this.felt.release(dropped);
      this.timer = undefined;
      this.waiting.set(this.post({ action: "ping" }), []);
      this.expectAnswer(2 * patience);
    }, patience);
  }

  /** @param {string} id */
  answered(id) {
    if (!this.waiting.has(id)) return; // another view's
    for (const [earlier, dropped] of this.waiting) {
      this.waiting.delete(earlier);
      this.felt.release(dropped);
      if (earlier === id) break;
    }
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.size) return this.expectAnswer();
    this.felt.cloth.ariaBusy = "false";
    this.whenIdle();
  }
}
