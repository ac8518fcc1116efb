"""How often a class's 95% interval holds the truth: python -m benchmarks.class_interval"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from klondike.experiments.statistics.clustered import Sample, contrast, mean

DEAL_SPREAD = 2.0  # on the logit scale: many deals are nearly sure, or nearly hopeless


class Classroom(NamedTuple):
    """Deals and students vary. The better a student is, the more deals they finish, in order."""

    students: int
    deals: int
    skill: float  # the average student's, on the logit scale; the strategy's is 0
    skill_spread: float = 0.7

    def hands(self, rng: np.random.Generator) -> tuple[Sample, Sample]:
        ease, talent = rng.normal(0, DEAL_SPREAD, self.deals), rng.normal(size=self.students)
        pace = expit(0.5 + talent + rng.normal(size=self.students))
        finished = np.arange(self.deals) < np.ceil(self.deals * pace)[:, None]
        player, deal = np.nonzero(finished)
        theirs = np.arange(self.deals)
        won = rng.random(len(deal)) < self._chance(ease[deal], talent[player])
        strategy = Sample(theirs, 0 * theirs, rng.random(self.deals) < expit(ease))
        return Sample(deal, player, won), strategy

    def coverage(self, classes: int) -> tuple[float, float, float]:
        """Of the class's rate, and of its gap to the strategy; and that interval's mean width."""
        rng = np.random.default_rng(0)
        ease, talent = rng.normal(size=(2, 400_000))
        truth = self._chance(DEAL_SPREAD * ease, talent).mean()
        rows = []
        for _ in range(classes):
            people, strategy = self.hands(rng)
            _, low, high = mean(people)
            gap = contrast("class", "strategy", [people, strategy._replace(weight=-1)])
            rows.append(
                (low <= truth <= high, gap.low <= truth - 0.5 <= gap.high, gap.high - gap.low)
            )
        of_rate, of_gap, width = np.mean(rows, axis=0)
        return of_rate, of_gap, width

    def _chance(
        self, ease: NDArray[np.float64], talent: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        return expit(ease + self.skill + self.skill_spread * talent)


if __name__ == "__main__":
    for students, deals in ((30, 5), (30, 10), (30, 30), (5, 10), (5, 30)):
        for skill in (0, -2):
            of_rate, of_gap, width = Classroom(students, deals, skill).coverage(1000)
            figures = f"rate {of_rate:.1%}, gap {of_gap:.1%}, ±{50 * width:.0f} points"
            print(f"{students} students, {deals} deals, skill {skill}: {figures}", flush=True)
