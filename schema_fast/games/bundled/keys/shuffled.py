"""The same game, in a guise that the seed chooses."""

from schema_fast.games.bundled.keys.game import Game


class Shuffled(Game):
    is_shuffled = True
