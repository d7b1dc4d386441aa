"""A pretrained sentence encoder, run through ONNX Runtime. It needs the `text` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Built-in weights were learned on this model's vectors, so no other model can replace it.
HUB_NAME = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
DIMENSIONS = 384
MOST_TOKENS = 128


class Encoder:
    def __init__(self, folder: Path | None = None) -> None:
        """Reads the model from `folder`, or else from the hub, which keeps a copy on disk."""
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer, Truncation

        def path(name: str) -> str:
            return str(folder / name) if folder else hf_hub_download(HUB_NAME, name)

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(path(MODEL_FILE), options)
        tokenizer = Tokenizer.from_file(path(TOKENIZER_FILE))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
        self.tokenizer = tokenizer.compile()

    def __call__(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        """sentences × DIMENSIONS: the mean of each one's token vectors, of length 1."""
        vectors = np.empty((len(sentences), DIMENSIONS), dtype=np.float32)
        # One at a time: in a quantised model, a sentence's vector depends on its batch.
        for row, sentence in enumerate(sentences):
            ids = np.array([self.tokenizer.encode(sentence).ids], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[row] = self.session.run(None, inputs)[0][0].mean(axis=0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
