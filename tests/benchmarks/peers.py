"""The same models in scikit-learn and statsmodels. Import this after measuring our memory."""

import warnings

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

warnings.simplefilter("ignore")


def pipeline(data, settings, **options):
    """Scale, expand and classify as `settings` say. `options` go to the classifier."""
    if settings.algorithm == "logistic":
        classifier = LogisticRegression(C=1 / settings.value("l2"), max_iter=1000, **options)
    elif settings.algorithm == "lda":
        classifier = LinearDiscriminantAnalysis(**options)
    else:
        weights = "distance" if settings.value("weighted") else "uniform"
        classifier = KNeighborsClassifier(
            settings.value("k"), weights=weights, metric=settings.value("metric")
        )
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
