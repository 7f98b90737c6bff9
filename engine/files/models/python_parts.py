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
        return 2 * np.arctanh(np.clip(margins, -1, 1))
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

PREDICT = '''
def classify(rows):
    rows = np.array(rows, dtype=float, ndmin=2)
    if rows.shape == (1, 0):
        rows = rows.reshape(0, len(FEATURES))
    if rows.shape[1:] != (len(FEATURES),) or not np.isfinite(rows).all():
        raise ValueError(f"Each row must have one finite number for each of {FEATURES}.")
    winners, table = np.zeros(len(rows), int), np.zeros((len(rows), len(CLASSES)))
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        winners[batch], per_class = decide(*scores(prepare(rows[batch])))%s
        table[batch, TRAINED] = per_class
    return np.array(CLASSES, dtype=object)[TRAINED][winners], table


def predict(rows):
    """The name of each row's class. A row has one number for each of FEATURES."""
    return classify(rows)[0]


def %s(rows):
    """For each row, one %s for each of CLASSES."""
    return classify(rows)[1]
'''
BELOW_ALL = """
        table[batch] = per_class.min(axis=1, keepdims=True) - 1  # For classes without points."""
