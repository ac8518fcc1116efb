// Turns mouse, touch and keys into wishes for widget.py, which alone knows the rules.
// A wish names its card, so a late one can be refused but never moves some other card.

const DOUBLE_CLICK_MS = 450;
const DRAG_PIXELS = 5;
const PATIENCE_MS = 2000;

class Input {
  constructor(table, model) {
    this.table = table;
    this.model = model;
    this.epoch = table.scene.epoch;
    this.held = null; // the name of the card picked up
    this.press = null; // the pointer that is down
    this.cursor = { pile: 0, up: 0 }; // the keyboard's: a pile, and how far up from its last card
    this.sent = 0;
    this.waiting = new Map(); // for each unanswered wish, the cards dropped with it
    this.typed = []; // keys wait for the answers, as they mean "whatever is there by then"
  }

  /** Start listening, and return the function that stops it. */
  listen() {
    const { felt, root, setup, id } = this.table;
    felt.tabIndex = 0;
    felt.setAttribute("aria-describedby", `${id}-keys`);
    add(felt, "kl-keys", { id: `${id}-keys` }).textContent = setup.words.keys;
    felt.onpointerdown = (event) => this.down(event);
    felt.onpointermove = (event) => this.move(event);
    felt.onpointerup = felt.onpointercancel = (event) => this.up(event);
    felt.onkeydown = (event) => this.keyDown(event);
    felt.onfocus = () => root.classList.toggle("kl-typing", felt.matches(":focus-visible"));
    felt.onblur = () => root.classList.remove("kl-typing");
    this.model.on("change:scene", () => this.sceneChanged());
    this.model.on("change:answered", () => this.answered(this.model.get("answered")));
    // The buttons cannot tell that Python is silent, so the table asks along with them.
    const ping = ({ target }) => {
      if (target.closest?.(".kl-board button")?.closest(".kl-board").contains(root)) {
        this.send("ping");
      }
    };
    document.addEventListener("click", ping);
    this.highlight();
    return () => document.removeEventListener("click", ping);
  }

  get piles() {
    return this.table.scene.piles;
  }

  // Talking to Python

  send(action, move = null, dropped = []) {
    const id = `${this.table.id}-${++this.sent}`;
    this.expectAnswer();
    this.waiting.set(id, dropped);
    this.table.felt.setAttribute("aria-busy", true);
    try {
      this.model.send({ id, action, move, epoch: this.epoch });
    } catch {
      this.giveUp(); // the kernel is gone
    }
  }

  play(move, dropped) {
    this.hold(null);
    this.send("move", move, dropped);
  }

  expectAnswer() {
    this.timer ??= setTimeout(() => this.giveUp(), PATIENCE_MS);
  }

  giveUp() {
    this.table.say(this.table.setup.words.silent, "refusal");
    for (const dropped of this.waiting.values()) this.release(dropped);
    this.timer = null;
  }

  answered(id) {
    if (!this.waiting.has(id)) return; // another view's
    for (const [earlier, dropped] of this.waiting) {
      this.waiting.delete(earlier);
      this.release(dropped);
      if (earlier === id) break;
    }
    this.table.say(this.table.scene.message, this.table.scene.tone);
    clearTimeout(this.timer);
    this.timer = null;
    if (this.waiting.size) return this.expectAnswer();
    this.table.felt.setAttribute("aria-busy", false);
    this.runKeys();
  }

  sceneChanged() {
    const { epoch, hint } = this.table.scene;
    const found = this.table.find(this.held);
    if (epoch !== this.epoch) {
      this.release(this.press?.carried ?? []);
      [this.epoch, this.press, this.held, this.typed] = [epoch, null, null, []];
    } else if (hint || !found || found.index < found.pile.free) {
      this.held = null;
    }
    this.highlight();
  }

  // What clicks and keys have in common

  hold(face) {
    this.held = face;
    this.highlight();
  }

  targets(face) {
    return this.table.scene.legal.filter(({ card }) => face && card === face).map((m) => m.pile);
  }

