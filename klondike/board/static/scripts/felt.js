// Draws the scenes that felt.py sends. It knows no rules, and takes no input.

/** @import { Card, Pile, Scene, Setup, Spot, Tone } from "./types.js" */

const GLIDE_MS = 190;
const CASCADE_MS = 45; // between cards, when many go up at once
const ABOVE = 100; // added to the z-index of a card in the air
const SMALLEST_TEXT_PX = 10;
const SURELY_FITS = 60; // letters of a message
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
 * @param {Element} parent
 * @param {string} className
 * @param {Record<string, string>} attributes
 */
function add(parent, className, attributes = {}) {
  const element = parent.appendChild(document.createElement("div"));
  element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {number} index
 */
const part = (element, index = 0) => /** @type {HTMLElement} */ (element.children[index]);

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export class Felt {
  /**
   * @param {HTMLElement} el
   * @param {Setup} setup
   */
  constructor(el, setup) {
    this.setup = setup;
    const { size, card, lang, words, title, playable } = setup;
    this.id = `kl${Math.random().toString(36).slice(2)}`; // no two views share an element id
    this.root = add(el, "kl-frame", { lang });
    this.root.style.cssText = `--kl-width: ${size[0]}; --kl-height: ${size[1]};
      --kl-card-width: ${card[0]}; --kl-card-height: ${card[1]}`;
    if (title) add(this.root, "kl-title").textContent = title;
    const bar = add(this.root, "kl-bar");
    this.message = add(bar, "kl-message", { role: "status" });
    this.figures = add(bar, "kl-figures");
    const role = playable ? "application" : "group";
    this.cloth = add(this.root, "kl-felt", {
      role,
      tabindex: "0",
      "aria-label": title || words.name,
    });
    this.banner = add(this.cloth, "kl-banner", { "aria-hidden": "true" });
    this.banner.textContent = playable ? words.won : words.solved;
    this.footer = add(this.root, "kl-footer");
    if (playable) {
      add(this.root, "kl-keys", { id: `${this.id}-keys` }).textContent = words.keys;
      this.cloth.setAttribute("aria-describedby", `${this.id}-keys`);
    }
    this.warning = add(this.root, "kl-warning", { role: "alert" });
    this.resizing = new ResizeObserver(() => {
      this.fitMessage();
      this.nameSlider();
    });
    this.resizing.observe(this.message);
    const { classList } = this.root;
    this.cloth.onfocus = () => classList.toggle("kl-typing", this.cloth.matches(":focus-visible"));
    this.cloth.onblur = () => classList.remove("kl-typing");
    /** @type {Record<string, HTMLElement>} By pile name */
    this.places = {};
    /** @type {HTMLElement[]} By key */
    this.cards = [];
    /** @type {WeakMap<HTMLElement, string>} What each element was last drawn from */
    this.drawnFrom = new WeakMap();
    this.height = size[1];
    /** @type {Map<HTMLElement, Animation>} Each card's latest glide */
    this.flights = new Map();
    this.scene = /** @type {Scene} */ ({}); // until the first one comes
  }

  /**
   * Say that a script has failed. The next scene is drawn afresh.
   * @param {unknown} error
   */
  fail(error) {
    console.error(error);
    this.drawnFrom = new WeakMap();
    this.say(`${this.setup.words.failed} (${error})`, "refusal");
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
  image(name, colour = this.scene.ink[name[1]] ?? "none") {
    const key = name + colour;
    if (!images[key]) {
      const { parts, drawings, card } = this.setup;
      const box = [-card[0] / 2, -card[1] / 2, ...card].join(" ");
      const svg = parts
        .replace("<svg", `<svg viewBox="${box}" color="${colour}"`)
        .replace("</svg>", `${drawings[name]}</svg>`);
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
    const lengths = [x, y].map((units) => `${(100 * units) / this.setup.size[0]}cqw`);
    return `translate(${lengths.map((length) => (CAN_ROUND ? `round(${length}, 1px)` : length))})`;
  }

  /**
   * @param {string} text
   * @param {Tone} tone
   */
  say(text, tone) {
    if (this.root.dataset.tone !== tone) this.root.dataset.tone = tone;
    if (this.message.textContent === text) return;
    this.message.textContent = text;
    this.fitMessage();
  }

  /** The message's box keeps its size, so that nothing below it moves. Long text gets smaller. */
  fitMessage() {
    const { message } = this;
    message.style.fontSize = "";
    if (`${message.textContent}`.length <= SURELY_FITS) return;
    let size = Number.parseFloat(getComputedStyle(message).fontSize);
    while (message.scrollHeight > message.clientHeight && --size >= SMALLEST_TEXT_PX) {
      message.style.fontSize = `${size}px`;
    }
  }

  /** ipywidgets gives a slider's handle no name for a screen reader. */
  nameSlider() {
    const slider = this.panel()?.querySelector(".widget-slider");
    const name = slider?.querySelector("label")?.textContent;
    if (name) slider?.querySelector("[role=slider]")?.setAttribute("aria-label", name);
  }

  /** The board or the replay that this felt is part of. */
  panel() {
    return this.root.closest(".kl-board, .kl-replay");
  }

  /**
   * The button that has a key.
   * @param {string} key
   * @returns {HTMLButtonElement | null | undefined}
   */
  button(key) {
    return this.panel()?.querySelector(`button.kl-key-${CSS.escape(key)}`);
  }

  /**
   * Click a key's button even if it is grey, so that Python can say why. False if it has none.
   * @param {string} key
   */
  press(key) {
    const button = this.button(key);
    if (!button) return false;
    const { disabled } = button;
    button.disabled = false;
    button.click();
    button.disabled = disabled;
    return true;
  }

  /** Scroll to the felt and give it the keys, when a button far below has changed it. */
  bringInSight() {
    this.cloth.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.resizing.disconnect();
  }

  /** @param {Scene} scene */
  draw(scene) {
    const justWon = scene.won && this.scene.won === false;
    this.scene = scene;
    if (this.isOutdated(this.cloth, scene.ink)) {
      // Load the whole deck in these colours, so that no card turns up blank.
      for (const name in this.setup.drawings) if (name.length === 2) this.image(name);
    }
    this.setHeight(scene.revealed.length ? Math.max(scene.height, this.height) : scene.height);
    const piles = [...scene.piles, ...scene.revealed];
    const all = piles.flatMap((pile) => pile.cards.map((card, z) => ({ card, z, pile })));
    const keys = new Set(all.map(({ card }) => card.key));
    this.cards.forEach((element, key) => {
      if (element.hidden === keys.has(key)) element.hidden = !keys.has(key);
    });
    let delay = 0;
    for (const pile of scene.piles) this.drawPlace(pile);
    for (const { card, z, pile } of all.sort((a, b) => a.z - b.z)) {
      const far = this.cards[card.key]?.dataset.in !== pile.name;
      const element = this.drawCard(card, z, pile);
      if (element.classList.contains("kl-carried")) continue;
      if (this.glide(element, card, z, far, delay) && justWon) delay += CASCADE_MS;
    }
    scene.figures.forEach(([name, value], i) => {
      if (!this.figures.children[i]) {
        const figure = add(this.figures, "kl-figure");
        add(figure, "kl-figure-name").textContent = name;
        add(figure, "kl-figure-value");
      }
      setText(part(part(this.figures, i), 1), value);
    });
    setText(this.footer, scene.footer);
    setText(this.warning, scene.warning);
    this.mark("kl-hint-from", this.run(scene.hint?.card));
    this.mark("kl-hint-to", scene.hint ? [this.top(scene.hint.pile)] : []);
    if (justWon) this.banner.style.animationDelay = `${delay}ms`;
    this.root.classList.toggle("kl-won", scene.won);
    if (justWon && !motionReduced()) this.celebrate(delay);
    this.say(scene.message, scene.tone);
  }

  /** @param {number} height */
  setHeight(height) {
    if (height !== this.height) this.root.style.setProperty("--kl-height", `${height}`);
    this.height = height;
  }

  /** @param {Pile} pile */
  drawPlace(pile) {
    if (!this.places[pile.name]) {
      const attributes = { id: `${this.id}-pile-${pile.name}`, role: "group" };
      const place = add(this.cloth, "kl-place", { ...attributes, "data-pile": pile.name });
      place.style.transform = this.shift(pile);
      for (const name of ["mark", "note", "number"])
        add(place, `kl-${name}`, { "aria-hidden": "true" });
      if (pile.name === pile.target) part(place, 2).textContent = pile.name;
      this.places[pile.name] = place;
    }
    const place = this.places[pile.name];
    if (!this.isOutdated(place, pile)) return;
    const [mark, note] = [part(place), part(place, 1)];
    if (pile.mark && place.dataset.mark !== pile.mark) {
      place.dataset.mark = pile.mark;
      mark.style.backgroundImage = this.image(pile.mark, MARK_COLOURS[pile.mark] ?? "#5aa37e");
    }
    note.textContent = pile.note;
    place.setAttribute("aria-label", pile.note ? `${pile.label}. ${pile.note}` : pile.label);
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
    const picture = (card.hidden ? `${this.image("shade")}, ` : "") + this.image(face);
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
    element.setAttribute("aria-label", card.label ?? "");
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
    const [oldShift, oldZ] = [style.transform, style.zIndex];
    const flying = this.flights.get(element)?.playState === "running";
    const from = flying ? getComputedStyle(element).transform : oldShift;
    style.transform = this.shift(spot);
    style.zIndex = `${z + 1}`;
    if (!oldShift || oldShift === style.transform) return false;
    this.flights.get(element)?.cancel();
    if (motionReduced()) return false;
    const duration = delay + GLIDE_MS;
    const offset = delay / duration;
    const zIndex = z + (far ? ABOVE : 1);
    const frames = [
      { transform: from, zIndex: oldZ },
      { transform: from, zIndex: oldZ, offset },
      { transform: from, zIndex, offset, easing: "cubic-bezier(.2, .7, .3, 1)" },
      { transform: style.transform, zIndex },
    ];
    this.flights.set(element, element.animate(frames, duration));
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
    return this.scene.piles.filter((pile) => pile.name === name)[0];
  }

  /**
   * The face-up card with this name, with its pile and all the cards from it on.
   * @param {string | null | undefined} face
   */
  find(face) {
    for (const pile of this.scene.piles) {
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
    for (const element of [...Object.values(this.cards), ...Object.values(this.places)]) {
      element.classList.toggle(className, elements.includes(element));
    }
  }

  /** @param {number} delay */
  celebrate(delay) {
    const [width, height] = this.setup.size;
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
