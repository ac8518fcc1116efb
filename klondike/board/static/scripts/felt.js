// Draws a game as scenes.py describes it. It knows no rules, and takes no input.

import { arrange, ends, isColumn } from "./arrange.js";
import { add, update } from "./elements.js";

/** @import { Card, Pile, SentFelt, Setup, Spot, Tone } from "./types.js" */

const GLIDE_MS = 190;
const CASCADE_MS = 45; // between cards, when many go up at once
const ABOVE = 100; // added to the z-index of a card in the air
const NARROW_PX = 440; // a felt that is narrower has bolder cards, closer together
const BOLD_RANK = 34; // its width; a card that shows less keeps its usual face
const FIGURES = ["time", "moves", "pass", "score", "vegas"];
const CAN_ROUND = CSS.supports("top", "round(1cqw, 1px)");
/** @type {Record<string, string>} */
const MARK_COLOURS = { "place-again": "#a5d6bb", "place-spent": "#d99a8f" };
const CONFETTI_COLOURS = ["#ffd45e", "#ff7b7b", "#fff"];

/**
 * By drawing and colour. All the felts of a page share them: to Chromium each SVG image is a
 * document, which it visits after every task, so a deck for each felt would slow the whole page.
 * @type {Record<string, HTMLImageElement>}
 */
const images = {};

const motionReduced = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {HTMLElement} element
 * @param {number} index
 */
const part = (element, index = 0) => /** @type {HTMLElement} */ (element.children[index]);

/**
 * A face that can be read at any size, put together from the parts in cards.svg.
 * @param {string} card
 */
function boldFace([rank, suit]) {
  /** @type {(name: string, x: number, y: number, size: number) => string} */
  const use = (name, x, y, size) =>
    `<use href="#${name}" transform="translate(${x} ${y}) scale(${size})"/>`;
  const middle = "JQK".includes(rank)
    ? `<g stroke="#2b2640" stroke-width=".7">${use(`court-${rank}`, 0, 62, 1.25)}</g>`
    : use(`suit-${suit}`, 0, 22, 3.4);
  const index = `<g fill="none" stroke="currentColor" stroke-width="3">
    ${use(`glyph-${rank}`, rank === "T" ? -31 : -29, -47, 1.85)}</g>`;
  return use("blank", 0, 0, 1) + index + use(`suit-${suit}`, 28, -47, 1.6) + middle;
}

/** @type {Document | undefined} cards.svg */
let allParts;

/**
 * Only the parts that a drawing uses. With all of them, a card takes far longer to paint.
 * @param {string} drawing
 * @param {string} parts
 */
