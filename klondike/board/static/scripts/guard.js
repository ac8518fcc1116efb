// Guards against slips. Above all it keeps keys from the notebook, where D D deletes a cell.
// Jupyter listens on the document, so only a listener on the window hears a key before it.

/** @import { Felt } from "./felt.js" */

const PANELS = ".kl-panel:not(.kl-panel *)";
/** The keys that go on acting while they are held down. */
const REPEATING = /^([dur]|Arrow.*)$/;
/** The keys that a control needs for itself. */
const OWN_KEYS = {
  "input[type=text]": /^/,
  select: /^(Arrow.*|Enter| |\d)$/,
  "input[type=range]": /^(Arrow.*|Home|End)$/,
  "input[type=checkbox], button, summary": /^(Enter| )$/,
};

/**
 * @param {Felt} felt
 * @param {(key: string) => boolean} press Acts on a key; false if it means nothing here
 * @param {AbortSignal} signal
 */
export function guardKeys(felt, press, signal) {
  /** @param {EventTarget | null} target */
  const inside = (target) =>
    target instanceof Element && felt.root.closest(PANELS)?.contains(target) ? target : null;

  let passedOn = false; // the latest key went to Jupyter, which may move the focus in answer
  /** @param {KeyboardEvent} event */
  const keyDown = (event) => {
    passedOn = true;
    const target = inside(event.target);
    const key = target && nameOf(event);
    if (!key) return;
    const own = Object.entries(OWN_KEYS).some(
      ([css, keys]) => target.matches(css) && keys.test(key),
    );
    if (key === "Enter" && target.matches("input[type=text]")) felt.cloth.focus(); // which submits
    const used = !own && ((event.repeat && !REPEATING.test(key)) || press(key));
    if (key === "Escape" && !used) return;
    passedOn = false;
    event.stopImmediatePropagation();
    if (used || (!own && key.length === 1)) event.preventDefault();
  };

  // A click on a gap, or a button that goes away, would drop the focus in the notebook.
  /** @type {Element | null | undefined} */
  let panel; // while the focus is in it
  const catchFocus = () => {
    const focused = document.activeElement;
    if (
      panel instanceof HTMLElement &&
      (focused === document.body || focused?.closest("[hidden]"))
    ) {
      panel.focus({ preventScroll: true });
    }
  };
  const changes = new MutationObserver(catchFocus);
  /** @param {Event} event */
  const track = ({ target }) => {
    panel = inside(target)?.closest(PANELS);
    passedOn = false;
    changes.disconnect();
    if (!panel) return;
    panel.setAttribute("tabindex", "-1");
    changes.observe(panel, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  };

  // On a busy machine Jupyter may focus a cell seconds after Run All, when play has begun.
  // It must not hear that the focus is taken back, or it would take it again, without end.
  let takingBack = false;
  /** @param {FocusEvent} event */
  const focusIn = (event) => {
    if (takingBack) return event.stopImmediatePropagation();
    const { target, relatedTarget } = event;
    const taken = target instanceof Element && target.matches(".jp-Cell, .jp-Notebook");
    if (taken && panel && !passedOn && relatedTarget instanceof HTMLElement) {
      event.stopImmediatePropagation();
      takingBack = true;
      relatedTarget.focus({ preventScroll: true });
      takingBack = false;
    } else {
      track(event);
    }
  };

  addEventListener("keydown", keyDown, { capture: true, signal });
  addEventListener("pointerdown", track, { capture: true, signal });
  addEventListener("focusout", (event) => takingBack && focusIn(event), { capture: true, signal });
  addEventListener("focusin", focusIn, { capture: true, signal });
}

/**
 * Drop the second click of a double click, if the first has put another control under the pointer.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function guardClicks(root, signal) {
  /** @type {EventTarget | null} */
  let first = null;
  /** @param {MouseEvent} event */
  const click = (event) => {
    const { target, detail } = event;
    const button = target instanceof Element && target.closest("button, summary, label");
    if (!detail) return; // a key, or a label passing its click on
    if (detail < 2) first = target;
    else if (button && target !== first && root.closest(PANELS)?.contains(button)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  addEventListener("click", click, { capture: true, signal });
}

/**
 * A key's name in lower case, or nothing if it is Jupyter's: Tab, Shift+Enter, Ctrl+S and so on.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  // Where a layout has other letters, as Lithuanian has on the digits, go by the key's place.
  const place = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) && code.match(/^(?:Key|Digit)(.)$/);
  const name = key.length === 1 ? (place ? place[1] : key).toLowerCase() : key;
  if (altKey || name === "Tab" || (name === "Enter" && shiftKey)) return null;
  if (!ctrlKey && !metaKey) return name;
  return { z: shiftKey ? "r" : "u", y: "r" }[name] ?? null;
}
