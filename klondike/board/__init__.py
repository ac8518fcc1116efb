"""The game as the eye sees it: a still picture, a board to play on, and replays."""
