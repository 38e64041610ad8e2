"""Score senses against gold labels, human judges and WordNet."""

from graphwsd.evaluation.baselines import AllInOne, OnePerUsage, RandomSenses, most_frequent_sense
from graphwsd.evaluation.change import study_change
from graphwsd.evaluation.datasets import Dataset, read_dataset
from graphwsd.evaluation.keys import Key, as_key, read_key, write_key
from graphwsd.evaluation.metrics.scores import mean_scores, score_keys, score_lemmas
from graphwsd.evaluation.metrics.supervised import supervised_recall
from graphwsd.evaluation.pair_judgements import Judgements, score_pair_sheets, write_pair_sheet
from graphwsd.evaluation.pseudo_disambiguation import pseudo_disambiguation
from graphwsd.evaluation.pseudoword_sets import pseudowords
from graphwsd.evaluation.studies.results import lemma_scores, paired_test
from graphwsd.evaluation.studies.runner import study
from graphwsd.evaluation.studies.summary import Summary, summarize
from graphwsd.evaluation.word_similarity import RankCorrelation, rank_correlation
from graphwsd.evaluation.wordnet import SynsetMapping, WordNet, map_to_synsets

__all__ = [
    "AllInOne",
    "Dataset",
    "Judgements",
    "Key",
    "OnePerUsage",
    "RandomSenses",
    "RankCorrelation",
    "Summary",
    "SynsetMapping",
    "WordNet",
    "as_key",
    "lemma_scores",
    "map_to_synsets",
    "mean_scores",
    "most_frequent_sense",
    "paired_test",
    "pseudo_disambiguation",
    "pseudowords",
    "rank_correlation",
    "read_dataset",
    "read_key",
    "score_keys",
    "score_lemmas",
    "score_pair_sheets",
    "study",
    "study_change",
    "summarize",
    "supervised_recall",
    "write_key",
    "write_pair_sheet",
]
