// What the player has picked up, and where the keyboard points. Pointer and keys share it.
// A move names its card, so a late one can be refused but never moves some other card.

/** @import { Card, Pile } from "./types.js" */

export class Picker {
  /**
   * @param {import("./felt.js").Felt} felt
   * @param {import("./requests.js").Requests} requests
   */
  constructor(felt, requests) {
    this.felt = felt;
    this.requests = requests;
    this.epoch = felt.scene.epoch;
    /** @type {string | null} The name of the card picked up */
    this.held = null;
    /** @type {Card[]} The cards being dragged */
    this.carried = [];
    this.cursor = { pile: 0, depth: 0 }; // the keyboard's: a pile, and how far from its last card
    this.highlight();
  }

  /**
   * @param {string} move
   * @param {Card[]} [dropped]
   */
  play(move, dropped) {
    this.hold(null);
    this.requests.send({ action: "move", move, epoch: this.epoch }, dropped);
  }

  sceneChanged() {
    const { epoch, hint } = this.felt.scene;
    const found = this.felt.find(this.held);
    const unforeseen = epoch !== this.epoch;
    if (unforeseen) this.felt.release(this.carried);
    if (unforeseen || hint || !found || found.index < found.pile.free) this.held = null;
    this.epoch = epoch;
    this.highlight();
  }

  /** @param {string | null} face */
  hold(face) {
    this.held = face;
    this.highlight();
  }

  letGo() {
    this.hold(null);
    this.felt.say(this.felt.scene.message, this.felt.scene.tone);
  }

  /**
   * The names of the piles that take a card.
   * @param {string | null} face
   */
  targets(face) {
    return this.felt.scene.legal.filter(({ card }) => face && card === face).map((m) => m.pile);
  }

  atCursor() {
    const pile = this.felt.scene.piles[this.cursor.pile];
    const last = pile.cards.length - 1;
    return { pile, index: Math.max(last - this.cursor.depth, Math.min(pile.free, last)) };
  }

  highlight() {
    const { felt, held } = this;
    const lifted = this.carried[0]?.face ?? held;
    const targets = this.targets(lifted).map((name) => felt.top(name));
    felt.mark("kl-held", felt.run(held));
    felt.mark("kl-target", targets);
    felt.root.classList.toggle("kl-choosing", Boolean(lifted));
    const { pile, index } = this.atCursor();
    const card = pile.cards[index];
    const place = felt.places[pile.name];
    const element = card ? felt.cards[card.key] : place;
    felt.mark("kl-cursor", [element]);
    felt.cloth.setAttribute("aria-activedescendant", (card?.face ? element : place).id);
  }

  /**
   * A click, or Enter, on a pile's card.
   * @param {Pile} pile
   * @param {number} index -1 for none
   */
  choose(pile, index) {
    const { felt, held } = this;
    const card = pile.cards[index];
    const free = card && index >= pile.free;
    if (pile.name === "stock") return this.play("draw");
    if (held && pile.target && felt.find(held)?.pile !== pile) {
      const fits = this.targets(held).some((name) => felt.pile(name).target === pile.target);
      const changedMind = !fits && !this.requests.waiting.size && pile.target !== "F";
      this.play(`${held}>${pile.target}`);
      if (changedMind && free && this.targets(card.face).length) this.hold(card.face);
    } else if (free && card.face !== held) {
      this.hold(card.face);
      felt.say(`${felt.setup.words.picked} ${card.label}.`, "plain");
    } else {
      this.letGo();
      if (card && !free) felt.say(pile.stuck, "refusal");
    }
  }
}
