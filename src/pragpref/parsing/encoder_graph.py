"""A BERT model's weights as a graph for ONNX Runtime.

The graph is built here because tuned encoders have no ONNX file to download. It takes 0.1 seconds.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

# Unless this is set before its import, ONNX Runtime sends usage data to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

_HEADS, _EPSILON = 12, 1e-12
_FUSED = "com.microsoft"  # The domain of ONNX Runtime's operators for transformers.
# Weights use 7 of their 8 bits, since sums of larger products overflow on CPUs without VNNI.
_LARGEST = 63


class Bert:
    """The first `layers` of the model in a file, with `changes` added to its weights."""

    def __init__(
        self, file: str, layers: int, changes: Mapping[str, NDArray[Any]], *, quantized: bool
    ) -> None:
        stored = safe_open(file, "numpy")
        # The table of words is most of the file, so it stays on disk and rows are read as needed.
        self._words = stored.get_slice("embeddings.word_embeddings.weight")
        self._positions = (
            stored.get_tensor("embeddings.position_embeddings.weight")
            + stored.get_tensor("embeddings.token_type_embeddings.weight")[0]
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = _Graph(stored, changes, quantized).serialize(layers)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def run(self, ids: Sequence[int]) -> NDArray[np.float32]:
        """The vectors of one sequence's tokens. One at a time needs no padding."""
        words = np.concatenate([self._words[each : each + 1] for each in ids])
        inputs = {"words": words[None], "positions": self._positions[None, : len(ids)]}
        return np.asarray(self._session.run(None, inputs)[0][0])


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, stored: Any, changes: Mapping[str, NDArray[Any]], quantized: bool) -> None:
        self._stored, self._changes, self._quantized = stored, changes, quantized
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialize(self, layers: int) -> bytes:
        tokens = self._add_and_norm("words", "positions", "embeddings")
        for number in range(layers):
            tokens = self._layer(tokens, f"encoder.layer.{number}")
        *inputs, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", "width"])
            for name in ("words", "positions", tokens)
        )
        graph = helper.make_graph(self._nodes, "bert", inputs, [output], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _layer(self, tokens: str, name: str) -> str:
        parts = [
            self._dense(tokens, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        attended = self._node("MultiHeadAttention", *parts, num_heads=_HEADS)
        projected = self._dense(attended, f"{name}.attention.output.dense")
        tokens = self._add_and_norm(projected, tokens, f"{name}.attention.output")
        hidden = self._node("Gelu", self._dense(tokens, f"{name}.intermediate.dense"))
        projected = self._dense(hidden, f"{name}.output.dense")
        return self._add_and_norm(projected, tokens, f"{name}.output")

    def _dense(self, tokens: str, name: str) -> str:
        weight, bias = self._weights(name)
        if not self._quantized:
            product = self._node("MatMul", tokens, weight.T, domain="")
            return self._node("Add", product, bias, domain="")
        scale = np.abs(weight).max(1) / _LARGEST
        rounded = np.round(weight.T / scale).astype(np.int8)
        return self._node("DynamicQuantizeMatMul", tokens, rounded, scale, "", bias)

    def _add_and_norm(self, tokens: str, residual: str, name: str) -> str:
        weights = self._weights(f"{name}.LayerNorm")
        return self._node("SkipLayerNormalization", tokens, residual, *weights, epsilon=_EPSILON)

    def _weights(self, name: str) -> list[NDArray[np.float32]]:
        names = (f"{name}.weight", f"{name}.bias")
        return [self._stored.get_tensor(each) + self._changes.get(each, 0) for each in names]

    def _node(
        self, operator: str, *inputs: str | NDArray[Any], domain: str = _FUSED, **attributes: Any
    ) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"output{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name
