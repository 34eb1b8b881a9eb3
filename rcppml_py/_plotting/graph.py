"""The diagram of a factor graph."""

from typing import TYPE_CHECKING

import numpy as np

from rcppml_py._graph.nodes import FactorNet, InputNode, LayerNode, MergeNode, Node
from rcppml_py._plotting.drawing import escape_mathtext, get_or_create_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_factor_graph(net: FactorNet, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the nodes of a factor graph, from its inputs at the bottom to its output at the top.

    Args:
        net: The result of `factor_net`.
        ax: The axes to draw on; by default those of a new figure.
    """
    if not isinstance(net, FactorNet):
        raise TypeError(f"net must be the result of factor_net, not {type(net).__name__}")
    ax, positions = get_or_create_axes(ax), _compute_positions(net.output)
    boxes = {}
    for node, (x, y) in positions.items():
        label, color = _describe_node(net, node)
        style = {"boxstyle": "round,pad=0.4", "facecolor": (color, 0.2), "edgecolor": color}
        boxes[node] = ax.text(x, y, label, ha="center", va="center", fontsize="small", bbox=style)
    for node in positions:
        for source in node.sources:
            arrow = {"arrowstyle": "->", "color": "0.4"}
            ends = {"patchA": boxes[source].get_bbox_patch(), "patchB": boxes[node].get_bbox_patch()}
            ax.annotate("", positions[node], positions[source], arrowprops=arrow | ends)
    x_values, y_values = np.array(list(positions.values())).T
    ax.set(xlim=(x_values.min() - 0.6, x_values.max() + 0.6), ylim=(-0.5, y_values.max() + 0.5))
    ax.set_axis_off()
    return ax


def _compute_positions(output: Node) -> dict[Node, tuple[float, int]]:
    """A node is one level above its highest source. Each level is ordered by its sources' mean position."""
    levels: dict[Node, int] = {}
    for node in output.iter_nodes():
        levels[node] = max((levels[source] + 1 for source in node.sources), default=0)
    x_values: dict[Node, float] = {}
    for level in range(levels[output] + 1):
        targets = {
            node: float(np.mean([x_values[source] for source in node.sources])) if level else 0.0
            for node in levels
            if levels[node] == level
        }
        nodes = sorted(targets, key=targets.__getitem__)
        offsets = np.arange(len(nodes))
        spread = np.maximum.accumulate([targets[node] for node in nodes] - offsets) + offsets
        x_values |= zip(nodes, spread - spread.mean() + np.mean(list(targets.values())), strict=True)
    return {node: (x_values[node], level) for node, level in levels.items()}


def _describe_node(net: FactorNet, node: Node) -> tuple[str, str]:
    """Its label and its color."""
    if isinstance(node, InputNode):
        loss = node.arguments.get("loss")
        return escape_mathtext(net.get_name(node)) + (f"\n{loss}" if loss else ""), "C0"
    if isinstance(node, LayerNode):
        return f"{escape_mathtext(net.get_name(node))}\n{node.kind}, k = {node.rank}", "C1"
    return (node.kind, "C2") if isinstance(node, MergeNode) else ("condition", "C4")
