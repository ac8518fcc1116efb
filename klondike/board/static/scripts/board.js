// A board: a felt to play on, and the controls beside it.

import { Clock } from "./clock.js";
import { add, button, input, list, update } from "./elements.js";
import { Keys } from "./keys.js";
import { Picker } from "./picker.js";
import { listenToPointer } from "./pointer.js";

/** @import { BoardScene } from "./types.js" */

/**
 * Each button's key. A, B, M and X stay free, as a notebook's user presses them by habit.
 * @type {Record<string, string>}
 */
// biome-ignore format: a row for each kind
const KEYS = {
  undo: "u", hint: "h", new_deal: "n", next_deal: "n",
  redo: "r", restart: "o", safe: "s", finish: "e",
  can_win: "q", mistake: "l", review: "v", give_up: "g",
  resume: "c", previous: "p", winnable_deal: "g", other_draw: "t",
};
const MAIN = ["undo", "hint", "new_deal", "next_deal"]; // the others are under "More"
const STARTS_CLOCK = ["move", "tap", "redo", "safe", "finish"];
const RETRY_MS = 3000; // between tries to save, while the disk refuses

/**
 * A choice that this browser keeps, where it is allowed to.
 * @param {string} name
 * @param {string} [value] To keep from now on
 */
function remembered(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`klondike-${name}`, value);
    return localStorage.getItem(`klondike-${name}`);
  } catch {
    return null;
  }
}

export class Board {
  /**
   * @param {HTMLElement} root
   * @param {import("./felt.js").Felt} felt
   * @param {import("./requests.js").Requests} requests
   * @param {BoardScene} scene The first, which says what is on offer
   * @param {AbortSignal} signal
   */
  constructor(root, felt, requests, scene, signal) {
    this.root = root;
    this.felt = felt;
    this.requests = requests;
    this.words = felt.setup.words;
    this.offered = scene.why;
    /** @type {((scene: BoardScene) => void)[]} Each brings one control up to date */
    this.followers = [];
    /** @type {HTMLSelectElement | undefined} */
    this.level = undefined;
    this.picker = new Picker(felt, requests, scene.epoch);
    this.keys = new Keys(this.picker);
    listenToPointer(this.picker);

    const ping = () => void (signal.aborted || requests.post("ping"));
    this.clock = new Clock(root, (time) => felt.showFigure("time", time), ping, signal);
    requests.details = (action) => {
      const seconds = this.clock.take();
      this.clock.started ||= STARTS_CLOCK.includes(action);
      return { epoch: this.picker.epoch, seconds };
    };
    let retry = 0;
    this.followers.push(({ warning }) => {
      clearTimeout(retry);
      if (warning) retry = setTimeout(ping, RETRY_MS);
    });

    const aside = add(felt.root, "kl-aside");
    aside.append(felt.figures);
    const main = add(aside, "kl-main");
    for (const name of MAIN) this.action(main, name);
    this.addFullScreen(add(aside, "kl-way-out"));
    aside.append(felt.message);
    const warning = add(aside, "kl-warning", { role: "alert" });
    this.addTimely(add(aside, "kl-now"));
    this.addMore(add(aside, "kl-more", {}, "details"));
    const footer = add(aside, "kl-footer");
    footer.append(felt.title);
    const record = add(footer, "kl-record");
    const plot = add(root, "kl-plot", { hidden: "" }, "img");
    this.followers.push((scene) => {
      update(warning, { textContent: scene.warning });
      update(record, { textContent: scene.note });
      update(plot, { hidden: !scene.review, alt: scene.review ?? "" });
      if (scene.review) update(plot, { src: requests.channel.get("plot") });
    });
    const end = add(felt.ending, "kl-main");
    this.action(end, "new_deal", () => true, this.words.controls.again);
    for (const name of ["next_deal", "review"]) this.action(end, name, () => true);
  }

  /** @param {string} key */
  press(key) {
    this.clock.touch();
    return this.keys.press(key);
  }

  /** @param {BoardScene} scene */
  draw(scene) {
    this.felt.draw(scene.felts[0], scene.values.four_colour, scene.hand.won);
    this.clock.follow(scene);
    for (const follow of this.followers) follow(scene);
    this.picker.sceneChanged(scene.epoch);
  }

  /**
   * A button, if the board offers its action. When greyed out it still asks, and Python says why.
   * @param {Element} parent
   * @param {string} name
   * @param {(scene: BoardScene) => boolean} [when] It then shows only while this holds and it works
   */
  action(parent, name, when, label = this.words.controls[name]) {
    const action = name === "other_draw" ? "rules" : name;
    if (!(action in this.offered)) return;
    /** @type {Record<string, () => unknown>} */
    const values = {
      new_deal: () => this.level?.value,
      other_draw: () => ({ draw: this.requests.channel.get("scene").values.draw === 1 ? 3 : 1 }),
    };
    const ask = () => this.requests.send(action, values[name]?.());
    const made = button(parent, label, KEYS[name], ask);
    this.followers.push((scene) => {
      const why = scene.why[action];
      if (when) update(made, { hidden: Boolean(why) || !when(scene) });
      else update(made, { ariaDisabled: `${Boolean(why)}`, title: why });
    });
    return made;
  }

