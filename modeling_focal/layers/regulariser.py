"""Equation 3: the logical fact regulariser."""

from torch import Tensor, nn


def fact_regulariser(roles: Tensor, complete: Tensor, option_mask: Tensor, *, reduction: str) -> Tensor:
    """Compute 1 - cos(subject + predicate, object), per question: [batch].

    Args:
        roles: [batch, options, facts, 3, d], the encoder's states of subject, predicate and object.
        complete: [batch, options, facts], the facts that have all three.
        option_mask: [batch, options].
        reduction: `mean` over the complete facts of all the options' views, or the paper's `sum` over the facts
            of one view, averaged over the options.
    """
    subject, predicate, object_ = roles.float().unbind(-2)
    complete = complete & option_mask[..., None]
    total = ((1 - nn.functional.cosine_similarity(subject + predicate, object_, dim=-1)) * complete).sum((1, 2))
    count = complete.sum((1, 2)) if reduction == "mean" else option_mask.sum(1)
    return total / count.clamp(min=1)
