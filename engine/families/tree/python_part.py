"""Trees in an exported Python module, as tables: nested `if`s would fail on deep ones."""

from engine.families.tree.trees import Trees
from engine.files.models.python_file import Code
from engine.model.model import Model

_SCORE = '''
def score(z, feature, threshold, skip, counts, roots):
    """The mean of the class shares of the leaves that each row ends in.

    A node asks whether its feature <= its threshold. Yes leads to the next node, and no to the one
    that is `skip` further on. A leaf's feature is -1.
    """
    total = np.zeros((len(z), len(counts)))
    for root in roots:
        node = np.full(len(z), root)
        while len(rows := np.flatnonzero(feature[node] >= 0)):
            at = node[rows]
            node[rows] += np.where(z[rows, feature[at]] <= threshold[at], 1, skip[at])
        total += (counts[:, node] / counts[:, node].sum(axis=0)).T
    return total / len(roots)
'''


def code(trees: Trees, model: Model) -> Code:
    names = "feature", "threshold", "skip", "counts", "roots"
    return Code((_SCORE,), {name: getattr(trees, name) for name in names})
