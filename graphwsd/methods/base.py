"""The method interface, and the lookup of methods by name."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from graphwsd.contexts import BackgroundModel, BagEncoder, Encoder
from graphwsd.corpus import Corpus
from graphwsd.fileio.storage import PathLike
from graphwsd.lsa import WordVectors
from graphwsd.senses import Discovery, Word
from graphwsd.validation import check_choice, import_extra

MAX_USAGES = 5000
_METHODS: dict[str, type[Method]] = {}

# A part of the background model, an annotation of the corpus, or an optional extra.
Requirement = Literal["space", "encoder", "dependencies", "neural"]


@dataclass(frozen=True)
class Method(ABC):
    """The base class of methods. A subclass implements `discover`; labels, tagging and saving are shared.

    Args:
        vectors: Word vectors, or the path of a word2vec file, to use instead of the corpus's LSA space.
    """

    name: ClassVar[str]

    vectors: WordVectors | PathLike | None = field(default=None, kw_only=True)

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and cls.__module__.startswith(f"{__package__}.") and cls.__name__[0] != "_":
            _METHODS[cls.name] = cls

    @property
    def max_usages(self) -> int:
        """The size of the sample that a more frequent word is induced from."""
        return MAX_USAGES

    @property
    def requirements(self) -> set[Requirement]:
        """What the method needs. Only these parts of the background model are fitted."""
        return {"space"}

    def check_requirements(self, corpus: Corpus) -> None:
        """Raise `MissingDependencyError` if an annotation of `corpus` or a package is missing."""
        if "dependencies" in self.requirements:
            corpus.require("dependencies", repr(get_method_name(self)))
        if "neural" in self.requirements:
            import_extra("transformers", "neural")

    def build_encoder(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Encoder:
        """Return the encoder of usages, for induction and tagging. It is called once for all words.

        Args:
            background: The parts of the background model that are required.
            corpus: The corpus, without repeated text.
            n_jobs: The number of cores, or -1 for all.
        """
        return BagEncoder.from_vectors(background.space.normalized)

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Any:
        """Return any further model that all words share. `discover` gets it as `word.model`.

        Args:
            background: The parts of the background model that are required.
            corpus: The corpus, without repeated text.
            n_jobs: The number of cores, or -1 for all.
        """
        return None

    @abstractmethod
    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        """Cluster the usages of `word`, or its neighbours in `corpus`, with randomness from `word.seed`."""


def named_methods() -> dict[str, type[Method]]:
    """Return a mapping from the name of each built-in method to its class."""
    return dict(sorted(_METHODS.items()))


def get_method_name(method: Method) -> str:
    """Return the `name` of `method`, or else that of its class."""
    return getattr(method, "name", type(method).__name__)


def resolve_method(method: str | Method | type[Method]) -> Method:
    """Return `method` as an instance, given its name, its class or an instance."""
    if isinstance(method, type) and issubclass(method, Method):
        return method()
    if isinstance(method, Method):
        return method
    check_choice("method", method, named_methods())
    return _METHODS[method]()
