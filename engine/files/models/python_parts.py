"""The text that exported Python modules share. Arrays have one row per point.

`scores(z)` gives the values, their strengths in a tie, and whether each says yes. A rule's `decide`
takes those three.
"""

from engine.model.rules import Unit

SCALE = "z = np.clip((z - CENTRE) / SPREAD, -FARTHEST, FARTHEST)"
PROJECT = "z = z @ PROJECTION.T"
POLYNOMIAL = "z = polynomial(z)"

EXPAND = '''
def polynomial(z):
    """All products of the columns up to DEGREE, lowest degree first."""
    terms = []
    for degree in range(1, DEGREE + 1):
        terms += itertools.combinations_with_replacement(range(z.shape[1]), degree)
    return np.column_stack([z[:, term].prod(axis=1) for term in terms])
'''

FIRST_BEST = '''
def first_best(values, tolerance=TOLERANCE):
    """The column of each row's highest value. A tie goes to the first."""
    return (values >= values.max(axis=1, keepdims=True) - tolerance).argmax(axis=1)
'''

SOFTMAX = '''
def level_ties(values, tolerance=TOLERANCE):
    """Make the values that tie for the top equal, so that their probabilities are too."""
    top = values.max(axis=1, keepdims=True)
    return np.where(values >= top - tolerance, top, values)


def softmax(values):
    weights = np.exp(values - values.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
'''

LOG_SIGMOID = """
def log_sigmoid(values):
    return -np.logaddexp(0, -values)
"""

SCORES = '''
def scores(z):
    """The scores, their strengths in a tie, and whether each says yes."""
    values = score(z, **MODEL)
    return values, values, values > TOLERANCE
'''

COMBINED_SCORES = '''
def scores(z):
    """Each binary model's margin, its strength in a tie, and whether it says yes."""
    margins = np.hstack([np.diff(score(z, **model), axis=1) for model in MODELS])
    return margins, margins, margins > TOLERANCE
'''

LOG_ODDS = {
    Unit.LOG_ODDS: "def log_odds(margins):\n    return margins",
    Unit.SHARE: '''
def log_odds(margins):
    """A margin is the positive side's share less the negative side's."""
    with np.errstate(divide="ignore"):
        return np.clip(2 * np.arctanh(np.clip(margins, -1, 1)), -1e30, 1e30)
''',
}

HIGHEST = '''
def decide(values, strength, says_yes):
    """The class with the highest score wins."""
    return first_best(strength), %s
'''

THRESHOLDS = '''
def decide(s, strength, says_yes):
    """P(class <= j) = sigmoid(THRESHOLDS[j] - s), and a class gets the difference of two."""
    edges = np.concatenate([[-np.inf], THRESHOLDS, [np.inf]])
    low, high = edges[:-1], edges[1:]
    # The logarithm of sigmoid(high - s) - sigmoid(low - s), in a form that loses no digits.
    with np.errstate(divide="ignore"):
        log_p = log_sigmoid(high - s) + log_sigmoid(s - low) + np.log(-np.expm1(low - high))
    return first_best(log_p), softmax(level_ties(log_p))
'''

ONE_VS_REST = '''
def decide(values, strength, says_yes):
    """One-vs-rest: the strongest claim wins."""
    winner = first_best(strength)
    if CLAIMANTS < len(TRAINED):  # The last class has no model, and takes what nobody claims.
        winner[~says_yes.any(axis=1)] = CLAIMANTS
        values = np.column_stack([values, -values.max(axis=1)])
    return winner, %s
'''
NORMALISED = "softmax(log_sigmoid(level_ties(log_odds(values), 2 * TOLERANCE)))"

