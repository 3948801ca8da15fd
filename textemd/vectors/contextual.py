"""A vector for each token in its context, from a transformer encoder in ONNX form."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
import regex

from textemd import threads
from textemd.errors import InputError
from textemd.optional import require
from textemd.storage import State
from textemd.threads import Stop
from textemd.vectors.hub import HubModel
from textemd.vectors.pieces import compile_tokenizer
from textemd.vectors.table import Singles

ENCODER = HubModel("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")

_SYMBOL = regex.compile(r"[\p{Emoji_Presentation}\p{Extended_Pictographic}\p{Cs}]")
_WINDOW = 254  # pieces between the two special tokens; sentence encoders are trained on no more
_BATCH = 1024  # pieces


class ContextualVectors:
    """An encoder and its tokenizer. Immutable."""

    model: HubModel | None = None

    def __init__(self, tokenizer: str, network: bytes, name: str) -> None:
        self.name = name
        self._definition, self._network = tokenizer, network
        self._tokenizer = compile_tokenizer(tokenizer, name)
        runtime = require("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # our own threads each take whole documents
        try:
            self._session = runtime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._frame = self._tokenizer.encode("").ids
            self.dimensions = int(self._run(np.array([self._frame])).shape[2])
        except Exception as error:  # the runtime's errors share no other base
            raise InputError(f"{name} is not an encoder that gives a vector per token: {error}") from None

    @classmethod
    def read(cls, file: Callable[[str], Path], name: str) -> Self:
        return cls(file("tokenizer.json").read_text("utf-8"), file("onnx/model.onnx").read_bytes(), name)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        texts = [text if text.isascii() else _SYMBOL.sub(self._known_form, text) for text in texts]
        encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False, encode_special_tokens=True)
        return [encoding.ids for encoding in encodings]

    def _known_form(self, match: Any) -> str:
        """An emoji that the encoder lacks goes by its name, or all such would look alike."""
        symbol: str = match[0]
        name = unicodedata.name(symbol, "").lower()  # half an emoji, which JSON can hold, has none
        return symbol if name and self._tokenizer.token_to_id(symbol) is not None else f" {name} "

    def spell(self, pieces: Sequence[int]) -> list[str]:
        return list(self._tokenizer.decode_tokens(pieces))

    def embed(self, documents: Sequence[Sequence[int]], stop: Stop) -> list[Singles]:
        """Each document's (pieces, dimensions) vectors. A long one is read in equal windows."""
        vectors = [np.empty((len(pieces), self.dimensions), np.float32) for pieces in documents]
        # Windows of one length run together, so no padding can touch a result.
        by_length = defaultdict(list)
        for pieces, out in zip(documents, vectors, strict=True):
            if count := -(-len(pieces) // _WINDOW):
                for window, part in zip(
                    np.array_split(pieces, count), np.array_split(out, count), strict=True
                ):
                    by_length[len(window)].append(([*self._frame[:1], *window, *self._frame[1:]], part))
        start = len(self._frame[:1])
        for length, windows in by_length.items():
            for first in range(0, len(windows), _BATCH // length):
                if stop[0]:
                    return vectors
                framed, parts = zip(*windows[first : first + _BATCH // length], strict=True)
                for part, found in zip(parts, self._run(np.array(framed)), strict=True):
                    part[:] = found[start : start + length]
        return vectors

    def sentence_vectors(self, texts: Sequence[str], n_jobs: int | None) -> Singles:
        """As sentence-transformers makes them: the mean over the first window, at unit length."""
        framed = [[*self._frame[:1], *pieces[:_WINDOW], *self._frame[1:]] for pieces in self.pieces(texts)]
        by_length = sorted(range(len(texts)), key=lambda text: len(framed[text]))
        batches = []
        for length, group in groupby(by_length, lambda text: len(framed[text])):
            alike = list(group)
            batches += np.array_split(alike, -(-len(alike) * length // _BATCH))
        found = threads.run(
            lambda batch, _: self._run(np.array([framed[k] for k in batch])).mean(axis=1),
            batches,
            n_jobs,
            "Encoding",
        )
        means: Singles = np.concatenate(found)[np.argsort(by_length)]
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return means

    def _run(self, ids: Any) -> Any:
        ids = ids.astype(np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(
            None, {wanted.name: offered[wanted.name] for wanted in self._session.get_inputs()}
        )[0]

    def state(self) -> State:
        if self.model:
            return {"kind": "hub encoder", "model": str(self.model)}
        network = np.frombuffer(self._network, np.uint8)
        return {"kind": "encoder", "name": self.name, "tokenizer": self._definition, "network": network}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state["tokenizer"], state["network"].tobytes(), state["name"])

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return (from_hub, (self.model,)) if self.model else (self.from_state, (self.state(),))


@functools.cache
def from_hub(model: HubModel) -> ContextualVectors:
    require("onnxruntime")  # before a download that would be of no use
    if (pinned := model.pinned("tokenizer.json")) != model:
        return from_hub(pinned)
    vectors = ContextualVectors.read(model.download, f"contextual:{model.name}")
    vectors.model = model
    return vectors


def from_folder(folder: Path) -> ContextualVectors:
    def find(name: str) -> Path:
        for path in (folder / name, folder / Path(name).name):
            if path.is_file():
                return path
        raise InputError(f"{folder} must hold {name} to be used as an encoder")

    return ContextualVectors.read(find, f"contextual:{folder.name}")
