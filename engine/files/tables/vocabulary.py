"""Words that tell what a column or a row is for."""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


LABELS = _set("class classes label labels target klasse classe clase etiqueta 类别 标签")
OUTCOMES = _set(
    "species outcome diagnosis survived survival churn churned exited attrition default variety "
    "cultivar response quality admit admitted fraud spam purchased disease stroke approved pass "
    "passed classification potability"
)
GROUPINGS = _set("category group type kind cluster result status grade rating decision segment")
COVARIATES = _set(
    "sex gender age year month day weekday date time fold split set train test chunk weight count "
    "note notes comment comments remark remarks name source unit units"
)
IDS = _set("id uid uuid idx rowid rownames rowname rownum rownumber 编号 序号")
# These name an id only if no value repeats.
SERIALS = _set(
    "index row rows no nr num number n obs observation case sample subproblem patient participant "
    "record serial key code item instance unnamed pid"
)
# These may run 1, 2, 3 and still be measurements.
MEASURES = _set("year age time t hour hours day days week month dose depth distance length size")
HEADINGS = LABELS | OUTCOMES | GROUPINGS | IDS | {"x", "y"}
TOTALS = _set(
    "total totals subtotal sum summe gesamt somme totale suma mean average avg mittelwert moyenne "
    "median min max sd std stdev count"
)
UNITS = _set(
    "mm cm m km µm um nm in ft mg g kg lb lbs ml l s ms sec min h hr d yr yrs years days hz khz v "
    "mv pa kpa k c °c °f deg % ppm usd eur unit units mmhg bpm - text string float int number"
)


def words(name: str) -> list[str]:
    """The lower-case words of a name such as PassengerId or sample_no."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
