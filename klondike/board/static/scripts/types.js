// What passes between Python and the browser. Only the type checker reads this file.

/**
 * @typedef {{x: number, y: number}} Spot A top left corner, in the units of layout.py
 * @typedef {[key: number, face: string | null, x: number, y: number, hidden: boolean]} SentCard
 * @typedef {[name: string, x: number, y: number, mark: string | null, cards: SentCard[],
 *   label: string]} SentPile
 * @typedef {"plain" | "advice" | "refusal"} Tone
 */

/**
 * @typedef {object} SentFelt What scenes.py says of one game
 * @property {string} title
 * @property {SentPile[]} piles
 * @property {string[]} legal Moves, such as "7H>4"
 * @property {string | null} hint
 * @property {Record<string, string>} figures An empty one does not apply
 * @property {string} message
 * @property {Tone} tone
 * @property {"playing" | "won" | "lost"} status
 */

/**
 * @typedef {object} Scene
 * @property {SentFelt[]} felts Missing until Python has drawn the first scene
 * @property {Record<string, any>} values How the settings stand, by name
 * @property {string} note The player's record, or where two games part
 * @property {string} answered The id of the last request dealt with
 */

/**
 * @typedef {object} OnlyOnBoards
 * @property {Record<string, string>} why Each action on offer, with the reason if it is greyed out
 * @property {number} epoch Counts the changes that a click on its way cannot have foreseen
 * @property {{id: string, seconds: number | null, won: boolean}} hand
 * @property {string} warning
 * @property {boolean} hopeless A hint has found that no win is left
 * @property {string} [review] The summary of this hand's review
 * @property {string[]} [marks] Its worst choices
 * @typedef {Scene & OnlyOnBoards} BoardScene
 */

/**
 * @typedef {object} Setup What never changes
 * @property {"board" | "replay"} kind
 * @property {string} parts
 * @property {Record<string, string>} drawings
 * @property {Record<string, string>[]} inks The colour of each suit, in two colours and in four
 * @property {[width: number, height: number]} size
 * @property {[width: number, height: number]} card
 * @property {number} stepMs
 * @property {string} lang
 * @property {Record<"felt" | "controls" | "replay" | "rules", Record<string, string>>} words
 * @property {Record<string, string>} names Of the cards
 * @property {number} maxDraw
 * @property {[option: string, ticked: unknown, usual: unknown][]} houseRules
 */

/**
 * @typedef {object} Channel
 * @property {(name: "scene" | "plot") => any} get
 * @property {(event: "change:scene", listener: () => void) => void} on
 * @property {(request: Request) => void} send
 */

/**
 * @typedef {object} Request
 * @property {string} id
 * @property {string} action One of the scene's `why`, a replay's, "four_colour" or "ping"
 * @property {unknown} value
 * @property {number} [epoch] On a board, that of the scene that the player saw
 * @property {number} [seconds] On a board, how long the clock has run since the last request
 */

/** @typedef {Spot & {key: number, face: string | null, hidden: boolean}} Card */

/**
 * @typedef {object} Pile As arrange.js makes it
 * @property {string} name "stock", "waste", a suit, a column's number, or "order"
 * @property {number} x
 * @property {number} y
 * @property {string | null} mark The drawing on the felt beneath it
 * @property {string | null} target What a move to it ends with
 * @property {string} label
 * @property {Card[]} cards Bottom first
 * @property {number} free The index of the lowest card that lifts
 */

export {};
