import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import graphwsd as gw
from graphwsd.graphs import WordGraph
from graphwsd.senses import Sense

MARKUP = "</script><script>ran=1</script><img src=x onerror=ran=1><!-- $x$ \"a\" 'b' &amp; {{7*7}}"


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def with_entries(inventory):
    def build_inventory(entries, method="test", skipped=None):
        return gw.Inventory(entries, inventory.encoder, inventory.annotator, method, skipped)

    return build_inventory


@pytest.fixture(scope="session")
def marked(inventory, with_entries):
    """An inventory with markup in every field that holds user text."""
    entry = inventory["bank"]
    text = f"{MARKUP} bank {MARKUP}"
    start = len(MARKUP) + 1
    usage = gw.Usage(id="1", lemma="bank", text=text, start=start, end=start + 4, source={"title": MARKUP})
    words = [MARKUP, "$x$", r"$\nosuch{$"]
    first = replace(
        entry[0],
        id=f"{MARKUP}.1",
        label=MARKUP,
        has_custom_label=True,
        words=words,
        usages=[usage],
        pos=None,
        synonyms=[f"{MARKUP}2"],
        collocations=[(MARKUP, 2)],
        subsenses=(),
    )
    graph = WordGraph.from_scipy([[0, 1, 1], [1, 0, 1], [1, 1, 0]], words)
    entry = replace(entry, word=MARKUP, note=MARKUP, senses=[first], graph=graph, form_counts={MARKUP: 2})
    return with_entries([entry], MARKUP, {"absent": MARKUP})


@pytest.fixture(scope="session")
def charge(inventory):
    """An entry whose printed order, 2 2a 2b 4 1 5 3, differs from its order by share."""
    entry = inventory["bank"]

    def build_sense(number, label, count, text, **fields):
        start = text.lower().index("charge")
        source = {"title": f"Source {number}", "year": 1990}
        usage = gw.Usage(id=number, lemma="charge", text=text, start=start, end=start + 6, source=source)
        return Sense(
            f"charge.{number}",
            label,
            ["cue"],
            count / 5000,
            [usage],
            entry.graph,
            usage_count=count,
            **fields,
        )

    sentence = f"After {'a very long and costly trial, ' * 7}the charge of fraud was dropped."
    subsenses = (
        build_sense("2a", "murder", 900, "The charge was murder.", pos="n"),
        build_sense("2b", "bribery", 500, "A charge of bribery.", pos="n", synonyms=["graft"]),
    )
    description = {
        "synonyms": ["allegation", "indictment"],
        "collocations": [("criminal charges", 1012), ("face charges", 37)],
        "stability": 0.934,
    }
    senses = [
        build_sense("1", "bill", 1500, "They charge a fee.", pos="v"),
        build_sense("2", "accusation", 1400, sentence, pos="n", subsenses=subsenses, **description),
        build_sense("3", "First Charge", 900, "First Charge won.", pos="n", kind="name"),
        build_sense("4", "electron", 700, "Its charge is negative.", pos="n"),
        build_sense("5", "command", 500, "She is in charge of it.", kind="phrase", phrase="in charge of"),
    ]
    forms = {"charge": 3120, "charges": 1880}
    return replace(entry, word="charge", senses=senses, n_usages=5000, form_counts=forms, note="A caveat.")


@pytest.fixture(scope="session")
def format_1_inventory():
    return gw.Inventory.load(Path(__file__).parents[1] / "saved" / "format-1" / "inventory")


@pytest.fixture(scope="session")
def many_words(inventory, with_entries):
    return lambda count: with_entries(replace(inventory["bank"], word=f"w{n:05}") for n in range(count))


@pytest.fixture(scope="session")
def twelve_senses(inventory, with_entries):
    entry, sense = inventory["bank"], replace(inventory["bank"][0], subsenses=())
    senses = [
        replace(sense, id=f"bank.{i + 1}", share=1 / 12, words=[sense.words[i]], usages=sense.usages[i::12])
        for i in range(12)
    ]
    return with_entries([replace(entry, senses=senses)])


@pytest.fixture(scope="session")
def thesaurus(sample):
    return gw.similarity.Thesaurus.build(sample, contexts="window", k=20, n_jobs=1)


@pytest.fixture(scope="session")
def study(sample):
    usages = [usage for word in ("bank", "crane", "mouse") for usage in sample.usages(word, 20)]
    gold = {u.lemma: {v.id: str(len(v.text) % 2) for v in usages if v.lemma == u.lemma} for u in usages}
    dataset = gw.evaluation.Dataset("toy", usages, gw.evaluation.as_key(gold))
    methods = {"<b>$x$": gw.evaluation.as_key(gold)}
    return gw.evaluation.study({"_<i>$y$": dataset, "other": dataset}, methods, sample, n_jobs=1)


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because Playwright's event loop conflicts with nbclient's."""
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a console message or a subresource request."""
    page, errors = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or errors.append(request.url))

    yield page
    page.close()
    assert errors == []
