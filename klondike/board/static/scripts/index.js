// The widget's entry point: one table in one place on the page.

import { guardKeys } from "./guard.js";
import { Hand } from "./hand.js";
import { Keys } from "./keys.js";
import { listenToPointer } from "./pointer.js";
import { Requests } from "./requests.js";
import { Table } from "./table.js";

export default {
  /** @param {{model: import("./types.js").Model, el: HTMLElement}} _ */
  render({ model, el }) {
    const table = new Table(el, model);
    const requests = new Requests(table, model);
    const closing = new AbortController();
    model.on("change:ink", () => table.setInk());
    model.on("change:scene", () => table.draw());
    requests.listen(closing.signal);

    if (table.setup.playable) {
      const hand = new Hand(table, requests);
      const keys = new Keys(hand);
      model.on("change:scene", () => hand.sceneChanged());
      listenToPointer(hand);
      guardKeys(table, (key) => keys.press(key), closing.signal);
    } else {
      guardKeys(table, (key) => requests.sendKey(key), closing.signal);
    }
    return () => {
      closing.abort();
      table.close();
    };
  },
};
