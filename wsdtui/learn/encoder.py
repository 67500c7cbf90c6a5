"""Contextual vectors from a transformer in ONNX format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from wsdtui.domain.errors import UserError
from wsdtui.text.windows import Span

MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER_FILES = ("tokenizer.json", "onnx/tokenizer.json")
SIDE_TOKENS = 48  # read on each side of the target
CLOSE_TOKENS = 4  # on each side in a second reading, where the topic cannot drown the phrase
TARGET_TOKENS = 16

_SIDE_CHARACTERS = 12 * SIDE_TOKENS
# English vocabularies hold foreign letters, but few foreign words.
_MULTILINGUAL_SHARE = 0.05
_ENGLISH_WORDS = frozenset({"the", "which", "would", "because", "people", "through"})
_PIECE_MARKS = "#Ġ▁"

_Pooled = tuple[np.ndarray, np.ndarray]


class Encoder:
    """A model from a folder or the Hugging Face Hub. It uses the network only if `download`."""

    def __init__(self, name_or_folder: str, download: bool) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._name = name_or_folder
        tokenizer_file = _locate(name_or_folder, TOKENIZER_FILES, download)
        model_file = _locate(name_or_folder, MODEL_FILES, download)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # failures are reported below, in one line
        # Idle threads would otherwise spin, and take the processor from the workbench.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(model_file), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise self._unusable(error) from error
        self._inputs = [line.name for line in self._session.get_inputs()]
        self._opening, self._closing = self._special_tokens()
        self._width = len(self._encode_one("a", 0, 1))
        self.english_only = _is_english(self._tokenizer.get_vocab())

    def encode(self, spans: Iterable[Span]) -> np.ndarray:
        """For each span, the target's vector followed by the passage's, as float16."""
        # One at a time: a quantised model scales by its batch, and padding wastes as much time.
        vectors = [self._encode_one(*span) for span in spans]
        return np.array(vectors, np.float16).reshape(len(vectors), self._width)

    def _encode_one(self, text: str, start: int, end: int) -> np.ndarray:
        left = text[max(start - _SIDE_CHARACTERS, 0) : start]
        # Some vocabularies spell a word together with the space before it.
        space = " " if left[-1:].isspace() else ""
        before = self._tokens(left.rstrip())[-SIDE_TOKENS:]
        target = self._tokens(space + text[start:end])[:TARGET_TOKENS]
        after = self._tokens(text[end : end + _SIDE_CHARACTERS])[:SIDE_TOKENS]
        in_passage, passage = self._read(before, target, after)
        in_phrase, _ = self._read(before[-CLOSE_TOKENS:], target, after[:CLOSE_TOKENS])
        return np.concatenate([_unit(in_passage + in_phrase), passage])

    def _read(self, before: list[int], target: list[int], after: list[int]) -> _Pooled:
        states = self._run(self._opening + before + target + after + self._closing or [0])
        start = len(self._opening) + len(before)
        return _pool(states, start, start + len(target))

    def _tokens(self, text: str) -> list[int]:
        valid = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(valid, add_special_tokens=False).ids)

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        """What the model expects before and after a text."""
        bare, framed = self._tokens("a"), list(self._tokenizer.encode("a").ids)
        start = framed.index(bare[0]) if bare else len(framed) // 2
        return framed[:start], framed[start + len(bare) :]

    def _run(self, tokens: list[int]) -> np.ndarray:
        ids = np.array([tokens], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        try:
            outputs = self._session.run(None, {name: known[name] for name in self._inputs})
        except Exception as error:
            raise self._unusable(error) from error
        for output in outputs:
            if output.ndim == 3 and output.shape[1] == len(tokens):
                return np.asarray(output[0], np.float32)
        raise self._unusable("it gives no vector for each token")

    def _unusable(self, cause: object) -> UserError:
        reason = " ".join(str(cause).split())[:160]
        return UserError(
            f"Cannot use the encoder '{self._name}': {reason}. "
            "Give a BERT-like model exported to ONNX, with its tokenizer.json."
        )


def _pool(states: np.ndarray, start: int, end: int) -> _Pooled:
    """The mean of the target's tokens, and the passage's with near tokens counting more."""
    places = np.arange(len(states))
    distances = np.maximum(start - places, places - end + 1)
    nearness = np.where(distances > 0, 1 / np.maximum(distances, 1), 0)
    nearness[[0, -1]] = 0  # the special tokens
    whole = _unit(states.mean(axis=0))
    target = _unit(states[start:end].mean(axis=0)) if end > start else whole
    return target, _unit(whole + _unit(nearness @ states))


def _unit(vector: np.ndarray) -> np.ndarray:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))


def _is_english(vocabulary: Iterable[str]) -> bool:
    pieces = {piece.lstrip(_PIECE_MARKS) for piece in vocabulary}
    if "Ġthe" in vocabulary:  # bytes, not letters: a foreign word is a longer run of them
        words = [piece for piece in pieces if len(piece) > 3]
    else:
        words = [piece for piece in pieces if len(piece) > 1]
    foreign = sum(not word.isascii() for word in words)
    return foreign < _MULTILINGUAL_SHARE * len(words) and bool(pieces & _ENGLISH_WORDS)


def _locate(name: str, files: tuple[str, ...], download: bool) -> Path:
    """The first of these files that the folder, or the model on the Hub, has."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        for file in files:
            if (folder / file).is_file():
                return folder / file
        raise UserError(
            f"The folder {name} has no {' or '.join(files)}. "
            "Give a folder with an ONNX model and its tokenizer.json."
        )
    if folder.exists() or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise UserError(f"{name} is not a folder. Give a model's folder, or its name on the Hub.")
    cached = _from_hub(name, files, offline=True)
    if cached is None and not download:
        raise UserError(f"The encoder '{name}' is not downloaded. Fetch it with `wsdtui embed`.")
    if found := cached or _from_hub(name, files, offline=False):
        return found
    raise UserError(f"The model '{name}' has no {files[0]}. Choose one that has an ONNX export.")


def _from_hub(name: str, files: tuple[str, ...], offline: bool) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    for file in files:
        try:
            return Path(hf_hub_download(name, file, local_files_only=offline))
        except Exception as error:  # the Hub's client passes on its HTTP library's errors
            unreachable = isinstance(error, LocalEntryNotFoundError) and not offline
            if unreachable or not isinstance(error, EntryNotFoundError):
                raise UserError(
                    f"Cannot download the encoder '{name}' ({type(error).__name__}). Check the "
                    "name and the network, or give --encoder a folder that holds the model."
                ) from error
    return None