function partsFor(drawing, parts) {
  allParts ??= new DOMParser().parseFromString(parts, "image/svg+xml");
  const used = new Set([drawing]);
  for (const text of used) {
    for (const [, id] of text.matchAll(/(?:href="|url\()#([\w-]+)/g)) {
      used.add(`${allParts.getElementById(id)?.outerHTML}`);
    }
  }
  return [...used].slice(1).join("");
}

/** Whoever makes a felt finds places for its `title`, `figures` and `message`. */
export class Felt {
  /**
   * @param {HTMLElement} parent
   * @param {Setup} setup
   * @param {AbortSignal} signal
   */
  constructor(parent, setup, signal) {
    this.setup = setup;
    this.words = setup.words.felt;
    this.id = `kl${Math.random().toString(36).slice(2)}`; // no two views share an element id
    this.root = add(parent, "kl-frame kl-seat");
    const table = add(this.root, "kl-table");
    table.style.cssText = `--kl-card-width: ${setup.card[0]}; --kl-card-height: ${setup.card[1]}`;
    const role = setup.kind === "board" ? "application" : "group";
    this.cloth = add(table, "kl-felt", { role, tabindex: "0", "aria-label": this.words.name });
    this.ending = add(table, "kl-ending", { hidden: "" });
    this.banner = add(this.ending, "kl-banner");
    this.title = add(this.root, "kl-title");
    this.message = add(this.root, "kl-message", { role: "status" });
    this.figures = add(this.root, "kl-figures");
    for (const name of FIGURES) {
      const figure = add(this.figures, `kl-figure kl-${name}`, { hidden: "" });
      add(figure, "kl-figure-name").textContent = this.words[name];
      add(figure, "kl-figure-value");
    }
    const { classList } = this.root;
    this.cloth.onfocus = () => classList.toggle("kl-typing", this.cloth.matches(":focus-visible"));
    this.cloth.onblur = () => classList.remove("kl-typing");
    /** @type {Record<string, HTMLElement>} By pile name */
    this.places = {};
    /** @type {HTMLElement[]} By key */
    this.cards = [];
    /** @type {WeakMap<HTMLElement, string>} What each element was last drawn from */
    this.drawnFrom = new WeakMap();
    /** @type {Map<HTMLElement, Animation>} Each card's latest glide */
    this.flights = new Map();
    /** @type {Map<HTMLElement, string>} Where each card was last sent */
    this.resting = new Map();
    /** @type {Record<string, HTMLElement[]>} The elements that have each class */
    this.marked = {};
    /** @type {Pile[]} */
    this.piles = [];
    this.width = setup.size[0];
    this.height = setup.size[1];
    this.ink = setup.inks[0];
    this.scene = /** @type {SentFelt} */ ({}); // until the first one comes
    this.narrow = innerWidth < NARROW_PX;
    const resizing = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || this.narrow === contentRect.width < NARROW_PX) return;
      this.narrow = !this.narrow;
      if (this.piles.length) requestAnimationFrame(() => this.layOut());
    });
    resizing.observe(table);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  /**
   * Say that a script has failed. The next scene is drawn afresh.
   * @param {unknown} error
   */
  fail(error) {
    console.error(error);
    this.drawnFrom = new WeakMap();
    this.say(`${this.words.failed} (${error})`, "refusal");
  }

  /**
   * Is an element to be drawn from other facts than last time? Most are not, and are left alone.
   * @param {HTMLElement} element
   * @param {unknown} facts
   */
  isOutdated(element, facts) {
    const [before, now] = [this.drawnFrom.get(element), JSON.stringify(facts)];
    this.drawnFrom.set(element, now);
    return now !== before;
  }

  /**
   * A drawing of art.py as a CSS image, which costs a page far less than inline SVG does.
   * @param {string} name
   */
  image(name, colour = this.ink[name[1]] ?? "none", wide = true) {
    const bold = this.narrow && wide && name in this.setup.names;
    const key = name + colour + bold;
    if (!images[key]) {
      const { parts, drawings, card } = this.setup;
      const box = [-card[0] / 2, -card[1] / 2, ...card].join(" ");
      const drawing = bold ? boldFace(name) : drawings[name];
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}" color="${colour}">
        <defs>${partsFor(drawing, parts)}</defs>${drawing}</svg>`;
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
      images[key] = image;
    }
    return `url(${images[key].src})`;
  }

  /**
   * The transform that puts a card at a spot: on whole pixels, or it would blur.
   * @param {Spot} spot
   */
  shift({ x, y }) {
    const lengths = [x, y].map((units) => `${(100 * units) / this.width}cqw`);
    return `translate(${lengths.map((length) => (CAN_ROUND ? `round(${length}, 1px)` : length))})`;
  }

  /**
   * @param {string} text
   * @param {Tone} tone
   */
  say(text, tone) {
    if (this.root.dataset.tone !== tone) this.root.dataset.tone = tone;
    update(this.message, { textContent: text });
  }

  /**
   * @param {string} name
   * @param {string} value Empty to hide it
   */
  showFigure(name, value) {
    const figure = part(this.figures, FIGURES.indexOf(name));
    update(figure, { hidden: !value });
    update(part(figure, 1), { textContent: value });
  }

  /**
   * The button that has a key, in sight or not.
   * @param {string} key
   * @returns {HTMLButtonElement | null | undefined}
   */
  button(key) {
    return this.root.closest(".kl-root")?.querySelector(`button[data-key="${CSS.escape(key)}"]`);
  }

  /**
   * Click a key's button. False if it has none.
   * @param {string} key
   */
  press(key) {
    const button = this.button(key);
    if (button?.textContent) button.click();
    return Boolean(button);
  }

  /**
   * @param {SentFelt} scene
   * @param {boolean} fourColour
   * @param {boolean} ownWin
   */
  draw(scene, fourColour, ownWin) {
    const { status } = scene;
    const justWon = status === "won" && Boolean(this.scene.status) && this.scene.status !== "won";
    this.scene = scene;
    this.ink = this.setup.inks[+fourColour];
    const delay = this.layOut(justWon ? CASCADE_MS : 0);
    for (const [name, value] of Object.entries(scene.figures)) this.showFigure(name, value);
    update(this.title, { textContent: scene.title });
    const hint = scene.hint ? ends(scene.hint) : null;
    this.mark("kl-hint-from", this.run(hint?.card));
    this.mark("kl-hint-to", hint ? [this.top(hint.pile)] : []);
    const ending = { playing: "", lost: "lost", won: ownWin ? "won" : "solved" }[status];
    update(this.banner, { textContent: this.words[ending] ?? "" });
    update(this.ending, { hidden: !ending, className: `kl-ending kl-${status}` });
    if (justWon) this.ending.style.animationDelay = `${delay}ms`;
    if (justWon && !motionReduced()) this.celebrate(delay);
    this.say(scene.message, scene.tone);
  }

  /**
   * Send every card to its spot. Returns how long the last one waits.
   * @param {number} pause Between one card and the next, in milliseconds
   */
  layOut(pause = 0) {
    const { piles, width, height } = arrange(this.scene.piles, this.setup, this.narrow);
    this.piles = piles.filter((pile) => pile.name !== "order");
    // With all cards shown it only grows, or the page below would jump at every move.
    const grows = piles.length > this.piles.length && width === this.width;
    [this.width, this.height] = [width, grows ? Math.max(height, this.height) : height];
    if (this.isOutdated(this.cloth, [this.ink, width, this.height])) {
      this.cloth.style.cssText = `--kl-width: ${width}; --kl-height: ${this.height}`;
      for (const card in this.setup.names) this.image(card); // so that none turns up blank
    }
    const all = piles.flatMap((pile) => pile.cards.map((card, z) => ({ card, z, pile })));
    const keys = new Set(all.map(({ card }) => card.key));
    this.cards.forEach((element, key) => {
      update(element, { hidden: !keys.has(key) });
    });
    for (const pile of this.piles) this.drawPlace(pile);
    let delay = 0;
    for (const { card, z, pile } of all.sort((a, b) => a.z - b.z)) {
      const far = this.cards[card.key]?.dataset.in !== pile.name;
      const element = this.drawCard(card, z, pile);
      if (element.classList.contains("kl-carried")) continue;
      if (this.glide(element, card, z, far, delay)) delay += pause;
    }
    return delay;
  }

  /** @param {Pile} pile */
  drawPlace(pile) {
    if (!this.places[pile.name]) {
      const attributes = { id: `${this.id}-pile-${pile.name}`, role: "group" };
      const place = add(this.cloth, "kl-place", { ...attributes, "data-pile": pile.name });
      for (const name of ["mark", "note", "number"])
        add(place, `kl-${name}`, { "aria-hidden": "true" });
      if (isColumn(pile)) part(place, 2).textContent = pile.name;
      this.places[pile.name] = place;
    }
    const place = this.places[pile.name];
    const spent = this.pile("waste").cards.length ? "spent_no_passes" : "spent_no_stock";
    const words = pile.mark === "place-spent" ? this.words[spent] : "";
    if (!this.isOutdated(place, [pile, words])) return;
    place.style.transform = this.shift(pile);
    const [mark, note] = [part(place), part(place, 1)];
    if (pile.mark && place.dataset.mark !== pile.mark) {
      place.dataset.mark = pile.mark;
      mark.style.backgroundImage = this.image(pile.mark, MARK_COLOURS[pile.mark] ?? "#5aa37e");
    }
    update(note, { textContent: words });
    place.setAttribute("aria-label", words ? `${pile.label}. ${words}` : pile.label);
    place.setAttribute(
      "aria-owns",
      pile.cards.map(({ key }) => `${this.id}-card-${key}`).join(" "),
    );
  }

  /**
   * @param {Card} card
   * @param {number} z
   * @param {Pile} pile
   */
  drawCard(card, z, pile) {
    const known = card.key in this.cards;
    if (!known) {
      const element = add(this.cloth, "kl-card", {
        id: `${this.id}-card-${card.key}`,
        role: "img",
      });
      add(element, "kl-side");
      this.cards[card.key] = element;
    }
    const element = this.cards[card.key];
    const face = card.face ?? "back";
    const below = pile.cards[z - 1];
    const buried = pile.cards[z + 1]?.x === card.x && pile.cards[z + 1].y === card.y;
    const squared = below?.x === card.x && below.y === card.y;
    const count = pile.name === "stock" && z === pile.cards.length - 1 ? `${z + 1}` : "";
    const sliver =
      !buried && pile.cards[z + 1]?.y === card.y && pile.cards[z + 1].x < card.x + BOLD_RANK;
    const picture =
      (card.hidden ? `${this.image("shade")}, ` : "") + this.image(face, undefined, !sliver);
    const free = z >= pile.free;
    if (!this.isOutdated(element, [picture, pile.name, buried, squared, count, free]))
      return element;

    const side = part(element);
    side.style.backgroundImage = picture;
    if (known && element.dataset.card !== face && !motionReduced()) {
      side.animate({ transform: ["scaleX(.05)", "none"] }, { duration: 170, easing: "ease-out" });
    }
    element.dataset.card = face;
    element.dataset.in = pile.name;
    element.dataset.count = count;
    element.setAttribute("aria-label", this.setup.names[face] ?? "");
    element.setAttribute("aria-hidden", `${!card.face || buried}`);
    element.classList.toggle("kl-free", free);
    element.classList.toggle("kl-squared", squared);
    return element;
  }

  /**
   * Send a card to a spot, over the others if it goes far. True if it has to travel.
   * @param {HTMLElement} element
   * @param {Spot} spot
   * @param {number} z
   * @param {boolean} far
   */
  glide(element, spot, z, far, delay = 0) {
    const { style } = element;
    const place = [spot.x, spot.y, z, this.width].join();
    if (this.resting.get(element) === place) return false;
    this.resting.set(element, place);
    const [oldShift, oldZ] = [style.transform, style.zIndex];
    const flying = this.flights.get(element)?.playState === "running";
    const from = flying ? getComputedStyle(element).transform : oldShift;
    style.transform = this.shift(spot);
    style.zIndex = `${z + 1}`;
    this.flights.get(element)?.cancel();
    if (!oldShift || from === style.transform) return false;
    if (motionReduced()) return false;
    // The flight changes only the transform, so that the page's own thread has no frames to make.
    const timing = { delay, duration: GLIDE_MS, easing: "cubic-bezier(.2, .7, .3, 1)" };
    const transform = [from, style.transform];
    const flight = element.animate({ transform }, { ...timing, fill: "backwards" });
    this.flights.set(element, flight);
    if (!far) return true;
    /** @param {string} zIndex */
    const lift = (zIndex) => this.flights.get(element) === flight && update(style, { zIndex });
    lift(delay ? oldZ : `${z + ABOVE}`);
    if (delay) setTimeout(() => flight.playState === "running" && lift(`${z + ABOVE}`), delay);
    flight.onfinish = () => lift(`${z + 1}`);
    return true;
  }

  /**
   * Hold a dragged card at a spot, above all others.
   * @param {Card} card
   * @param {Spot} spot
   * @param {number} z
   */
  carry(card, spot, z) {
    const element = this.cards[card.key];
    this.flights.get(element)?.cancel();
    this.resting.delete(element);
    element.classList.add("kl-carried");
    element.style.transform = this.shift(spot);
    element.style.zIndex = `${2 * ABOVE + z}`;
  }

  /**
   * Let carried cards glide to where the scene has them, and empty their list.
   * @param {Card[]} cards
   */
  release(cards) {
    for (const { key } of cards.splice(0)) {
      const element = this.cards[key];
      const pile = this.pile(`${element.dataset.in}`);
      const z = pile.cards.findIndex((card) => card.key === key);
      element.classList.remove("kl-carried");
      this.glide(element, pile.cards[z], z, true);
    }
  }

  /** @param {string} name */
  pile(name) {
    return this.piles.filter((pile) => pile.name === name)[0];
  }

  /**
   * The face-up card with this name, with its pile and all the cards from it on.
   * @param {string | null | undefined} face
   */
  find(face) {
    for (const pile of this.piles) {
      const index = pile.cards.findIndex((card) => card.face === face);
      if (face && index >= 0) return { pile, index, run: pile.cards.slice(index) };
    }
  }

  /**
   * The element that stands for a pile: its last card, or its place on the felt.
   * @param {string} name
   */
  top(name) {
    const last = this.pile(name).cards.at(-1);
    return last ? this.cards[last.key] : this.places[name];
  }

  /**
   * The elements of a face-up card and of all that lies on it.
   * @param {string | null | undefined} face
   */
  run(face) {
    return this.find(face)?.run.map(({ key }) => this.cards[key]) ?? [];
  }

  /**
   * Give a class to these elements, and to no others.
   * @param {string} className
   * @param {HTMLElement[]} elements
   */
  mark(className, elements) {
    for (const element of [...(this.marked[className] ?? []), ...elements]) {
      element.classList.toggle(className, elements.includes(element));
    }
    this.marked[className] = elements;
  }

  /**
   * Wiggle a card that has nowhere to go.
   * @param {string} face
   */
  shake(face) {
    const translate = ["0", "-5%", "5%", "-3%", "0"];
    if (!motionReduced()) for (const element of this.run(face)) element.animate({ translate }, 240);
  }

  /** @param {number} delay */
  celebrate(delay) {
    const { width, height } = this;
    for (let i = 0; i < 48; i++) {
      const pip = add(this.cloth, "kl-confetti");
      pip.style.backgroundImage = this.image(`suit-${"CDHS"[i % 4]}`, CONFETTI_COLOURS[i % 3]);
      /** @type {(x: number, y: number, turn: number) => string} */
      const at = (x, y, turn) => `${this.shift({ x, y })} rotate(${turn}deg) scale(1.5)`;
      const [middle, reach] = [width / 2 - 50, (Math.random() - 0.5) * width];
      const peak = Math.random() * height * 0.5;
      const frames = [
        { transform: at(middle, height, 0), opacity: 1, easing: "ease-out" },
        { transform: at(middle + reach * 0.7, peak, reach), opacity: 1, easing: "ease-in" },
        { transform: at(middle + reach * 1.2, height, 2 * reach), opacity: 1 },
      ];
      const timing = { delay: delay + i * 18, duration: 1600 + Math.random() * 700 };
      pip.animate(frames, timing).onfinish = () => pip.remove();
    }
  }
}
