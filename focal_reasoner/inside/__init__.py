"""What a model computes for a question, in that question's words: attention, gates and states."""

from .drawing import draw_graph
from .inspection import OptionInside, look_inside
from .words import Word

__all__ = ["OptionInside", "Word", "draw_graph", "look_inside"]
