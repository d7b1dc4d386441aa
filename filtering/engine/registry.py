"""The methods by name. A method's module is imported only when it is used."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filtering.engine.model import Model

DEFAULT_MODEL = "hybrid"

MODELS = {
    "hybrid": "filtering.engine.hybrid:Hybrid",
    "graph": "filtering.engine.graph:Graph",
    "graph-collaborative": "filtering.engine.graph:CollaborativeGraph",
    "graph-content": "filtering.engine.graph:ContentGraph",
    "graph-simple": "filtering.engine.graph:SimpleGraph",
    "popular": "filtering.engine.popular:Popular",
    "user-knn": "filtering.engine.knn:UserKnn",
    "user-knn-cosine": "filtering.engine.knn:CosineUserKnn",
    "item-knn": "filtering.engine.knn:ItemKnn",
    "item-knn-cosine": "filtering.engine.knn:CosineItemKnn",
    "tfidf": "filtering.engine.tfidf:Tfidf",
    "gentleboost": "filtering.engine.gentleboost:GentleBoost",
    "mcboost": "filtering.engine.mcboost:McBoost",
    "rbm-tfidf": "filtering.engine.fusion:RbmTfidf",
}


def model_class(name: str) -> type[Model]:
    return resolve_name(MODELS[name])
