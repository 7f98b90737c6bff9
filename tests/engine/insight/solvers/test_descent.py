"""The solver's runs, the loss surface and the sigmoid, against textbook sums and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine.charts.chart import Dots, Guide, Scene
from engine.charts.scene import View
from engine.core.jobs import Cancelled, Job
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.insight.solvers import descent as descents
from engine.insight.solvers.animation import Animation
from engine.insight.solvers.descent import Descent, derivatives, record
from engine.insight.solvers.loss_surface import loss_surface
from engine.insight.solvers.race import Race
from engine.insight.solvers.race_results import results_sheet, verdict
from engine.insight.subproblem import part_names, subproblem_of
from engine.pipeline.outcome import compute_outcome
from engine.settings.settings import Settings


def descent_of(name="correlated", classes=2, size=80, part=0, noise=0.7, **settings):
    data = generate(Recipe(name, size, noise, classes))
    return Descent(subproblem_of(compute_outcome(data, Settings(**settings)), part))


def race_of(descent, start=None, race=False, measure="iterations"):
    return Race(descent, descent.runs(start, race), measure)


def textbook(descent, theta):
    """The binomial loss, gradient and Hessian, from the raw points."""
    data, l2 = descent.subproblem.outcome.data, descent.settings.value("l2")
    centred, y, m = data.points - data.points.mean(0), data.labels, len(data)
    x = np.column_stack([np.ones(m), centred / np.sqrt(centred.var(0).mean())])
    h, d = expit(x @ theta), np.diag([0.0, 1, 1])
    loss = np.logaddexp(0, (1 - 2 * y) * (x @ theta)).sum() + l2 / 2 * theta @ d @ theta
    return loss / m, (x.T @ (h - y) + l2 * d @ theta) / m, (x.T * (h * (1 - h)) @ x + l2 * d) / m


def test_recorded_steps_are_those_of_gradient_descent():
    descent = descent_of(solver="batch", step=0.5, iterations=30)
    run, theta = race_of(descent).own, np.zeros(3)
    assert run.iterations.tolist() == run.measures["passes"].tolist() == list(range(31))
    for index in range(31):
        loss, gradient, _ = textbook(descent, theta)
        assert run.thetas[index] == pytest.approx(theta)
        assert run.losses[index] == pytest.approx(loss)
        assert run.gradient_norms[index] == pytest.approx(np.linalg.norm(gradient))
        theta = theta - 0.5 * gradient


def test_derivatives_on_show_give_newtons_next_step():
    descent = descent_of()
    thetas = race_of(descent).own.thetas
    shown = derivatives(descent, thetas[1])
    for value, expected in zip(shown[1:], textbook(descent, thetas[1]), strict=True):
        assert value == pytest.approx(expected)
    assert thetas[2] == pytest.approx(thetas[1] - np.linalg.solve(shown.hessian, shown.gradient))


def test_racers_share_a_start_and_reach_the_optimum_of_scikit_learn():
    descent = descent_of(l2=1.0)
    race = race_of(descent, (0.0, -3.0, 3.0), race=True, measure="time")
    problem = descent.subproblem.problem
    reference = LogisticRegression(C=1, tol=1e-10).fit(problem.features.T, problem.labels)
    best = textbook(descent, np.r_[reference.intercept_, reference.coef_[0]])[0]
    assert len(race.runs) == 4
    for run in race.runs.values():
        assert run.thetas[0].tolist() == [0, -3, 3]
        assert run.losses[-1] == pytest.approx(best, rel=2e-3)
        assert (np.diff(run.measures["time"]) > 0).all()
        assert (race.index(run, 0), race.index(run, race.last)) == (0, len(run.losses) - 1)
    assert [run.status for run in race.runs.values()] == ["converged"] * 4
    assert race.iteration(race.moment_of(2)) == 2


def test_racers_have_one_finish_line_whatever_their_own_tolerances(monkeypatch):
    monkeypatch.setattr(descents, "RIVAL_SECONDS", 60.0)
    descent = descent_of(l2=1.0)
    race = race_of(descent, race=True)
    line = 1.001 * textbook(descent, descent.optimum()[0])[0]
    for run, row in zip(race.runs.values(), results_sheet(race, race.last).rows, strict=True):
        losses = [textbook(descent, theta)[0] for theta in run.thetas]
        finish = race.finishes[run.settings.value("solver")]
        assert losses[finish - 1] > line >= max(losses[finish:])
        assert (row[1], row[2].text) == (f"{run.iterations[finish]:,.0f}", "finished")
    assert "same finish line" in verdict(race).text
    assert not race_of(descent).finishes
    assert not race_of(descent_of("blobs", noise=0.1, l2=0, iterations=50), race=True).finishes


def test_a_long_run_keeps_few_steps_but_its_first_and_last():
    run = race_of(descent_of(solver="batch", step=1e-6, iterations=5000)).own
    assert len(run.thetas) < 400
    assert run.iterations[:65].tolist() == list(range(65))
    assert run.iterations[-1] == 5000


def test_a_slow_rival_times_out_but_the_chosen_solver_ends(monkeypatch):
    monkeypatch.setattr(descents, "RIVAL_SECONDS", 0.0)
    race = race_of(descent_of(), race=True)
    states = [row[2].text for row in results_sheet(race, race.last).rows]
    assert states == ["finished", "timed out", "timed out", "timed out"]


def test_a_run_stops_when_its_job_is_cancelled():
    descent, job = descent_of(), Job()
    job.cancel()
    with job.running(), pytest.raises(Cancelled):
        next(record(descent.loss, descent.settings, np.zeros(3)))


@pytest.mark.parametrize(
    ("settings", "start", "words"),
    [
        ({"line_search": False}, (0.0, -9.0, 9.0), "line search"),
        ({"solver": "batch", "step": 5.0, "loss_total": "sum", "iterations": 50}, None, "80 times"),
    ],
)
def test_divergence_is_explained_and_its_remedy_works(settings, start, words):
    notice = verdict(race_of(descent_of(**settings), start))
    assert notice.kind == "diverged"
    assert words in notice.text
    cured = race_of(
        descent_of(**{**settings, "iterations": "auto", **notice.remedy.settings}), start
    )
    assert verdict(cured).kind == "converged"


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
def test_the_model_of_each_step_has_that_steps_loss(algorithm):
    descent = descent_of("blobs", 3, algorithm=algorithm, l2=0, degree=2, noise=1)
    run, data = race_of(descent).own, descent.subproblem.outcome.data
    for theta, loss in zip(run.thetas[:4], run.losses, strict=False):
        probabilities = descent.model_at(theta).predict(data.points).per_class
        assert log_loss(data.labels, probabilities) == pytest.approx(loss)
    assert len(descent.parameter_names) == descent.loss.size


def test_under_a_strategy_one_binary_model_trains_and_the_others_stay():
    descent = descent_of("blobs", 3, part=1, strategy="ovo", test_share=0.2)
    subproblem, race = descent.subproblem, race_of(descent)
    fitted, outcome = subproblem.model.classifier.weights, subproblem.outcome
    assert part_names(subproblem.model)[1] == "A vs C"
    assert set(subproblem.focus) == set(
        np.flatnonzero((outcome.data.labels != 1) & ~outcome.is_test)
    )
    assert race.stand_in(0).classifier.weights == pytest.approx(fitted * [[1], [0], [1]])
    assert descent.model_at(race.theta(race.last)).classifier.weights == pytest.approx(fitted, 1e-4)


@pytest.mark.parametrize("algorithm", ["logistic", "ordinal"])
def test_a_racers_line_is_where_its_model_is_undecided(algorithm):
    descent = descent_of(algorithm=algorithm, scale="standard", iterations=5)
    race = race_of(descent, race=True)
    for line, run in zip(race.boundaries(2), race.runs.values(), strict=True):
        answer = descent.model_at(run.thetas[2]).predict(np.column_stack([line.x, line.y]))
        assert answer.per_class == pytest.approx(np.full((2, 2), 0.5))


@pytest.mark.parametrize(("size", "error"), [(80, 0.03), (20_000, 0.08)])
def test_contours_lie_where_the_loss_has_their_level(size, error):
    descent = descent_of(size=size)
    surface = loss_surface(descent, (1, 2))
    assert (surface.sampled < size) == (size > 80)
    assert textbook(descent, surface.optimum)[1] == pytest.approx(np.zeros(3), abs=1e-7)
    for level, ring in zip(surface.levels, surface.rings, strict=True):
        for x, y in ring.T[::18]:
            if np.hypot(x, y) < 20 * surface.reach:
                rise = textbook(descent, np.array(surface.start_at(x, y)))[0] - surface.lowest
                assert rise == pytest.approx(level - surface.lowest, rel=error)


@pytest.mark.parametrize(
    ("algorithm", "classes"), [("logistic", 2), ("logistic", 4), ("ordinal", 4)]
)
def test_points_sit_at_their_predicted_probabilities(algorithm, classes):
    descent = descent_of("bands", classes, algorithm=algorithm)
    data, model = descent.subproblem.outcome.data, descent.subproblem.model
    chart = descent.own.score_chart(descent, descent.optimum()[0], 1)
    probabilities = model.predict(data.points).per_class
    dots = [layer for layer in chart.layers if isinstance(layer, Dots) and layer.marker != "ring"]
    assert len(dots) == classes
    for label, layer in enumerate(dots):
        expected = probabilities[data.labels == label, label if algorithm == "ordinal" else 1]
        assert layer.y == pytest.approx(expected, abs=1e-5)
    if algorithm == "ordinal":
        # At the origin the score is zero, so the thresholds are the cumulative log-odds there.
        below = model.predict(np.zeros((1, 2))).per_class[0].cumsum()[:-1]
        cuts = [layer.position for layer in chart.layers if isinstance(layer, Guide)]
        assert expit(cuts) == pytest.approx(below, rel=1e-3)


def test_a_film_runs_from_the_start_to_the_end():
    race = race_of(descent_of(solver="batch", step=0.1, iterations=300))
    animation = Animation(race, View())
    frames = list(animation)
    assert len(frames) == len(animation) <= 48
    assert [frames[0][0].title, frames[-1][0].title] == [
        "Batch gradient, step 0 of 300",
        "Batch gradient, step 300 of 300",
    ]
    first = frames[0][0].layers[0]
    assert isinstance(first, Scene)
    assert not first.model.classifier.weights.any()
