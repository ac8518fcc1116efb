// The widget's entry point: one felt in one place on the page.

import { Felt } from "./felt.js";
import { guardClicks, guardKeys, takeFocusFromName } from "./guard.js";
import { Keys } from "./keys.js";
import { Picker } from "./picker.js";
import { listenToPointer } from "./pointer.js";
import { Requests } from "./requests.js";

/** @import { Model } from "./types.js" */

/**
 * Draw the first scene, whether it is here already or comes later, and then listen to the player.
 * @param {Felt} felt
 * @param {Model} model
 * @param {AbortSignal} signal
 */
async function start(felt, model, signal) {
  /** @type {(key: string) => boolean} */
  let press = () => false;
  guardKeys(felt, (key) => press(key), signal);
  guardClicks(felt, signal);
  const channel = await model.widget_manager.get_model(felt.setup.channel);
  if (signal.aborted) return;
  const requests = new Requests(felt, channel);
  /** @type {Picker | undefined} */
  let picker;

  const draw = () => {
    const scene = channel.get("scene");
    if (!scene.piles) return;
    felt.draw(scene);
    if (!felt.setup.playable) {
      press = (key) => felt.press(key);
    } else if (!picker) {
      picker = new Picker(felt, requests);
      const keys = new Keys(picker);
      press = (key) => keys.press(key);
      listenToPointer(picker);
      takeFocusFromName(felt, signal);
    }
    picker?.sceneChanged();
    requests.answered(scene.answered);
  };
  const update = () => {
    try {
      draw();
    } catch (error) {
      felt.fail(error);
    }
  };
  channel.on("change:scene", update);
  signal.addEventListener("abort", () => channel.off("change:scene", update));
  requests.listen(signal);
  update();
}

export default {
  /** @param {{model: Model, el: HTMLElement}} _ */
  render({ model, el }) {
    const felt = new Felt(el, model.get("setup"));
    const closing = new AbortController();
    start(felt, model, closing.signal).catch((error) => felt.fail(error));
    return () => {
      closing.abort();
      felt.close();
    };
  },
};