  highlight() {
    const { table, held } = this;
    const lifted = this.press?.carried ? this.press.card.face : held;
    table.mark("kl-held", table.run(held));
    table.mark("kl-target", this.targets(lifted).map((name) => table.top(name)));
    table.root.classList.toggle("kl-choosing", Boolean(lifted));
    const { pile, index } = this.atCursor();
    const card = pile.cards[index];
    const place = table.places.get(pile.name);
    const element = table.cards.get(card?.key) ?? place;
    table.mark("kl-cursor", [element]);
    table.felt.setAttribute("aria-activedescendant", (card?.face ? element : place).id);
  }

  /** A click, or Enter, on a pile's card (index -1 is none). */
  choose(pile, index) {
    const { table, held } = this;
    const card = pile.cards[index];
    const free = card && index >= pile.free;
    if (pile.name === "stock") return this.play("draw");
    if (held && pile.target && table.find(held).pile !== pile) {
      const fits = this.targets(held).some((name) => this.pile(name).target === pile.target);
      const changedMind = !fits && !this.waiting.size && pile.target !== "F";
      this.play(`${held}>${pile.target}`);
      if (changedMind && free && this.targets(card.face).length) this.hold(card.face);
    } else if (free && card.face !== held) {
      this.hold(card.face);
      table.say(`${table.setup.words.picked} ${card.label}.`, "plain");
    } else {
      this.letGo();
      if (card && !free) table.say(pile.stuck, "refusal");
    }
  }

  letGo() {
    this.hold(null);
    this.table.say(this.table.scene.message, this.table.scene.tone);
  }

  pile(name) {
    return this.piles.find((pile) => pile.name === name);
  }

  // Mouse and touch

