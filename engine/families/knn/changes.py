"""Finding what an edit changed, and which answers of a k-NN model that can affect."""

from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, blocks
from engine.data.dataset import row_hashes
from engine.families.knn.fit import Neighbours
from engine.families.knn.search import norm
from engine.model.model import Model

# Past this many changed points, starting afresh is as quick as tracing them.
_MOST_CHANGES = 200


def match(old: Floats, new: Floats) -> Ints:
    """For each column of `new`, an equal column of `old` or −1. None is used twice."""
    before, after = old.shape[1], new.shape[1]
    shared, sources = min(before, after), np.arange(after)
    differs = _differing(old[:, :shared], new[:, :shared])
    sources[shared:] = -1
    if len(differs) <= 4:
        sources[differs] = -1
        return sources
    # Taking out or putting back one run of rows leaves the rest equal when read from the end.
    start = int(differs[0])
    tail = shared - start
    if before != after and not len(_differing(old[:, before - tail :], new[:, after - tail :])):
        sources[start:] = -1
        sources[after - tail :] = np.arange(before - tail, before)
        return sources
    unused = np.concatenate([differs, np.arange(shared, before)])
    unmatched = np.concatenate([differs, np.arange(shared, after)])
    found = _match_by_hash(old.take(unused, 1), new.take(unmatched, 1))
    sources[unmatched] = np.where(found < 0, -1, unused[found])
    return sources


def _differing(old: Floats, new: Floats) -> Ints:
    differs = np.zeros(old.shape[1], bool)
    for block in blocks(len(differs), len(old)):
        differs[block] = np.not_equal(old[:, block], new[:, block], order="C").any(0)
    return np.flatnonzero(differs)


def _match_by_hash(old: Floats, new: Floats) -> Ints:
    old_keys, new_keys = row_hashes(old.T), row_hashes(new.T)
    old_order, new_order = old_keys.argsort(), new_keys.argsort()
    old_keys, new_keys = old_keys[old_order], new_keys[new_order]
    # The n-th of some equal columns pairs with the n-th on the other side.
    rank = np.arange(len(new_keys)) - new_keys.searchsorted(new_keys)
    places = old_keys.searchsorted(new_keys) + rank
    sources = np.empty(len(new_keys), np.intp)
    sources[new_order] = np.append(old_order, -1).take(places, mode="clip")
    sources[new_order[old_keys.take(places, mode="clip") != new_keys]] = -1
    sources[_differing(old.take(sources, 1), new)] = -1
    return sources


class Changes(NamedTuple):
    """The training points that came or went, and the group that each is searched in."""

    features: Floats
    groups: Ints
    metric: str

    def reached(self, queries: Floats, reach: Floats) -> Bools:
        """Mark the queries with a change within their `reach`, which has a row per group."""
        marks = np.zeros(queries.shape[1], bool)
        for point, group in zip(self.features.T, self.groups, strict=True):
            for block in blocks(len(marks), len(queries)):
                distances = norm(queries[:, block] - point[:, None], self.metric)
                marks[block] |= distances <= reach[group, block]
        return marks


def changes_between(old: Model, new: Model) -> Changes | None:
    """What changed, or None unless both are k-NN models that differ in only a few points."""
    was, now = old.classifier, new.classifier
    if not (isinstance(was, Neighbours) and isinstance(now, Neighbours)):
        return None
    same_rules = was.rules == now.rules and old.threshold == new.threshold
    if not (same_rules and np.array_equal(old.present, new.present)):
        return None
    if not _same_steps(old, new) or abs(len(was.labels) - len(now.labels)) > _MOST_CHANGES:
        return None
    sources = match(was.features, now.features)
    came = np.flatnonzero((sources < 0) | (was.labels.take(sources) != now.labels))
    sources[came] = len(was.labels)
    stayed = np.zeros(len(was.labels) + 1, bool)
    stayed[sources] = True
    went = np.flatnonzero(~stayed[:-1])
    if len(came) + len(went) > _MOST_CHANGES:
        return None
    labels = np.concatenate([was.labels[went], now.labels[came]])
    features = np.hstack([was.features[:, went], now.features[:, came]])
    return Changes(features, labels * (now.group_count > 1), now.metric)


def _same_steps(old: Model, new: Model) -> bool:
    """Distances from before hold only if points are still turned into the same features."""
    return len(old.steps) == len(new.steps) and all(map(_same_fields, old.steps, new.steps))


def _same_fields(old: Any, new: Any) -> bool:
    return type(old) is type(new) and all(
        np.array_equal(getattr(old, field.name), getattr(new, field.name)) for field in fields(old)
    )
