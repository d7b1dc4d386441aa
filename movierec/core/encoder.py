"""A pretrained sentence encoder, run through ONNX Runtime. Knows no Django."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Built-in weights were learned on this model's vectors, so no other model can replace it.
HUB_NAME = "Xenova/all-MiniLM-L6-v2"
FILES = MODEL_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
DIMENSIONS = 384
MOST_TOKENS = 128
INT8_SCALE = 400  # A vector of length 1 is stored as bytes, each this many times its number.
# As in "Heat is a 1995 crime film", which is how Wikipedia's introductions begin.
OPENING_TITLE = re.compile(r"^.{1,200}? is (?=an? (?:\d{4}|upcoming) )")


def from_hub(name: str) -> bytes:
    """One of `FILES`. The hub's client keeps a copy on disk."""
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(HUB_NAME, name)).read_bytes()


def from_folder(folder: str) -> Callable[[str], bytes]:
    return lambda name: (Path(folder).expanduser() / name).read_bytes()


def film_text(plot: str, kinds: Sequence[str]) -> str:
    """With its genres and keywords. Its title would make Heat most like Body Heat."""
    return f"{OPENING_TITLE.sub('', plot)} {', '.join(kinds).lower()}"


def as_int8(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    return np.rint(vectors * INT8_SCALE).clip(-127, 127).astype(np.int8)


class Encoder:
    def __init__(self, read: Callable[[str], bytes] = from_hub) -> None:
        """`read` gives the contents of each of `FILES`."""
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # It would keep what the longest text took.
        self.session = onnxruntime.InferenceSession(read(MODEL_FILE), options)
        tokenizer = Tokenizer.from_str(read(TOKENIZER_FILE).decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
        self.tokenizer = tokenizer.compile()

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has the word whole, beside the marks of start and end."""
        return len(self.tokenizer.encode(word).ids) == 3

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
