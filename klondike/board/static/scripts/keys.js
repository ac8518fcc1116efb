// Playing by keyboard. A key means "whatever is there by then", so it waits for Python's answers.

/** @import { Pile } from "./types.js" */

const CURSOR_KEYS = /^([1-7w]|Arrow.*)$/;
const CARD_KEYS = /^([df ]|Enter)$/;
const ALIASES = new Map(Object.entries({ z: "u", y: "r" }));

export class Keys {
  /** @param {import("./picker.js").Picker} picker */
  constructor(picker) {
    this.picker = picker;
    /** @type {string[]} */
    this.typed = [];
    picker.requests.whenIdle = () => this.catchUp();
  }

  /**
   * False if the key means nothing on a board.
   * @param {string} typed
   */
  press(typed) {
    const { felt, held } = this.picker;
    const key = ALIASES.get(typed) ?? typed;
    const plays = key === "Escape" ? held : CURSOR_KEYS.test(key) || CARD_KEYS.test(key);
    if (!plays && !felt.button(key)) return false;
    felt.cloth.focus({ preventScroll: true }); // or the next Enter would press a button
    felt.root.classList.add("kl-typing");
    this.typed.push(key);
    this.catchUp();
    return true;
  }

  catchUp() {
    while (!this.picker.requests.waiting.size) {
      const key = this.typed.shift();
      if (!key) return;
      if (CURSOR_KEYS.test(key)) this.steer(key);
      else this.act(key);
      this.picker.highlight();
    }
  }

  /** @param {string} key */
  steer(key) {
    const { picker } = this;
    const { piles } = picker.felt;
    const { pile, index } = picker.atCursor();
    const depth = pile.cards.length - 1 - index;
    const inColumn = pile.name === pile.target;
    /** @param {Pile} to */
    const go = (to) => {
      picker.cursor = { pile: piles.indexOf(to), depth: 0 };
    };
    /** @param {number} by */
    const step = (by) => go(piles[(picker.cursor.pile + by + piles.length) % piles.length]);
    const crossRows = () => go(piles.findLast(({ x, y }) => y !== pile.y && x <= pile.x) ?? pile);
    switch (key) {
      case "ArrowLeft":
        return step(-1);
      case "ArrowRight":
        return step(1);
      case "ArrowUp":
        if (inColumn && index > pile.free && !picker.held) picker.cursor.depth = depth + 1;
        else if (inColumn) crossRows();
        return;
      case "ArrowDown":
        if (inColumn) picker.cursor.depth = Math.max(depth - 1, 0);
        else crossRows();
        return;
      case "w":
        return go(picker.felt.pile("waste"));
      default:
        go(picker.felt.pile(key));
        if (picker.held) picker.play(`${picker.held}>${key}`);
    }
  }

  /** @param {string} key */
  act(key) {
    const { picker } = this;
    const { pile, index } = picker.atCursor();
    const face = picker.held ?? pile.cards[index]?.face;
    if (key === "Enter" || key === " ") picker.choose(pile, index);
    else if (key === "Escape") picker.letGo();
    else if (key === "d") picker.play("draw");
    else if (key !== "f") picker.felt.press(key);
    else if (face) picker.play(`${face}>F`);
  }
}
