"""Turning an ONNX file's large weight matrices into 8-bit integers."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_BLOCK = 32  # So many weights share a scale, where only the weights are int8.


def quantize(source: Path, target: Path, *, keep: Sequence[str] = (), inputs_too: bool = True) -> None:
    """Write `source` to `target` with int8 matrices, except for the nodes that `keep` names.

    With `inputs_too`, what they multiply is made int8 as well, with one scale per tensor. That is faster, and coarser.
    """
    import onnx
    import onnxruntime

    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        # Only a constant is quantized, and a matrix that the graph slices or transposes is none until it is folded.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "folded.data")
        onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        folded = onnx.load(options.optimized_model_filepath)
        del folded.graph.value_info[:]  # The quantizer transposes weights, and would trip over their recorded shapes.
        is_large = Path(folder, "folded.data").stat().st_size > 2**31 - 2**28
    excluded = [name + suffix for name in keep for suffix in ("", "_MatMul")]  # The quantizer renames a Gemm.
    (_with_inputs if inputs_too else _weights_only)(folded, target, excluded, is_large=is_large)


def _with_inputs(model: Any, target: Path, excluded: list[str], *, is_large: bool) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.quant_utils import add_pre_process_metadata

    add_pre_process_metadata(model)
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,  # Without VNNI instructions, sums of products of the full range overflow.
        nodes_to_exclude=excluded,
        use_external_data_format=is_large,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _weights_only(model: Any, target: Path, excluded: list[str], *, is_large: bool) -> None:
    # Unless the root logger has a handler, this import gives it one, and lets every library's notices through.
    logging.root.addHandler(placeholder := logging.NullHandler())
    try:
        from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
    finally:
        logging.root.removeHandler(placeholder)

    quantizer = MatMulNBitsQuantizer(model, bits=8, block_size=_BLOCK, is_symmetric=True, nodes_to_exclude=excluded)
    quantizer.model.replace_gemm_with_matmul()
    quantizer.process()
    quantizer.model.save_model_to_file(str(target), is_large)
