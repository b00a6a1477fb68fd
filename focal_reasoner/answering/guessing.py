"""The guess for a question that the prover leaves open: the model's best option among those not ruled out."""

from collections.abc import Callable, Collection, Sequence

from modeling_focal.processing.ties import best_options


def guessed_options(
    scores: Sequence[float], excluded: Collection[int], best: Callable[[Sequence[float]], list[int]] = best_options
) -> list[int]:
    """List the best option that is not excluded. There are several in a tie, and none if all are excluded.

    `best` lists the positions of the highest among some probabilities, and so decides what counts as a tie.
    """
    left = [option for option in range(len(scores)) if option not in excluded]
    return [left[position] for position in best([scores[option] for option in left])] if left else []