ONE_VS_ONE = '''
def credit(to_first, to_second):
    """Add up, for each class, what every pair gives to its two classes."""
    first, second = np.eye(len(TRAINED))[np.transpose(PAIRS)]
    return to_first @ first + to_second @ second


def decide(values, strength, says_yes):
    """One-vs-one: most pairs won, then the highest summed strength, then the first class."""
    wins, confidence = credit(~says_yes, says_yes), credit(-strength, strength)
    leading = wins == wins.max(axis=1, keepdims=True)
    winner = first_best(np.where(leading, confidence, -np.inf))
%s
'''
WINS_AS_SCORES = "    return winner, wins + confidence / (3 * (np.abs(confidence) + 1))"
COUPLED = """\
    # A class's probability is in proportion to 1 / (1 + the summed odds against it).
    odds = np.exp(np.clip(log_odds(values), -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))
    p = 1 / (1 + credit(odds, 1 / odds))
    p /= p.sum(axis=1, keepdims=True)
    # Where that disagrees with the vote, the winner trades places with the likeliest class.
    each, likeliest, top = np.arange(len(p)), first_best(p, 1e-12), p.max(axis=1)
    p[each, likeliest] = p[each, winner]
    p[each, winner] = top
    return winner, p"""

NUMBERS = """
def encode(rows):
    rows = np.array(rows, dtype=float, ndmin=2)
    if rows.shape == (1, 0):
        rows = rows.reshape(0, len(FEATURES))
    if rows.shape[1:] != (len(FEATURES),) or not np.isfinite(rows).all():
        raise ValueError(f"Each row must have one finite number for each of {FEATURES}.")
    return rows
"""

CELLS = '''
def spelling(cell):
    """The same for a category's text in any case, and for 2, 2.0 and "2"."""
    try:
        return str(cell).casefold() if isinstance(cell, (bool, np.bool_)) else float(cell)
    except (TypeError, ValueError):
        return "".join(str(cell).casefold().split())


def terms(name, cell):
    """A number as it is, or a category as a 0/1 indicator for each value after the first."""
    value, categories = spelling(cell), CATEGORIES.get(name)
    is_blank = cell is None or value != value or value in ("", *map(spelling, BLANKS.get(name, ())))
    if categories:
        places = [i for i, each in enumerate(categories) if each == cell]
        places += [i for i, each in enumerate(categories) if spelling(each) == value]
        if places and not is_blank:
            return [float(i == places[0]) for i in range(1, len(categories))]
    elif isinstance(value, float) and np.isfinite(value) and not is_blank:
        return [value]
    if FILL is None or not (is_blank or categories):
        raise ValueError(f"{name!r} must be {categories or 'a finite number'}, not {cell!r}.")
    return [np.nan] * (len(categories) - 1 if categories else 1)


def encode(rows):
    rows = np.array(rows, dtype=object, ndmin=2)
    if rows.size and rows.shape[1:] != (len(FEATURES),):
        raise ValueError(f"Each row must have a value for each of {FEATURES}.")
    rows = rows.reshape(-1, len(FEATURES))
    x = [[term for pair in zip(FEATURES, row) for term in terms(*pair)] for row in rows]
    x = np.reshape(x, (-1, len(CENTRE)))
    return x if FILL is None else np.where(np.isnan(x), FILL, x)
'''

PREDICT = '''
def classify(rows):
    rows = encode(rows)
    winners, table = np.zeros(len(rows), int), np.zeros((len(rows), len(CLASSES)))
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        winners[batch], per_class = decide(*scores(prepare(rows[batch])))%s
        table[batch, TRAINED] = per_class
    return np.array(CLASSES, dtype=object)[TRAINED][winners], table


def predict(rows):
    """The name of each row's class. A row has one value for each of FEATURES."""
    return classify(rows)[0]


def %s(rows):
    """For each row, one %s for each of CLASSES."""
    return classify(rows)[1]
'''
ABOVE_THRESHOLD = """
        # The threshold overrules that. The factor keeps rounding from passing it.
        winners[batch] = per_class[:, 1] > THRESHOLD * %r"""
BELOW_ALL = """
        table[batch] = per_class.min(axis=1, keepdims=True) - 1  # For classes without points."""
