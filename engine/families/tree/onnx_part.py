"""Trees as one loop, which takes every row a step down every tree. Depth adds nothing to it."""

import numpy as np
from onnx import TensorProto, helper

from engine.core.arrays import Floats, Ints
from engine.families.tree.trees import Trees
from engine.files.models.onnx_graph import Value


def score(trees: Trees, features: Value) -> Value:
    graph, body, describe = features.graph, features.graph.inner(), helper.make_tensor_value_info
    step, going, nodes = (body.new_value(name) for name in ("step", "going", "nodes"))

    def of_nodes(table: Floats | Ints) -> Value:
        return body.op("Gather", table, nodes)

    values = body.op("GatherElements", features, of_nodes(trees.feature.clip(0)), axis=1)
    # A leaf always says no, and its skip is 0.
    is_no = values > of_nodes(np.where(trees.is_split, trees.threshold, -1e300))
    moved, still_going = nodes + is_no.where(of_nodes(trees.skip), 1), going.op("Identity")
    states = [
        [describe(flag.name, TensorProto.BOOL, []), describe(at.name, TensorProto.INT64, None)]
        for flag, at in ((going, nodes), (still_going, moved))
    ]
    inputs = [describe(step.name, TensorProto.INT64, []), *states[0]]
    loop = helper.make_graph(body.nodes, "one_step_down", inputs, states[1])
    roots = graph.op("Expand", trees.roots, features.columns([0]).op("Shape"))
    leaves = graph.op("Loop", len(trees.levels), True, roots, body=loop)
    shares = graph.op("Gather", (trees.counts / trees.sizes).T, leaves)
    return shares.op("ReduceSum", [1], keepdims=0) / float(len(trees.roots))
