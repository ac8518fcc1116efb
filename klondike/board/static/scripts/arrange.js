// Where things lie on this screen. A narrow felt has no margins, and longer steps for bolder ranks.

/** @import { Pile, SentPile, Setup } from "./types.js" */

const GAP = 4; // between the piles of a narrow felt
const STRETCH = 1.5; // of the steps between its cards
const MARGIN = 15;

/**
 * @param {SentPile[]} sent
 * @param {Setup} setup
 * @param {boolean} narrow
 */
export function arrange(sent, setup, narrow) {
  const [cardWidth, cardHeight] = setup.card;
  let [width, height] = setup.size;
  const piles = sent.map(toPile);
  if (narrow) {
    const [first, second] = piles.filter(isColumn);
    const [left, pitch, closer] = [first.x, second.x - first.x, cardWidth + GAP];
    width = 7 * closer + GAP;
    height = first.y + (height - first.y - cardHeight) * STRETCH + cardHeight;
    for (const pile of piles) {
      const x = GAP + ((pile.x - left) / pitch) * closer;
      const room = pile.name === "waste" ? closer : width - x - closer;
      const spread = (pile.cards.at(-1) ?? pile).x - pile.x;
      const across = spread > 0 ? Math.min(STRETCH, room / spread) : 0;
      const y = pile.y > first.y ? first.y + (pile.y - first.y) * STRETCH : pile.y;
      for (const card of pile.cards) {
        card.x = x + (card.x - pile.x) * across;
        card.y = y + (card.y - pile.y) * (isColumn(pile) ? STRETCH : 1);
      }
      Object.assign(pile, { x, y });
    }
  }
  if (piles.some(({ name, cards }) => name === "order" || cards[0]?.hidden)) {
    const lowest = Math.max(...piles.map((pile) => (pile.cards.at(-1) ?? pile).y));
    height = Math.max(height, lowest + cardHeight + MARGIN);
  }
  return { piles, width, height };
}

/** @param {Pile} pile */
export const isColumn = (pile) => pile.name === pile.target;

/**
 * The card that a move takes, and the name of the pile that it points to.
 * @param {string} move
 */
export function ends(move) {
  const [card, target] = move.split(">");
  if (!target) return { card: null, pile: "stock" };
  return { card, pile: target === "F" ? card[1] : target };
}

/**
 * @param {SentPile} sent
 * @returns {Pile}
 */
function toPile([name, x, y, mark, spots, label]) {
  const cards = spots.map(([key, face, x, y, hidden]) => ({ key, face, x, y, hidden }));
  const column = /\d/.test(name);
  const target = column ? name : name.length === 1 ? "F" : null;
  let free = cards.length;
  if (column) free = cards.filter((card) => card.hidden || !card.face).length;
  else if (target || name === "waste") free -= 1;
  return { name, x, y, mark, target, label, cards, free };
}
