"""A coefficient table's part in the report."""

from typing import Any

from engine.insight.reports.coefficient_table import CoefficientTable
from engine.insight.reports.findings import Findings
from engine.model.standard_errors import StandardError, StandardErrors


def error_keys(errors: StandardErrors | None, intercepts: str = "intercept_se") -> dict[str, Any]:
    def numbers(entries: list[StandardError]) -> list[float | None]:
        return [None if isinstance(entry, str) else entry for entry in entries]

    if errors is None:
        return {}
    coef = list(map(numbers, errors.coef))
    totals = {"deviance": errors.deviance, "aic": errors.aic}
    return {intercepts: numbers(errors.intercept), "coef_se": coef, **totals}


def with_table(found: Findings, table: CoefficientTable) -> Findings:
    lines, errors = dict(found.lines), table.parts[0].errors
    if errors and len(table.parts) == 1:
        lines |= {"Deviance": f"{errors.deviance:.7g}", "AIC": f"{errors.aic:.7g}"}
    # A penalty is the default, and no cause for a notice.
    if any(notice.kind == "penalised" for notice in table.notices):
        lines["Standard errors"] = "need --l2 0"
    return Findings(
        {**found.keys, "coefficient_table": table.records()},
        lines,
        [*found.tables, *table.number_tables()],
        [notice for notice in table.notices if notice.kind not in ("penalised", "on-plane")],
    )
