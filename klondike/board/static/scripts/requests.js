// Talking to Python, which alone knows the rules, and noticing when it does not answer.

/** @import { Card, Model, Request } from "./types.js" */

const PATIENCE_MS = 2000;

export class Requests {
  /**
   * @param {import("./table.js").Table} table
   * @param {Model} model
   */
  constructor(table, model) {
    this.table = table;
    this.model = model;
    this.sent = 0;
    /** @type {Map<string, Card[]>} For each unanswered request, the cards dropped with it */
    this.waiting = new Map();
    /** @type {number | undefined} */
    this.timer = undefined;
    this.whenIdle = () => {};
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    this.model.on("change:answered", () => this.answered(this.model.get("answered")));
    // The buttons cannot tell that Python is silent, so the table asks along with them.
    /** @param {Event} event */
    const ping = ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button?.closest(".kl-board, .kl-replay")?.contains(this.table.root)) {
        this.send({ action: "ping" });
      }
    };
    document.addEventListener("click", ping, { signal });
    this.post({ action: "shown" });
    signal.addEventListener("abort", () => {
      clearTimeout(this.timer);
      this.post({ action: "hidden" });
    });
  }

  /**
   * Send a request without waiting for its answer, and return its id.
   * @param {Request} request
   */
  post(request) {
    const id = `${this.table.id}-${++this.sent}`;
    try {
      this.model.send({ ...request, id, view: this.table.id });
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
    this.table.felt.ariaBusy = "true";
    this.expectAnswer();
  }

  /**
   * Send the key of a button. False if no button has it.
   * @param {string} key
   */
  sendKey(key) {
    if (!this.table.setup.keys.includes(key)) return false;
    this.send({ action: "key", key });
    return true;
  }

  /** A request can get lost while a page connects, so keep asking, less and less often. */
  expectAnswer(patience = PATIENCE_MS) {
    this.timer ??= setTimeout(() => {
      this.table.say(this.table.setup.words.silent, "refusal");
      for (const dropped of this.waiting.values()) this.table.release(dropped);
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
      this.table.release(dropped);
      if (earlier === id) break;
    }
    this.table.say(this.table.scene.message, this.table.scene.tone);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.size) return this.expectAnswer();
    this.table.felt.ariaBusy = "false";
    this.whenIdle();
  }
}
