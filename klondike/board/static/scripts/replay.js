// A replay: one felt or two, under the controls that step through their games.

import { add, button, input, update } from "./elements.js";

/** @import { Scene } from "./types.js" */

export class Replay {
  /**
   * @param {HTMLElement} root
   * @param {import("./felt.js").Felt[]} felts
   * @param {import("./requests.js").Requests} requests
   * @param {Scene} scene The first
   * @param {AbortSignal} signal
   */
  constructor(root, felts, requests, { values, note }, signal) {
    this.felts = felts;
    this.requests = requests;
    this.timer = 0; // while it plays
    this.asked = values.move;
    const { controls, replay: words } = felts[0].setup.words;
    const bar = add(root, "kl-frame kl-steps");
    root.prepend(bar);
    this.playButton = button(bar, words.play, "p", () => this.play(!this.timer));
    button(bar, words.back, "ArrowLeft", () => this.go(this.slider.valueAsNumber - 1));
    button(bar, words.forward, "ArrowRight", () => this.go(this.slider.valueAsNumber + 1));
    this.slider = input(bar, words.move, "range", () => {});
    Object.assign(this.slider, {
      max: values.end,
      value: values.move,
      oninput: () => this.catchUp(),
    });
    this.reveal = input(bar, controls.reveal, "checkbox", ({ checked }) => {
      requests.send("reveal", checked);
    });
    if (note) add(bar, "kl-parting").textContent = note;
    if (values.parting) button(bar, words.go_there, "g", () => this.go(values.parting - 1));
    felts.forEach((felt, i) => {
      const top = add(felt.root, "kl-top");
      felt.root.prepend(top);
      top.append(felt.title, felt.figures);
      felt.root.append(felt.message);
      button(top, words.take_over, "ty"[i], () => {
        this.play(false);
        requests.send("move", this.slider.valueAsNumber);
        requests.send("take_over", i);
      });
    });
    requests.whenIdle = () => this.catchUp();
    signal.addEventListener("abort", () => this.play(false));
  }

  /** @param {string} key */
  press(key) {
    return this.felts[0].press(key);
  }

  /** @param {Scene} scene */
  draw({ felts, values }) {
    for (const [i, felt] of this.felts.entries()) felt.draw(felts[i], values.four_colour, false);
    const moving = this.slider.valueAsNumber !== this.asked;
    if (this.requests.waiting.size || moving) return;
    this.asked = values.move;
    this.slider.value = values.move;
    update(this.reveal, { checked: values.reveal });
  }

  /** @param {number} count */
  go(count) {
    this.slider.valueAsNumber = count; // which keeps it in range
    this.catchUp();
  }

  /** Ask for the slider's move, but only once Python has answered, so that no queue builds up. */
  catchUp() {
    if (this.requests.waiting.size || this.asked === this.slider.valueAsNumber) return;
    this.asked = this.slider.valueAsNumber;
    this.requests.send("move", this.asked);
  }

  /** @param {boolean} on */
  play(on) {
    const { slider } = this;
    const { words, stepMs } = this.felts[0].setup;
    const step = () => {
      if (!this.requests.waiting.size) this.go(slider.valueAsNumber + 1);
      if (slider.value === slider.max) this.play(false);
    };
    clearInterval(this.timer);
    if (on && slider.value === slider.max) this.go(0);
    this.timer = on ? setInterval(step, stepMs) : 0;
    this.playButton.textContent = on ? words.felt.pause : words.replay.play;
  }
}
