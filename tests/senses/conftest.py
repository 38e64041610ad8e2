"""A made-up language of topics, in which the right sense of every usage is known."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.methods import Method
from graphwsd.senses import Discovery

TOPICS = {
    "money": "loan credit mortgage deposit teller cash debt account savings lender cheque vault",
    "river": "stream mud reed willow otter flood pebble current heron ferry meadow trout",
    "flight": "pilot wing cockpit runway altitude rudder glider throttle hangar radar turbine aileron",
    "blood": "donor plasma nurse clinic platelet surgeon ward needle patient marrow vein serum",
}


def generate_texts(topic, count, word="bank", seed=0):
    generator = random.Random(f"{topic} {word} {seed}")
    drawn = (generator.sample(TOPICS[topic].split(), 6) for _ in range(count))
    return [f"The {' '.join(words[:3])} {word} {' '.join(words[3:])}." for words in drawn]


def build_corpus(seed=0, **counts):
    """Usages of "bank" by topic, and of "seal" in every topic, so that all their words are known."""
    texts = [text for topic, count in counts.items() for text in generate_texts(topic, count, seed=seed)]
    return gw.Corpus.from_texts(
        texts + [text for topic in TOPICS for text in generate_texts(topic, 60, "seal", seed)]
    )


@dataclass(frozen=True)
class ByTopic(Method):
    """A sense for each topic. Those in `lumped` are one sense, and those in `halved` are two."""

    name = "by-topic"
    lumped: tuple = ()
    halved: tuple = ()

    def discover(self, word, corpus):
        labels = []
        for usage in word.get_usages(np.arange(len(word))):
            words = usage.text.split()
            topic = next(topic for topic, own in TOPICS.items() if words[1] in own.split())
            is_second_half = topic in self.halved and bool(
                {*TOPICS[topic].split()[:1]} & {*usage.text[:-1].split()}
            )
            labels.append(
                2 * list(TOPICS).index(self.lumped[0] if topic in self.lumped else topic) + is_second_half
            )
        return Discovery(labels=np.array(labels))


class Topics:
    texts, corpus, method = staticmethod(generate_texts), staticmethod(build_corpus), ByTopic

    @staticmethod
    def predict_sense(inventory, topic, word="bank"):
        """Return the one result of tagging fresh usages of a topic: a sense id, or the status."""
        tags = [tag for text in generate_texts(topic, 10, word, seed=99) for tag in inventory.tag(text)]
        (prediction,) = {tag.sense or tag.status for tag in tags}
        return prediction


@pytest.fixture(scope="session")
def topics():
    return Topics


@pytest.fixture(scope="session")
def three_topics():
    return build_corpus(money=60, river=40, flight=20)


@pytest.fixture
def banks(three_topics):
    """bank.1 is money, bank.2 river and bank.3 flight."""
    return gw.induce(three_topics, ["bank", "seal"], ByTopic())
