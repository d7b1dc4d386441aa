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
}


def model_class(name: str) -> type[Model]:
    return resolve_name(MODELS[name])
