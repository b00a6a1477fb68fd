"""Our masks are dropout, in the layers and in attention."""

import pytest
import torch
from torch.testing import assert_close

from modeling_focal.backbones import block_attention
from modeling_focal.backbones.block_attention import BlockDiagonal
from modeling_focal.backbones.dropout import Dropout
from tests.samples import QUESTIONS, batch_of, build, checkpoint_activations


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_it_drops_its_share_keeps_the_mean_and_follows_torchs_seed(rate):
    layer, ones = Dropout(rate), torch.ones(401, 499, requires_grad=True)
    torch.manual_seed(0)
    first, second = layer(ones), layer(ones)
    assert first.unique().tolist() == pytest.approx([0, 1 / (1 - rate)], rel=1e-4)
    assert (first == 0).float().mean() == pytest.approx(rate, abs=0.005)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(rate**2, abs=0.005)
    assert_close(torch.autograd.grad(first.sum(), ones)[0], first)
    torch.manual_seed(0)
    assert layer(ones).equal(first) and layer.eval()(ones).equal(ones) and not Dropout(1.0)(ones).any()


def test_attention_by_block_is_torchs_over_the_whole_mask_with_the_same_weights_dropped(monkeypatch):
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 1, 2, 7, 4)
    masks, kept = torch.randn(2, 1, 4, 4), torch.rand(2, 4, 4) > 0.5
    monkeypatch.setattr(block_attention, "draw_mask", lambda shape, _: (kept[:, : shape[1], : shape[1]], 2.0))
    whole, whole_kept = torch.full((7, 7), -torch.inf), torch.zeros(2, 7, 7)
    whole[:4, :4], whole[4:, 4:] = masks[0, 0], masks[1, 0, :3, :3]
    whole_kept[:, :4, :4], whole_kept[:, 4:, 4:] = kept, kept[:, :3, :3]
    weights, mask = (query @ key.mT * 0.3 + whole).softmax(-1), BlockDiagonal.of(masks, [4, 3])
    for rate, expected in ((0.0, weights), (0.5, weights * whole_kept * 2)):
        found = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask, dropout_p=rate, scale=0.3)
        assert_close(found, expected @ value)
    assert (mask + 0).isnan().all()


@pytest.mark.parametrize("reentrant", [False, True])
def test_activation_checkpointing_draws_the_same_masks_again(bert, reentrant):
    model, processor = build(bert, option_encoding="shared")
    layers = [module for module in model.encoder.modules() if isinstance(module, torch.nn.Dropout)]
    assert {type(layer) for layer in layers} == {Dropout}
    for layer in layers:
        layer.p = 0.3

    def gradients(seed):
        torch.manual_seed(seed)
        model.train().zero_grad()
        model(**batch_of(processor, *QUESTIONS)).loss.backward()
        return torch.cat([weight.grad.flatten() for weight in model.parameters()])

    expected = gradients(0)
    checkpoint_activations(model, {"use_reentrant": reentrant})
    assert_close(gradients(0), expected)
    assert not torch.allclose(gradients(1), expected)
