// Making the parts of the page. Text is always set as text.

const ARROWS = new Map(Object.entries({ ArrowLeft: "←", ArrowRight: "→" }));

/**
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {Element} parent
 * @param {string} className
 * @param {Record<string, string>} attributes
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function add(parent, className, attributes = {}, tag = /** @type {Tag} */ ("div")) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * Change only what differs, since every change makes the browser work.
 * @template {object} Thing
 * @param {Thing} thing
 * @param {Partial<Thing>} properties
 */
export function update(thing, properties) {
  for (const name in properties) {
    if (thing[name] !== properties[name]) Object.assign(thing, { [name]: properties[name] });
  }
}

/**
 * A button that shows its key, if it has one. That key clicks it.
 * @param {Element} parent
 * @param {string} label
 * @param {string} key
 * @param {() => void} onclick
 */
export function button(parent, label, key, onclick) {
  const made = add(parent, "kl-button", { type: "button" }, "button");
  if (key) {
    Object.assign(made.dataset, { key, shows: ARROWS.get(key) ?? key.toUpperCase() });
    made.setAttribute("aria-keyshortcuts", key);
  }
  return Object.assign(made, { textContent: label, onclick });
}

/**
 * @param {Element} parent
 * @param {string} label
 * @param {string} type
 * @param {(input: HTMLInputElement) => void} changed
 */
export function input(parent, label, type, changed) {
  const made = add(labelled(parent, label, type), "", { type }, "input");
  made.onchange = () => changed(made);
  return made;
}

/**
 * @param {Element} parent
 * @param {string} label
 * @param {string[][]} options Each a value and its words
 * @param {(value: string) => void} changed
 */
export function list(parent, label, options, changed) {
  const made = add(labelled(parent, label, "list"), "", { "aria-label": label }, "select");
  for (const [value, text] of options) made.add(new Option(text ?? value, value));
  made.onchange = () => changed(made.value);
  return made;
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {string} kind
 */
function labelled(parent, text, kind) {
  const label = add(parent, `kl-setting kl-${kind}`, {}, "label");
  add(label, "", {}, "span").textContent = text[0].toUpperCase() + text.slice(1);
  return label;
}
