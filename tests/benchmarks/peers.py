"""The same models in scikit-learn and statsmodels."""

import pkgutil
import warnings

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.harness import timed

warnings.simplefilter("ignore")
SAMPLE = 10_000


def _classifier(settings):
    value = settings.value
    depth = None if value("max_depth") == "none" else value("max_depth")
    return {
        "logistic": lambda: LogisticRegression(C=1 / value("l2"), max_iter=1000),
        "least-squares": lambda: RidgeClassifier(1e-9),
        "lda": LinearDiscriminantAnalysis,
        "qda": QuadraticDiscriminantAnalysis,
        "naive-bayes": GaussianNB,
        "knn": lambda: KNeighborsClassifier(
            value("k"),
            weights="distance" if value("weighted") else "uniform",
            metric=value("metric"),
        ),
        "svm": lambda: SVC(C=value("cost")),
        "tree": lambda: DecisionTreeClassifier(max_depth=depth, random_state=0),
        "forest": lambda: RandomForestClassifier(value("trees"), max_depth=depth, random_state=0),
        "network": lambda: MLPClassifier(
            (8, 8), "tanh", solver="lbfgs", alpha=value("l2"), random_state=0
        ),
        "estimator": lambda: pkgutil.resolve_name(settings.code)(),
    }.get(settings.algorithm, lambda: None)()


def has_model(settings):
    return _classifier(settings) is not None


def pipeline(data, settings, **options):
    """Scale, expand and classify as `settings` say. `options` go to the classifier."""
    classifier = _classifier(settings).set_params(**options)
    if settings.strategy != "native":
        wrapper = {"ovr": OneVsRestClassifier, "ovo": OneVsOneClassifier}[settings.strategy]
        classifier = wrapper(classifier)
    if not settings.keeps_angles:
        steps = [StandardScaler()]
    elif settings.algorithm == "knn":
        steps = []
    else:
        centre, spread = data.points.mean(0), np.sqrt(data.points.var(0).mean())
        steps = [FunctionTransformer(lambda points: (points - centre) / spread)]
    if settings.degree > 1:
        steps.append(PolynomialFeatures(settings.degree, include_bias=False))
    return make_pipeline(*steps, classifier)


def check(fitted, model, data):
    """The same classes but for ties or, where chance has a part, about as many right."""
    rows = slice(None, None, 1 + len(data) // 2000)
    points, labels = data.points[rows], data.labels[rows]
    answer, theirs = model.predict(points), fitted.predict(points)
    ours, top = answer.labels, np.sort(answer.per_class, 1)
    if model.settings.family.is_random:
        assert (ours == labels).mean() > (theirs == labels).mean() - 0.08, "worse than the peer"
    else:
        clear = (answer.ambiguity == 0) & (top[:, -1] > top[:, -2])
        assert (ours == theirs)[clear].mean() > 0.98, "differs from the peer"


def canvas_seconds(fitted, data, plane, view):
    """A fit, and an answer for every pixel. Over 0.3 s, that is scaled up from `SAMPLE` of them."""
    fitting, _ = timed(lambda: fitted.fit(data.points, data.labels), 0.03)
    predict, pixels = getattr(fitted, "predict_proba", fitted.predict), view.width * view.height

    def predicting(step):
        rows, columns = np.divmod(np.arange(0, pixels, step), view.width)
        points = np.ascontiguousarray(plane.points(view.x(columns), view.y(rows)))
        return timed(lambda: predict(points), 0.03, warm=True)[0] * pixels / len(points)

    estimate = predicting(pixels // SAMPLE | 1)
    return fitting + (estimate if estimate > 0.3 else predicting(1))


def probabilities(fitted, points):
    """By class or, under a strategy, by binary model, as the two combine those differently."""
    features = fitted[:-1].transform(points) if len(fitted) > 1 else points
    if hasattr(fitted[-1], "estimators_"):
        return np.transpose([one.predict_proba(features)[:, 1] for one in fitted[-1].estimators_])
    return fitted[-1].predict_proba(features)


def ordinal(data, method):
    """Fit without a penalty, and return a function from points to probabilities."""
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    scaler = StandardScaler().fit(data.points)
    model = OrderedModel(data.labels, scaler.transform(data.points), distr="logit")
    fitted = model.fit(method=method, maxiter=1000, disp=False, skip_hessian=True)
    return lambda points: fitted.predict(scaler.transform(points))
