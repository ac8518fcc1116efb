// What passes between felt.py and the browser. Only the type checker reads this file.

/**
 * @typedef {{x: number, y: number}} Spot A top left corner, in the units of layout.py
 * @typedef {Spot & {key: number, face: string | null, hidden: boolean, label: string | null}} Card
 * @typedef {{card: string | null, pile: string}} Ends A move's card, and the pile that it points to
 * @typedef {"plain" | "advice" | "refusal" | "won" | "lost"} Tone
 */

/**
 * @typedef {object} Pile
 * @property {string} name "stock", "waste", a suit, or a column's number
 * @property {number} x
 * @property {number} y
 * @property {string | null} mark The drawing on the felt beneath it
 * @property {string | null} target What a move to it ends with
 * @property {string} label
 * @property {string} note
 * @property {Card[]} cards Bottom first
 * @property {number} free The index of the lowest card that lifts
 * @property {string} stuck Why the others do not
 */

/**
 * @typedef {object} Scene
 * @property {Pile[]} piles Missing until Python has drawn the first scene
 * @property {Pile[]} revealed With all cards shown, the row of the waste and the stock
 * @property {number} height
 * @property {Record<string, string>} ink The colour of each suit
 * @property {string} answered The id of the last request dealt with
 * @property {Ends[]} legal
 * @property {Ends | null} hint
 * @property {[name: string, value: string][]} figures
 * @property {string} message
 * @property {Tone} tone
 * @property {string} footer
 * @property {string} warning
 * @property {boolean} won
 * @property {number} epoch Counts the changes that a click on its way cannot have foreseen
 */

/**
 * @typedef {object} Setup What never changes
 * @property {string} channel The id of the channel's model
 * @property {string} parts
 * @property {Record<string, string>} drawings
 * @property {[width: number, height: number]} size
 * @property {[width: number, height: number]} card
 * @property {string} lang
 * @property {Record<"name" | "keys" | "picked" | "silent" | "failed" | "won" | "solved", string>} words
 * @property {boolean} playable
 * @property {string} title
 */

/** @typedef {{action: "move", move: string, epoch: number} | {action: "ping"}} Request */

/**
 * @typedef {object} Model
 * @property {(name: "setup") => Setup} get
 * @property {{get_model: (id: string) => Promise<Channel>}} widget_manager
 */

/**
 * @typedef {object} Channel
 * @property {(name: "scene") => Scene} get
 * @property {(event: "change:scene", listener: () => void) => void} on
 * @property {(event: "change:scene", listener: () => void) => void} off
 * @property {(request: Request & {id: string}) => void} send
 */

export {};
