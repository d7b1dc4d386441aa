"""Answering requests from a trained model. Other apps come in through `filtering.queries`.

Only `trained_model` and `scorer` use NumPy, and `model_cache` imports them when first needed.
"""
