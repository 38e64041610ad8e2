"""A transformer's vector for the target of each usage. Needs the `neural` extra, once it is called."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from graphwsd.corpus import Usage
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.parallel import map_shards
from graphwsd.validation import import_extra

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "google-bert/bert-base-multilingual-cased"
CONTEXT_WORDS = 12  # on each side
MAX_PIECES = 256
N_LAYERS = 2  # the last ones, averaged
_MAX_SIDE_CHARACTERS = 160  # bounds text without spaces
_BATCH_SIZE = 32

Window = tuple[str, int, int]  # a text, and the offsets of the target in it


@dataclass(frozen=True)
class Transformer:
    """A Hugging Face encoder model, as a function from usages to vectors. No code of the model is run.

    Args:
        name: The model's name on the hub, or its directory.
        download: Whether a model that is not in the local cache may be downloaded.
    """

    name: str
    download: bool = True

    def __call__(self, usages: Sequence[Usage]) -> np.ndarray:
        windows = [_extract_window(usage) for usage in usages]
        order = np.argsort([len(text) for text, _, _ in windows], kind="stable")  # minimizes padding
        batches = [
            [windows[n] for n in order[start : start + _BATCH_SIZE]]
            for start in range(0, len(order), _BATCH_SIZE)
        ]
        encoded = map_shards(
            self._encode_batch, batches, n_jobs=1, threads=True, description="Encoding usages"
        )
        return np.vstack(list(encoded))[np.argsort(order)]

    def _encode_batch(self, windows: list[Window]) -> np.ndarray:
        torch = import_extra("torch", "neural")
        tokenizer, model = _load_model(self.name, self.download)
        # Some models reserve two of their positions.
        positions = getattr(model.config, "max_position_embeddings", 2 * MAX_PIECES) - 2
        max_length = min(MAX_PIECES, tokenizer.model_max_length, positions)
        texts, starts, ends = zip(*_center_windows(windows, tokenizer, max_length), strict=True)
        inputs = tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=max_length,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        piece_starts, piece_ends = inputs.pop("offset_mapping").unbind(dim=2)
        in_target = (piece_ends > torch.tensor(starts)[:, None]) & (
            piece_starts < torch.tensor(ends)[:, None]
        )
        with torch.inference_mode():
            layers = model(**inputs.to(model.device), output_hidden_states=True).hidden_states[-N_LAYERS:]
            return (sum(layers[1:], layers[0]).float().cpu() * in_target[:, :, None]).sum(dim=1).numpy()


def _extract_window(usage: Usage) -> Window:
    """Return the text nearest the target, and the target's offsets in it."""
    before = " ".join(re.split(r"\s+", usage.text[: usage.start])[-CONTEXT_WORDS - 1 :])[
        -_MAX_SIDE_CHARACTERS:
    ]
    after = " ".join(re.split(r"\s+", usage.text[usage.end :])[: CONTEXT_WORDS + 1])[:_MAX_SIDE_CHARACTERS]
    return before + usage.form + after, len(before), len(before) + len(usage.form)


def _center_windows(windows: list[Window], tokenizer: Any, max_length: int) -> Iterator[Window]:
    """Crop each window to `max_length` pieces around its target, which truncation could otherwise cut off."""
    size = max(1, max_length - tokenizer.num_special_tokens_to_add())
    texts = [text for text, _, _ in windows]
    pieces = tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    for (text, start, end), offsets in zip(windows, pieces["offset_mapping"], strict=True):
        if len(offsets) > size:
            target_index = sum(piece_end <= start for _, piece_end in offsets)
            first = min(max(target_index - size // 2, 0), len(offsets) - size)
            left, right = min(offsets[first][0], start), offsets[first + size - 1][1]
            yield text[left:right], start - left, end - left
        else:
            yield text, start, end


@lru_cache(2)
def _load_model(name: str, download: bool) -> tuple[Any, Any]:
    torch, transformers = import_extra("torch", "neural"), import_extra("transformers", "neural")
    options = {"local_files_only": not download, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        with _suppress_warnings(transformers.logging):
            model, loading = transformers.AutoModel.from_pretrained(name, output_loading_info=True, **options)
    except (OSError, ValueError) as error:
        remedy = (
            "Check its name or directory."
            if download
            else f"Fetch it with Inventory.load(path, neural={name!r})."
        )
        raise MissingDependencyError(f"Cannot load the model {name!r}. {remedy} ({error})") from error
    if not getattr(tokenizer, "is_fast", False):
        raise InputError(
            f"The tokenizer of the model {name!r} gives no character offsets, which are required to locate "
            "the target. Choose a model with a fast tokenizer (a tokenizer.json file)."
        )
    # Absent weights are filled in at random. Only the pooler's are never used here.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise InputError(
            f"The model {name!r} lacks some weights, such as {missing[0]}. Choose another model."
        )
    if torch.cuda.is_available():
        return tokenizer, model.to("cuda")
    # Three times as fast on a processor that has instructions for it, and far slower on any other.
    has_bfloat16 = any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)
    return tokenizer, model.to(torch.bfloat16 if has_bfloat16 else torch.float32)


@contextmanager
def _suppress_warnings(logging: Any) -> Iterator[None]:
    """Suppress the table of unused prediction heads that loading prints."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
