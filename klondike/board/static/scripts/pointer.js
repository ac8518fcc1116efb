// Mouse and touch: a click moves a card, and a drag chooses its place.

/** @import { Card, Pile, Spot } from "./types.js" */
/** @import { Picker } from "./picker.js" */

/**
 * @typedef {object} Press The pointer that is down
 * @property {PointerEvent} event
 * @property {Spot} start
 * @property {{pile: Pile, index: number, card?: Card}} [on]
 * @property {string | null} held What the picker held then
 * @property {number} epoch
 * @property {Spot} [spot] Where the card has been dragged to
 */

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 16;
const DRAG_PIXELS = 5;

/** @param {Picker} picker */
export function listenToPointer(picker) {
  const pointer = new Pointer(picker);
  const { cloth } = picker.felt;
  cloth.onpointerdown = (event) => pointer.down(event);
  cloth.onpointermove = (event) => pointer.move(event);
  cloth.onpointerup = cloth.onpointercancel = (event) => pointer.lift(event);
}

class Pointer {
  /** @param {Picker} picker */
  constructor(picker) {
    this.picker = picker;
    this.felt = picker.felt;
    /** @type {Press | null} */
    this.press = null;
    /** @type {{event: PointerEvent, pile: string, sent: number} | null} The last click that counted */
    this.click = null;
  }

  /**
   * Where a pointer is, in the units of the layout.
   * @param {PointerEvent} event
   */
  point({ clientX, clientY }) {
    const box = this.felt.cloth.getBoundingClientRect();
    const scale = this.felt.width / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  /**
   * What lies at a point once all cards have landed, so that a gliding card steals no click.
   * @param {Spot} point
   */
  at({ x, y }) {
    const [width, height] = this.felt.setup.card;
    /** @param {Spot} spot */
    const across = (spot) => x >= spot.x && x <= spot.x + width && y >= spot.y;
    /** @param {Spot} spot */
    const covers = (spot) => across(spot) && y <= spot.y + height;
    for (const pile of this.felt.piles) {
      const index = pile.cards.findLastIndex(covers);
      const reaches = pile.name === pile.target ? across : covers; // a column runs to the bottom
      if (index >= 0 || reaches(pile)) return { pile, index, card: pile.cards[index] };
    }
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const { held, epoch, carried } = this.picker;
    const start = this.point(event);
    this.felt.release(carried);
    this.press = { on: this.at(start), start, event, held, epoch };
    this.felt.cloth.setPointerCapture(event.pointerId);
    this.felt.root.classList.remove("kl-typing");
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { press, picker } = this;
    if (!press?.on?.card || press.epoch !== picker.epoch || !event.isPrimary) return;
    const { pile, index, card } = press.on;
    if (index < pile.free) return;
    if (!press.spot) {
      if (Math.hypot(event.x - press.event.x, event.y - press.event.y) < DRAG_PIXELS) return;
      picker.carried = pile.cards.slice(index);
      picker.hold(null);
    }
    const { x, y } = this.point(event);
    /** @param {Spot} spot */
    const moved = (spot) => ({ x: spot.x + x - press.start.x, y: spot.y + y - press.start.y });
    for (const [i, each] of picker.carried.entries()) this.felt.carry(each, moved(each), i);
    press.spot = moved(card);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    const { press, picker, felt } = this;
    if (!press || !event.isPrimary) return;
    this.press = null;
    if (press.epoch !== picker.epoch) return;
    const { on, spot } = press;
    const cancelled = event.type === "pointercancel";
    if (spot && on?.card) {
      const { face, x, y } = on.card;
      const onto = !cancelled && this.landing(face, spot);
      const dropped = picker.carried.splice(0);
      if (onto && onto.name !== on.pile.name) return picker.play(`${face}>${onto.target}`, dropped);
      felt.release(dropped);
      picker.highlight();
      const slipped = Math.hypot(spot.x - x, spot.y - y) < felt.setup.card[0] / 5;
      if (!slipped) return;
      if (felt.find(press.held)) picker.held = press.held; // only a click by a hasty hand
    }
    if (cancelled) return;
    if (!on) return picker.letGo();
    const { name } = on.pile;
    if (name !== "stock" && this.isSecondClick(press.event, name)) return;
    const found = felt.find(on.card?.face); // an answer may have moved it since the press
    picker.tap(found?.pile ?? felt.pile(name), found?.index ?? on.index);
    this.click = { event, pile: name, sent: picker.requests.sent };
  }

  /**
   * A double click is one click, or it would also move the card that the first has uncovered.
   * @param {PointerEvent} down
   * @param {string} pile
   */
  isSecondClick(down, pile) {
    const { click } = this;
    if (click?.pile !== pile || click.sent !== this.picker.requests.sent) return false;
    const { x, y, timeStamp } = click.event;
    const near = Math.hypot(down.x - x, down.y - y) < DOUBLE_CLICK_PIXELS;
    return near && down.timeStamp - timeStamp < DOUBLE_CLICK_MS;
  }

  /**
   * The pile that a dropped card overlaps most, with those that take it preferred.
   * @param {string | null} face
   * @param {Spot} spot
   */
  landing(face, spot) {
    const [width, height] = this.felt.setup.card;
    const from = this.felt.find(face)?.pile;
    /** @param {Pile} pile */
    const overlap = (pile) => {
      const reaches = pile.name === pile.target ? Math.min(spot.y, pile.y) : spot.y;
      const across = Math.max(width - Math.abs(spot.x - pile.x), 0);
      const area = across * Math.max(height - Math.abs(reaches - pile.y), 0);
      return this.picker.targets(face).includes(pile.name) ? 4 * area : area;
    };
    const open = this.felt.piles.filter((pile) => pile.target || pile === from);
    return open.filter((pile) => overlap(pile) > 0).sort((a, b) => overlap(b) - overlap(a))[0];
  }
}
