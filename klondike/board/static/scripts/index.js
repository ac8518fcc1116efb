// The widget's entry point: one board or replay, in one place on the page.

import { Board } from "./board.js";
import { add } from "./elements.js";
import { Felt } from "./felt.js";
import { guardClicks, guardKeys } from "./guard.js";
import { Replay } from "./replay.js";
import { Requests } from "./requests.js";

/** @import { BoardScene, Channel, Setup } from "./types.js" */

/**
 * @typedef {object} Host What anywidget hands over
 * @property {{get: (name: "setup" | "channel") => any}} model
 * @property {HTMLElement} el
 * @property {{getModel: (reference: string) => Promise<Channel>}} host
 * @property {AbortSignal} signal Aborted when this view goes
 */

/**
 * Draw the first scene, whether it is here already or comes later, and then listen to the player.
 * @param {Host} _
 */
async function render({ model, el, host, signal }) {
  /** @type {Setup} */
  const setup = model.get("setup");
  const root = add(el, `kl-root kl-${setup.kind}`, { lang: setup.lang });
  const seats = add(root, "kl-seats");
  const felts = [new Felt(seats, setup, signal)];
  /** @type {Board | Replay | undefined} */
  let panel;
  guardKeys(felts[0], (key) => panel?.press(key) ?? false, signal);
  guardClicks(root, signal);
  const channel = await host.getModel(model.get("channel"));
  const requests = new Requests(felts[0], channel, signal);

  const draw = () => {
    /** @type {BoardScene} */
    const scene = channel.get("scene");
    if (!scene.felts || signal.aborted) return;
    const dropped = requests.answered(scene.answered);
    if (!panel && setup.kind === "board") {
      panel = new Board(root, felts[0], requests, scene, signal);
      whenLaidOut(root, () => arrive(root, felts[0]));
    } else if (!panel) {
      if (scene.felts[1]) felts.push(new Felt(seats, setup, signal));
      panel = new Replay(root, felts, requests, scene, signal);
    }
    panel.draw(scene);
    felts[0].release(dropped);
    if (!requests.waiting.size) requests.whenIdle();
  };
  const drawOrSayWhyNot = () => {
    try {
      draw();
    } catch (error) {
      felts[0].fail(error);
    }
  };
  channel.on("change:scene", drawOrSayWhyNot);
  drawOrSayWhyNot();
}

/**
 * @param {HTMLElement} element
 * @param {() => void} then
 */
function whenLaidOut(element, then) {
  const appearing = new ResizeObserver(() => {
    if (!element.offsetWidth) return;
    appearing.disconnect();
    requestAnimationFrame(then);
  });
  appearing.observe(element);
}

/**
 * A board has appeared. If the window cuts it off, scroll until it is whole.
 * @param {HTMLElement} root
 * @param {Felt} felt
 */
function arrive(root, felt) {
  const cell = root.closest(".jp-Cell");
  cell?.classList.add("kl-cell");
  const { top } = root.getBoundingClientRect();
  const first = cell?.querySelector(".kl-root") === root;
  if (first && top > 0 && top < innerHeight) felt.root.scrollIntoView({ block: "nearest" });
  // After a name or "Take over", the next key is meant for the board.
  if (root.closest(".kl-panel .kl-panel")?.parentElement?.matches(":focus-within")) {
    felt.cloth.focus({ preventScroll: true });
  }
}

export default { render };
