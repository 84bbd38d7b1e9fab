"""A BERT cross-encoder's published weights as an ONNX model with 8-bit matrices."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LARGEST_WEIGHT = 63  # with all 8 bits, sums overflow on processors without VNNI


def to_onnx(config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> bytes:
    """The model takes one pair's `input_ids` and `token_type_ids`, and gives its score."""
    graph = _Graph(weights, config["layer_norm_eps"])
    state = graph.embeddings()
    layers = config["num_hidden_layers"]
    for number in range(layers):
        layer = f"bert.encoder.layer.{number}"
        key, value = (graph.dense(f"{layer}.attention.self.{it}", state) for it in ("key", "value"))
        if number == layers - 1:  # only the first token is classified
            state = graph.node("Gather", state, graph.constant(np.array([0])), axis=1)
        query = graph.dense(f"{layer}.attention.self.query", state)
        heads = config["num_attention_heads"]
        mixed = graph.fused("MultiHeadAttention", query, key, value, num_heads=heads)
        state = graph.residual(f"{layer}.attention.output", mixed, state)
        wide = graph.fused("Gelu", graph.dense(f"{layer}.intermediate.dense", state))
        state = graph.residual(f"{layer}.output", wide, state)
    pooled = graph.node("Tanh", graph.dense("bert.pooler.dense", state))
    return graph.model(graph.dense("classifier", pooled))


class _Graph:
    """Each method adds operators, and gives the name of their output."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], epsilon: float) -> None:
        self._weights = weights
        self._epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        ids = [
            self.node("Cast", it, to=TensorProto.INT32) for it in ("input_ids", "token_type_ids")
        ]
        tables = [f"{it}_embeddings.weight" for it in ("word", "position", "token_type")]
        names = (*tables, "LayerNorm.weight", "LayerNorm.bias")
        constants = [self._weight(f"bert.embeddings.{name}") for name in names]
        name = self.fused("EmbedLayerNormalization", *ids, *constants, epsilon=self._epsilon)
        self._nodes[-1].output.append("lengths")  # unused, but the operator insists on it
        return name

    def dense(self, name: str, source: str) -> str:
        matrix = self._weights[f"{name}.weight"].astype(np.float32).T
        scales = np.abs(matrix).max(axis=0).clip(1e-8) / np.float32(_LARGEST_WEIGHT)
        parts = self.constant(np.rint(matrix / scales).astype(np.int8)), self.constant(scales)
        return self.fused("DynamicQuantizeMatMul", source, *parts, "", self._weight(f"{name}.bias"))

    def residual(self, name: str, source: str, skipped: str) -> str:
        norm = [self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]
        dense = self.dense(f"{name}.dense", source)
        return self.fused("SkipLayerNormalization", dense, skipped, *norm, epsilon=self._epsilon)

    def fused(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.node(operator, *inputs, domain=_FUSED, **attributes)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def model(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _weight(self, name: str) -> str:
        return self.constant(self._weights[name].astype(np.float32))
