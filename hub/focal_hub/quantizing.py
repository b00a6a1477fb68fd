"""Turning an ONNX file's large weight matrices into 8-bit integers."""

import tempfile
from collections.abc import Sequence
from pathlib import Path


def quantize(source: Path, target: Path, *, keep: Sequence[str] = ()) -> None:
    """Write `source` to `target` with int8 matrix products, except for the nodes that `keep` names."""
    import onnx
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.quant_utils import add_pre_process_metadata

    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        # Only a constant is quantized, and a matrix that the graph slices or transposes is none until it is folded.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "folded.data")
        onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        folded = onnx.load(options.optimized_model_filepath)
        del folded.graph.value_info[:]  # The quantizer transposes weights, and would trip over their recorded shapes.
        add_pre_process_metadata(folded)
        quantize_dynamic(
            folded,
            target,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # Without VNNI instructions, sums of products of the full range overflow.
            nodes_to_exclude=[name + suffix for name in keep for suffix in ("", "_MatMul")],  # It renames a Gemm.
            use_external_data_format=Path(folder, "folded.data").stat().st_size > 2**31 - 2**28,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
