"""The methods by name. A method's module is imported only when it is used."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filtering.engine.core.model import Model

DEFAULT_MODEL = "hybrid"

MODELS = {
    "hybrid": "filtering.engine.hybrid:Hybrid",
    "graph": "filtering.engine.thesis.graph:Graph",
    "graph-collaborative": "filtering.engine.thesis.graph:CollaborativeGraph",
    "graph-content": "filtering.engine.thesis.graph:ContentGraph",
    "graph-simple": "filtering.engine.thesis.graph:SimpleGraph",
    "popular": "filtering.engine.baselines.popular:Popular",
    "user-knn": "filtering.engine.baselines.knn:UserKnn",
    "user-knn-cosine": "filtering.engine.baselines.knn:CosineUserKnn",
    "item-knn": "filtering.engine.baselines.knn:ItemKnn",
    "item-knn-cosine": "filtering.engine.baselines.knn:CosineItemKnn",
    "tfidf": "filtering.engine.baselines.tfidf:Tfidf",
    "gentleboost": "filtering.engine.thesis.gentleboost:GentleBoost",
    "mcboost": "filtering.engine.thesis.mcboost:McBoost",
    "rbm-tfidf": "filtering.engine.thesis.fusion:RbmTfidf",
}


def model_class(name: str) -> type[Model]:
    return resolve_name(MODELS[name])
