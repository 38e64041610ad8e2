"""The senses of some words, with all that is needed to tag new usages."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from string import ascii_lowercase
from typing import Any

import numpy as np
lazy import pandas as pd

from graphwsd.contexts import Encoder, NeuralEncoder
from graphwsd.contexts.background import serialize_annotator
from graphwsd.contexts.encoder import load_encoder, serialize_encoder
from graphwsd.contexts.neural import UsageModel
from graphwsd.corpus import Annotator, Corpus, Occurrences, Usage, fold
from graphwsd.corpus.annotation.annotator import load_annotator
from graphwsd.corpus.document import Document, build_documents
from graphwsd.corpus.usage import validate_usages
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.fileio import storage
from graphwsd.fileio.storage import PathLike
from graphwsd.notebook import Displayable
from graphwsd.senses import formats, serialization
from graphwsd.senses.editing.editor import Editor, Examples, get_sense_id
from graphwsd.senses.export import records, tei
from graphwsd.senses.export.tagged_corpus import TaggedWriter, resolve_tagged_format
from graphwsd.senses.redaction import redact_rare_words
from graphwsd.senses.sense import Sense, WordSenses
from graphwsd.senses.tagging.scorer import PrototypeScorer
from graphwsd.senses.tagging.sense_usages import find_sense_usages
from graphwsd.senses.tagging.streaming import tag_corpus, tag_texts
from graphwsd.senses.tagging.tag import Tags
from graphwsd.senses.tagging.tagger import Tagger
from graphwsd.validation import check_type, suggest_spellings

_MAX_PRINTED_WORDS = 10


class Inventory(Mapping[str, WordSenses], Displayable):
    """A mapping from each target to its senses. Edits change it in place.

    Attributes:
        method: The name of the method that induced the senses.
        skipped: The reason for each requested word that has no senses.
        encoder: The map from usages to vectors.
        annotator: The language and pipeline that new text is read with.
        has_pos: Whether the senses come from text with parts of speech.
        metadata_fields: The metadata fields that `save` stores by default, beside those of the citation.
        corpus: The text that the senses describe, whose usages edits then use, or None. It is not saved.
        given_usages: For each word induced with `usages=`, those usages, which edits use. They are not saved.
    """

    def __init__(
        self,
        entries: Iterable[WordSenses],
        encoder: Encoder,
        annotator: Annotator,
        method: str,
        skipped: Mapping[str, str] | None = None,
        has_pos: bool = False,
    ) -> None:
        self._entries = {entry.word: entry for entry in entries}
        self.encoder, self.annotator, self.method, self.has_pos = encoder, annotator, method, has_pos
        self.skipped = dict(skipped or {})
        self.corpus: Corpus | None = None
        self.given_usages: dict[str, list[Usage]] = {}
        self.metadata_fields: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"corpus": None}

    def __getitem__(self, word: str) -> WordSenses:
        if word not in self:
            raise UnknownWordError(
                self.skipped.get(word)
                or f"{word!r} is not in this inventory.{suggest_spellings(str(word), self)}"
            )
        return self._entries[word if word in self._entries else self._folded_keys[self._fold_key(word)]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (word in self._entries or self._fold_key(word) in self._folded_keys)

    def __repr__(self) -> str:
        shown = list(map(repr, islice(self._entries.values(), _MAX_PRINTED_WORDS)))
        return "\n".join(shown + [f"… and {len(self) - len(shown):,} more words"] * (len(self) > len(shown)))

    def _fold_key(self, word: str) -> str:
        return fold(" ".join(word.split()), self.annotator.language)

    @cached_property
    def _folded_keys(self) -> dict[str, str]:
        keys = {str(entry.target): word for word, entry in self._entries.items()}
        return keys | {self._fold_key(word): word for word in self._entries}

    def get_entry(self, usage: Usage) -> WordSenses:
        """Return the senses of `usage.target`, or else those of `usage.lemma`."""
        return self[usage.lemma if usage.target not in self and usage.lemma in self else usage.target]

    def check_language(self, corpus: Corpus) -> None:
        """Raise `InputError` unless `corpus` is in the language of the senses."""
        if corpus.language != self.annotator.language:
            raise InputError(
                f"The senses are of {self.annotator.language!r} and the corpus is {corpus.language!r}. "
                "Read the corpus in the same language."
            )

    @cached_property
    def tagger(self) -> Tagger:
        """The tagger for the current senses."""
        return Tagger(
            self._entries, PrototypeScorer(list(self._entries.values()), self.encoder), self.has_pos
        )

    def tag(self, text: str, *, abstain: bool = True) -> Tags:
        """Tag each usage of the inventory's words in a text.

        Args:
            text: The text.
            abstain: Whether an uncertain usage gets no sense. Otherwise it gets its best one.
        """
        tokens = self.annotator.annotate(list(build_documents([text])))
        return self.tagger.tag_documents(tokens, [text], abstain)[0]

    def tag_all(
        self, texts: Iterable[str | Document] | Corpus, *, abstain: bool = True, n_jobs: int = -1
    ) -> Iterator[Tags]:
        """Yield the tags of each text, reading only a few shards ahead.

        Args:
            texts: Strings, or a corpus in the same language.
            abstain: As in `tag`.
            n_jobs: The number of cores, or -1 for all.
        """
        if not isinstance(texts, Corpus):
            return tag_texts(self.tagger, self.annotator, build_documents(texts), abstain, n_jobs)
        self.check_language(texts)
        return tag_corpus(self.tagger, texts, abstain, n_jobs)

    def tag_usages(self, usages: Iterable[Usage], *, abstain: bool = True) -> Tags:
        """Return one tag for each usage, in order. A usage that senses were induced from keeps its sense.

        Args:
            usages: Usages of the inventory's words.
            abstain: As in `tag`.
        """
        usages = validate_usages(usages)
        words = [self.get_entry(usage).word for usage in usages]
        return self.tagger.tag_usages(usages, Occurrences.from_usages(usages, self.annotator), words, abstain)

    def encode_usages(self, word: str, usages: Iterable[Usage]) -> np.ndarray:
        """Return the vectors that `usages` of `word` are tagged by, of shape (n_usages, dimensions)."""
        return self._create_word_editor(word).build_sample(validate_usages(usages)).vectors

    def sense(self, sense: str | Sense) -> Sense:
        """Return the current state of `sense`, a sense or a sub-sense given as an id or as a `Sense`."""
        return self._create_editor(sense).entry[get_sense_id(sense)]

    def rename(self, sense: str | Sense, label: str) -> Sense:
        """Give `sense` the custom `label`, and return it."""
        return self._apply_edit(*self._create_editor(sense).rename(sense, label))[0]

    def merge(self, first: str | Sense, *others: str | Sense, label: str | None = None) -> Sense:
        """Merge `first` and `others` under the id of `first` and any `label`, and return the result."""
        return self._apply_edit(*self._create_editor(first).merge([first, *others], label))[0]

    def split(self, sense: str | Sense, into: int | Mapping[str, Examples] = 2) -> list[Sense]:
        """Replace a sense by new senses, and return them.

        Args:
            sense: The sense, or its id.
            into: The number of new senses, or a mapping from each new label to its example sentences.
        """
        return self._apply_edit(*self._create_editor(sense).split(sense, into))

    def promote(self, subsense: str | Sense, label: str | None = None) -> Sense:
        """Make `subsense` a main sense with a new id and any `label`, and return it."""
        return self._apply_edit(*self._create_editor(subsense).promote(subsense, label))[0]

    def drop(self, sense: str | Sense) -> None:
        """Remove `sense`. Its usages then get the status "unknown-sense"."""
        self._apply_edit(*self._create_editor(sense).drop(sense))

    def add(self, word: str, examples: Examples, label: str | None = None) -> Sense:
        """Add a sense to `word` from `examples` (sentences or usages), with any `label`, and return it."""
        return self._apply_edit(*self._create_word_editor(word).add(examples, label))[0]

    @property
    def edits(self) -> list[dict[str, Any]]:
        """Every edit so far, word by word and in order."""
        return [{"word": word, **edit} for word, entry in self.items() for edit in entry.history.edits]

    def _create_editor(self, sense: str | Sense) -> Editor:
        """Return an editor of the entry that has `sense`. Its id may begin with a previous spelling."""
        sense_id = get_sense_id(sense)
        parent_id = sense_id.rstrip(ascii_lowercase)
        words = (word for word, entry in self.items() if any(other.id == parent_id for other in entry))
        word = next(words, sense_id.rpartition(".")[0])
        if word not in self:
            example = next(iter(self.values()))[0].id
            raise UnknownWordError(f"No word has a sense {sense_id!r}. Give an id such as {example!r}.")
        return self._create_word_editor(word)

    def _create_word_editor(self, word: str) -> Editor:
        entry = self[word]
        return Editor(entry, self.encoder, self.annotator, self.given_usages.get(entry.word, self.corpus))

    def _apply_edit(self, entry: WordSenses, sense_ids: list[str]) -> list[Sense]:
        self._entries[entry.word] = entry
        vars(self).pop("tagger", None)
        return [entry[sense_id] for sense_id in sense_ids]

    def find_usages(
        self, corpus: Corpus, sense: str | Sense, limit: int | None = None, *, abstain: bool = True
    ) -> list[Usage]:
        """Return the usages that `tag_all` tags with a sense, in text order.

        Args:
            corpus: Any corpus in the same language.
            sense: A sense or a sub-sense, or its id.
            limit: The maximum number of usages, evenly spread over the corpus. By default, all.
            abstain: As in `tag`.
        """
        check_type("corpus", corpus, Corpus, "Read the text with Corpus.read or Corpus.from_texts.")
        self.check_language(corpus)
        entries, sense = list(self.values()), self.sense(sense)
        return find_sense_usages(entries, self.tagger.predictor, corpus, sense, limit, abstain)

    def write_tagged(
        self,
        corpus: Corpus | Iterable[str | Document],
        path: PathLike,
        *,
        format: str | None = None,
        abstain: bool = True,
        subsenses: bool = False,
        n_jobs: int = -1,
    ) -> None:
        """Write a corpus with its sense ids, a shard at a time.

        Args:
            corpus: A corpus in the same language, or strings.
            path: A `.txt`, `.jsonl` or `.conllu` file. Add `.gz`, `.bz2`, `.xz` or `.zst` to compress it.
            format: "text", "jsonl" or "conllu". It overrides the extension.
            abstain: As in `tag`.
            subsenses: Whether plain text has the ids of sub-senses. The other formats have both levels.
            n_jobs: The number of cores, or -1 for all.
        """
        format = resolve_tagged_format(path, format)
        writer = TaggedWriter.create(self.values(), self.tagger.predictor, format, abstain, subsenses)
        if isinstance(corpus, Corpus):
            self.check_language(corpus)
            writer.write_corpus(corpus, path, n_jobs)
        else:
            writer.write_texts(corpus, self.annotator, path, n_jobs)

    def to_dict(self, *, metadata_fields: Iterable[str] | None = ()) -> dict[str, Any]:
        """Return what `write_json` writes. With `metadata_fields=None`, examples keep all their metadata."""
        fields = None if metadata_fields is None else [*self.metadata_fields, *_list_fields(metadata_fields)]
        words = {word: records.build_entry_record(entry, fields) for word, entry in self.items()}
        language = self.annotator.language
        return {"method": self.method, "language": language, "words": words, "skipped": dict(self.skipped)}

    def write_json(self, path: PathLike, *, metadata_fields: Iterable[str] = ()) -> None:
        """Write the entries to `path` as JSON. Examples keep their citation, date and `metadata_fields`."""
        records.write_json(self.to_dict(metadata_fields=_list_fields(metadata_fields)), path)

    def write_tei(self, path: PathLike, *, title: str = "Word senses") -> None:
        """Write the entries to `path` in TEI Lex-0, as a dictionary called `title`."""
        tei.write_tei(self.values(), path, self.annotator.language, self.method, title)

    def write_table(self, path: PathLike, *, subsenses: bool = False) -> None:
        """Write `.csv` or `.tsv` to `path`: a row for each sense and, with `subsenses`, each sub-sense."""
        records.write_table(self.values(), path, subsenses)

    def write_sensegram(self, path: PathLike) -> None:
        """Write the senses' words to `path` in SenseGram's format, which `read_sensegram` reads."""
        formats.write_sensegram(self.values(), path)

    def write_vectors(self, path: PathLike, *, words: bool = False, subsenses: bool = False) -> None:
        """Write a unit vector for each sense id, in word2vec's text format.

        Args:
            path: The file to write.
            words: Whether to add the word vectors, which are in the same space.
            subsenses: Whether to add the vectors of sub-senses.
        """
        entries, encoder = redact_rare_words(list(self.values()), self.encoder, self.method)
        formats.write_vectors(entries, encoder, path, words, subsenses)

    def write_graph(self, word: str, path: PathLike) -> None:
        """Write the graph of `word` to `path`: `.graphml` or `.gexf` with node attributes, or `.tsv`."""
        formats.write_graph(self[word], path)

    def to_frame(self, *, subsenses: bool = False) -> pd.DataFrame:
        """Return a table with a row for each sense and, with `subsenses`, for each sub-sense."""
        return pd.DataFrame([row for entry in self.values() for row in entry.to_records(subsenses=subsenses)])

    def save(
        self, path: PathLike, *, overwrite: bool = False, metadata_fields: str | Iterable[str] | None = None
    ) -> None:
        """Save the inventory atomically. The saved inventory tags without the corpus.

        Args:
            path: The directory to write.
            overwrite: Whether to discard edits of the inventory at `path` that this inventory lacks.
            metadata_fields: The metadata to store with each usage, beside its title, url, source, file, path
                and id. By default none, or the fields that a loaded inventory was saved with.

        Raises:
            StorageError: The save would discard edits, or `path` cannot be written.
        """
        fields = self.metadata_fields if metadata_fields is None else _list_fields(metadata_fields)
        entries, encoder = redact_rare_words(list(self._entries.values()), self.encoder, self.method)
        with storage.save_atomically(path, "inventory", serialization.FORMAT_VERSION) as directory:
            if not overwrite:  # under the lock, so that no other save comes in between
                serialization.check_saved_edits(path, self)
            description = {
                "method": self.method,
                "annotator": serialize_annotator(self.annotator),
                "has_pos": self.has_pos,
                "encoder": self.encoder.kind,
                "skipped": self.skipped,
                "metadata_fields": fields,
            }
            storage.write_json(directory / "inventory.json", description)
            storage.write_arrays(directory / "encoder", serialize_encoder(encoder))
            serialization.write_entries(directory, entries, fields)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        corpus: Corpus | None = None,
        trusted_pipeline: PathLike | None = None,
        neural: PathLike | UsageModel | None = None,
    ) -> Inventory:
        """Load a saved inventory of any format version.

        Args:
            path: The directory that `save` wrote.
            corpus: The text that the senses describe. With it, edits use all of a word's usages.
            trusted_pipeline: The path of the spaCy pipeline, if that is a directory and not a package.
            neural: The senses' neural model, if that is a directory, a function, or not yet downloaded.
        """

        def read_inventory(saved: storage.SavedData) -> Inventory:
            description = storage.read_json(saved.directory / "inventory.json")
            arrays = serialization.migrate_arrays(
                storage.read_arrays(saved.directory / "encoder"), saved.version
            )
            encoder = load_encoder(description["encoder"], arrays)
            if neural is not None and isinstance(encoder, NeuralEncoder):
                encoder = encoder.replace_model(neural)
            annotator = load_annotator(description["annotator"], trusted_pipeline)
            entries = serialization.read_entries(saved.directory, saved.version, encoder.dimensions)
            if saved.version == 1:
                description |= serialization.infer_version_1_settings(entries)
            inventory = cls(
                entries,
                encoder,
                annotator,
                description["method"],
                description["skipped"],
                description["has_pos"],
            )
            inventory.metadata_fields = description["metadata_fields"]
            return inventory

        inventory = storage.load_saved(path, "inventory", serialization.FORMAT_VERSION, read_inventory)
        if corpus is not None:
            check_type("corpus", corpus, Corpus, "Use gw.Corpus.load or gw.Corpus.read.")
            inventory.check_language(corpus)
            inventory.corpus = corpus
        return inventory


def _list_fields(metadata_fields: str | Iterable[str]) -> list[str]:
    check_type("metadata_fields", metadata_fields, Iterable, "Give a list of field names.")
    return [metadata_fields] if isinstance(metadata_fields, str) else list(map(str, metadata_fields))