  /** Where a pointer is, in the units of the layout. */
  point({ clientX, clientY }) {
    const box = this.table.felt.getBoundingClientRect();
    const scale = this.table.setup.felt[0] / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  /** What lies at a point once all cards have landed, so that a gliding card steals no click. */
  at({ x, y }) {
    const [width, height] = this.table.setup.card;
    const across = (spot) => x >= spot.x && x <= spot.x + width && y >= spot.y;
    const covers = (spot) => across(spot) && y <= spot.y + height;
    for (const pile of this.piles) {
      const index = pile.cards.findLastIndex(covers);
      const reaches = pile.name === pile.target ? across : covers; // a column runs to the bottom
      if (index >= 0 || reaches(pile)) return { pile, index, card: pile.cards[index] };
    }
    return {};
  }

  down(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.release(this.press?.carried ?? []);
    const start = this.point(event);
    this.press = { ...this.at(start), start, event, held: this.held };
    this.table.felt.setPointerCapture(event.pointerId);
    this.table.root.classList.remove("kl-typing");
  }

  move(event) {
    const { press, table } = this;
    if (!press?.card || press.index < press.pile.free || !event.isPrimary) return;
    if (!press.carried) {
      if (Math.hypot(event.x - press.event.x, event.y - press.event.y) < DRAG_PIXELS) return;
      press.carried = press.pile.cards.slice(press.index);
      this.hold(null);
    }
    const { x, y } = this.point(event);
    const moved = (spot) => ({ x: spot.x + x - press.start.x, y: spot.y + y - press.start.y });
    table.elements(press.carried).forEach((element, i) => {
      element.flight?.cancel();
      element.classList.add("kl-carried");
      element.style.transform = table.shift(moved(press.carried[i]));
      element.style.zIndex = 2 * ABOVE + i;
    });
    press.spot = moved(press.card);
  }

  up(event) {
    const { press } = this;
    if (!press || !event.isPrimary) return;
    this.press = null;
    const { pile, index, card, carried, spot } = press;
    const cancelled = event.type === "pointercancel";
    if (carried) {
      const onto = !cancelled && this.landing(card.face, spot);
      if (onto && onto.name !== pile.name) return this.play(`${card.face}>${onto.target}`, carried);
      this.release(carried);
      this.highlight();
      const slipped = Math.hypot(spot.x - card.x, spot.y - card.y) < this.table.setup.card[0] / 5;
      if (!slipped) return;
      if (this.table.find(press.held)) this.held = press.held; // only a click by a hasty hand
    }
    if (cancelled) return;
    if (!pile) return this.letGo();
    const quick = press.event.timeStamp - this.clickedAt < DOUBLE_CLICK_MS;
    this.clickedAt = event.timeStamp;
    if (quick && this.held && card?.face === this.held) this.play(`${card.face}>F`);
    else this.choose(this.pile(pile.name), index);
  }

  /** The pile that a dropped card overlaps most, with those that take it preferred. */
  landing(face, spot) {
    const [width, height] = this.table.setup.card;
    const from = this.table.find(face)?.pile;
    const overlap = (pile) => {
      const reaches = pile.name === pile.target ? Math.min(spot.y, pile.y) : spot.y;
      const across = Math.max(width - Math.abs(spot.x - pile.x), 0);
      const area = across * Math.max(height - Math.abs(reaches - pile.y), 0);
      return this.targets(face).includes(pile.name) ? 4 * area : area;
    };
    const near = this.piles.filter((pile) => (pile.target || pile === from) && overlap(pile) > 0);
    return near.sort((a, b) => overlap(b) - overlap(a))[0];
  }

  /** Let carried cards glide to where the scene has them. */
  release(cards) {
    for (const { key } of cards.splice(0)) {
      const element = this.table.cards.get(key);
      const pile = this.pile(element.dataset.in);
      const z = pile.cards.findIndex((card) => card.key === key);
      element.classList.remove("kl-carried");
      this.table.glide(element, pile.cards[z], z, true);
    }
  }

  // Keyboard

  keyDown(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const command = event.ctrlKey || event.metaKey;
    const undoing = command && !event.altKey && (key === "z" || key === "y");
    if (!undoing) {
      // Tab, Shift+Enter and the like stay JupyterLab's. No letter does: "x" would cut the cell.
      if (command || event.altKey || (key === "Enter" && event.shiftKey)) return;
      if (key === "Escape" ? !this.held : !/^(.|Arrow.*|Enter)$/.test(key)) return;
    }
    event.preventDefault();
    event.stopPropagation();
    this.table.root.classList.add("kl-typing");
    this.typed.push(key === "z" && event.shiftKey ? "y" : key);
    this.runKeys();
  }

  runKeys() {
    while (this.typed.length && !this.waiting.size) {
      this.key(this.typed.shift());
      this.highlight();
    }
  }

  atCursor() {
    const pile = this.piles[this.cursor.pile];
    const last = pile.cards.length - 1;
    return { pile, index: Math.max(last - this.cursor.up, Math.min(pile.free, last)) };
  }

  key(key) {
    const { piles, cursor } = this;
    const { pile, index } = this.atCursor();
    const up = pile.cards.length - 1 - index;
    const inColumn = pile.name === pile.target;
    const go = (to) => (this.cursor = { pile: piles.indexOf(to), up: 0 });
    const step = (by) => go(piles.at((cursor.pile + by) % piles.length));
    const crossRows = () => {
      const otherRow = piles.filter(({ y }) => y !== pile.y);
      go(otherRow.findLast(({ x }) => x <= pile.x));
    };
    switch (key) {
      case "ArrowLeft":
        return step(-1);
      case "ArrowRight":
        return step(1);
      case "ArrowUp":
        if (inColumn && index > pile.free && !this.held) cursor.up = up + 1;
        else if (inColumn) crossRows();
        return;
      case "ArrowDown":
        if (inColumn) cursor.up = Math.max(up - 1, 0);
        else crossRows();
        return;
      case "Enter":
      case " ":
        return this.choose(pile, index);
      case "Escape":
        return this.letGo();
      case "w":
        return go(this.pile("waste"));
      case "d":
        return this.play("draw");
      case "f": {
        const face = this.held ?? pile.cards[index]?.face;
        return face && this.play(`${face}>F`);
      }
      case "u":
      case "z":
        return this.send("undo");
      case "r":
      case "y":
        return this.send("redo");
      case "h":
        return this.send("hint");
      default:
        if (!this.pile(key)) return;
        go(this.pile(key));
        if (this.held) this.play(`${this.held}>${key}`);
    }
  }
}
