// What the player has picked up, and where the keyboard points. Pointer and keys share it.
// A move names its card, so a late one can be refused but never moves some other card.

import { ends } from "./arrange.js";

/** @import { Card, Pile } from "./types.js" */

export class Picker {
  /**
   * @param {import("./felt.js").Felt} felt
   * @param {import("./requests.js").Requests} requests
   * @param {number} epoch
   */
  constructor(felt, requests, epoch) {
    this.felt = felt;
    this.requests = requests;
    this.epoch = epoch;
    /** @type {string | null} The name of the card picked up */
    this.held = null;
    /** @type {Card[]} The cards being dragged */
    this.carried = [];
    this.cursor = { pile: 0, depth: 0 }; // the keyboard's: a pile, and how far from its last card
  }

  /**
   * @param {string} move
   * @param {Card[]} [dropped]
   */
  play(move, dropped) {
    this.hold(null);
    this.requests.send("move", move, dropped);
  }

  /** @param {number} epoch */
  sceneChanged(epoch) {
    const found = this.felt.find(this.held);
    const unforeseen = epoch !== this.epoch;
    if (unforeseen) this.felt.release(this.carried);
    if (unforeseen || this.felt.scene.hint || !found || found.index < found.pile.free) {
      this.held = null;
    }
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
    const moves = this.felt.scene.legal.map(ends);
    return moves.filter(({ card }) => face && card === face).map(({ pile }) => pile);
  }

  atCursor() {
    const pile = this.felt.piles[this.cursor.pile];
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
   * A click on a pile's card sends it to a place of Python's choice, unless the keys hold another.
   * @param {Pile} pile
   * @param {number} index -1 for none
   */
  tap(pile, index) {
    const face = index >= pile.free && pile.cards[index]?.face;
    if (!face || (this.held && this.held !== face)) return this.choose(pile, index);
    if (!this.requests.waiting.size && !this.targets(face).length) this.felt.shake(face);
    this.hold(null);
    this.requests.send("tap", face);
  }

  /**
   * Enter on a pile's card picks it up, or puts down the one that is held.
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
      felt.say(`${felt.words.picked} ${felt.setup.names[`${card.face}`]}.`, "plain");
    } else {
      this.letGo();
      const why = pile.name === "waste" ? "under_waste" : "face_down";
      if (card && !free) felt.say(felt.words[why], "plain");
    }
  }
}
