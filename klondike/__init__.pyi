"""The public names, which __init__.py imports on first use."""

from . import strategies as strategies
from .analysis.chances import chance as chance
from .analysis.reviews import Review as Review
from .analysis.reviews import review as review
from .board.advice import Advice as Advice
from .board.advice import hint as hint
from .board.history.folder import hands as hands
from .board.rendering.picture import Picture as Picture
from .board.rendering.picture import picture as picture
from .board.widgets.board import Board as Board
from .board.widgets.board import play as play
from .board.widgets.replay import Replay as Replay
from .board.widgets.replay import replay as replay
from .classroom.challenge.challenge import Challenge as Challenge
from .classroom.tournament.standings import Tournament as Tournament
from .classroom.tournament.tournament import tournament as tournament
from .engine.cards import Card as Card
from .engine.deals import Deal as Deal
from .engine.game import Game as Game
from .engine.moves import IllegalMove as IllegalMove
from .engine.moves import Move as Move
from .engine.rules import Rules as Rules
from .engine.rules import UnsupportedRule as UnsupportedRule
from .engine.view import View as View
from .experiments.compare import compare as compare
from .experiments.interrupts import interrupted as interrupted
from .experiments.results import Results as Results
from .experiments.statistics.intervals import Difference as Difference
from .experiments.verdicts import Verdicts as Verdicts
from .experiments.verdicts import solve_many as solve_many
from .languages.catalogue import set_language as set_language
from .solver import Answer as Answer
from .solver import Mistake as Mistake
from .solver import find_mistake as find_mistake
from .solver import judge_moves as judge_moves
from .solver import solve as solve
from .strategies.autoplay import Strategy as Strategy
from .strategies.autoplay import StrategyError as StrategyError
from .strategies.autoplay import autoplay as autoplay
from .strategies.scored.facts import Facts as Facts
from .strategies.scored.scoring import NEVER as NEVER
from .strategies.scored.scoring import Scored as Scored
from .strategies.scored.scoring import scored as scored
from .strategies.scored.useful import useful_moves as useful_moves

__version__: str