  /**
   * The buttons that come forward when they apply.
   * @param {Element} parent
   */
  addTimely(parent) {
    for (const name of ["resume", "finish", "give_up"]) this.action(parent, name, () => true);
    this.action(parent, "review", (s) => s.hopeless && !s.review && s.felts[0].status !== "lost");
    this.action(parent, "redo", () => true)?.classList.add("kl-quiet");
    [..."ijk"].forEach((key, rank) => {
      const made = button(parent, "", key, () => this.requests.send("mark", rank));
      made.classList.add("kl-quiet");
      this.followers.push(({ marks }) => {
        update(made, { hidden: !marks?.[rank], textContent: marks?.[rank] ?? "" });
      });
    });
  }

  /** @param {HTMLDetailsElement} more */
  addMore(more) {
    const { felt, words } = this;
    add(more, "kl-button", {}, "summary").textContent = words.felt.more;
    more.open = remembered("more") === "true";
    more.ontoggle = () => remembered("more", `${more.open}`);
    const buttons = add(more, "kl-grid");
    if ("level" in this.offered) this.addLevel(buttons);
    this.addFullScreen(buttons);
    for (const name in KEYS) if (![...MAIN, "resume"].includes(name)) this.action(buttons, name);
    const settings = add(more, "kl-grid");
    if ("rules" in this.offered) this.addDealing(settings);
    for (const name of "reveal" in this.offered ? ["reveal", "four_colour"] : ["four_colour"]) {
      this.tickBox(settings, words.controls[name], name, true, (on) => [name, on]);
    }
    const vegas = input(settings, words.felt.show_vegas, "checkbox", ({ checked }) => {
      felt.root.classList.toggle("kl-with-vegas", checked);
      remembered("vegas", `${checked}`);
    });
    vegas.checked = felt.root.classList.toggle("kl-with-vegas", remembered("vegas") === "true");
    add(more, "kl-keys", { id: `${felt.id}-keys` }).textContent = words.felt.keys;
    felt.cloth.setAttribute("aria-describedby", `${felt.id}-keys`);
  }

  /** @param {Element} parent */
  addLevel(parent) {
    const { controls } = this.words;
    const levels = ["any", "easy", "medium", "hard"].map((name) => [name, controls[name]]);
    let chosen = levels.find(([name]) => name === remembered("level"))?.[0] ?? "any";
    const level = list(parent, controls.level, levels, (name) => {
      chosen = name;
      remembered("level", name);
      this.felt.say(this.words.felt.level_chosen, "plain");
    });
    this.level = level;
    this.followers.push(({ why }) => {
      const value = why.level ? "any" : chosen;
      update(level, { disabled: Boolean(why.level), title: why.level, value });
    });
  }

  /**
   * The deal's number and the rules.
   * @param {Element} parent
   */
  addDealing(parent) {
    const { requests, words } = this;
    const { controls } = words;
    const deal = input(parent, controls.deal, "text", ({ value }) => requests.send("deal", value));
    deal.inputMode = "numeric";
    /** @type {(last: number) => string[][]} */
    const upTo = (last) => Array.from({ length: last }, (_, i) => [`${i + 1}`]);
    /** @type {(name: string, options: string[][]) => HTMLSelectElement} */
    const rule = (name, options) =>
      list(parent, controls[name], options, (n) => requests.send("rules", { [name]: +n || null }));
    const draw = rule("draw", upTo(this.felt.setup.maxDraw));
    const passes = rule("passes", [["", controls.unlimited], ...upTo(5)]);
    this.followers.push(({ values }) => {
      const limit = `${values.passes ?? ""}`;
      if (![...passes.options].some(({ value }) => value === limit)) passes.add(new Option(limit));
      update(passes, { value: limit });
      update(draw, { value: `${values.draw}` });
      if (document.activeElement !== deal) update(deal, { value: values.deal });
    });
    for (const [name, ticked, usual] of this.felt.setup.houseRules) {
      const label = words.rules[`${name}_${ticked}`];
      this.tickBox(parent, label, name, ticked, (on) => ["rules", { [name]: on ? ticked : usual }]);
    }
  }

  /**
   * @param {Element} parent
   * @param {string} label
   * @param {string} name Of one of the scene's values
   * @param {unknown} ticked That value while the box is ticked
   * @param {(on: boolean) => [string, unknown]} request
   */
  tickBox(parent, label, name, ticked, request) {
    const send = (/** @type {HTMLInputElement} */ box) =>
      this.requests.send(...request(box.checked));
    const box = input(parent, label, "checkbox", send);
    this.followers.push(({ values }) => {
      if (!this.requests.waiting.size) update(box, { checked: values[name] === ticked });
    });
  }

  /**
   * A button into the full screen and out of it. An iPhone has none, so there it fills the window.
   * @param {Element} parent
   */
  addFullScreen(parent) {
    const { root, words, felt } = this;
    const isFull = () => document.fullscreenElement === root || Boolean(root.popover);
    const made = button(parent, words.felt.full, "", () => {
      if (root.popover) root.hidePopover();
      else if (isFull()) document.exitFullscreen();
      else if (document.fullscreenEnabled) root.requestFullscreen();
      else Object.assign(root, { popover: "auto" }).showPopover();
    });
    made.classList.add("kl-enlarge");
    const follow = () => {
      if (root.popover && !root.matches(":popover-open")) root.popover = null;
      root.classList.toggle("kl-full", isFull());
      made.textContent = isFull() ? words.felt.leave_full : words.felt.full;
      felt.cloth.focus({ preventScroll: true });
    };
    root.addEventListener("fullscreenchange", follow);
    root.addEventListener("toggle", follow);
  }
}
