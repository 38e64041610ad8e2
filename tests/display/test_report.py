from dataclasses import replace
from itertools import combinations

import pytest

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.corpus.corpus import sample_path
from graphwsd.errors import InputError, StorageError


@pytest.fixture
def open_report(page, tmp_path):
    def open_page(inventory, fragment=""):
        page.goto(gw.display.write_report(inventory, tmp_path / "new" / "report.html").as_uri() + fragment)
        return page

    return open_page


def get_texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_clicking_a_sense_shows_its_graph_and_examples(open_report, inventory):
    page = open_report(inventory)
    assert get_texts(page, "#words li") == sorted(inventory)
    page.click("#words li:has-text('jaguar')")
    page.click("[role=tab]:has(.gw-sense-number:text-is('2'))")
    entry = inventory["jaguar"]
    sense = entry["jaguar.2"]
    assert get_texts(page, "#lines b") == [usage.form for usage in sense.usages]
    assert get_texts(page, "#lines cite") == [usage.source["title"] for usage in sense.usages]
    graph = entry.graph.subgraph(word for word in sense.words[:20] if word in entry.graph)
    assert sorted(get_texts(page, "#graph g:not(.external) title")) == sorted(graph.words)
    assert page.locator("#graph path:not(.external)").count() == graph.n_edges > 0


def test_the_graphs_labels_do_not_overlap(open_report, inventory):
    page = open_report(inventory)
    boxes = page.eval_on_selector_all("#graph text", "all => all.map(text => text.getBoundingClientRect())")
    assert len(boxes) > 5
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["y"] - b["y"]) >= a["height"]


def test_search_finds_words_and_then_the_sense_with_a_cue_word(open_report, inventory, with_entries):
    bank, crane = inventory["bank"], inventory["crane"]
    cued = replace(crane, senses=[crane[0], replace(crane[0], id="crane.9", words=["café"])])
    page = open_report(with_entries([replace(bank, word="Décafé"), cued, replace(bank, word="cafe")]))
    page.fill("#search", " CAFE")
    assert get_texts(page, "#words li > span") == ["cafe", "Décafé", "crane"]
    page.click("#words li >> nth=2")
    assert get_texts(page, "#label small") == ["crane.9"]
    page.fill("#search", "(.*")
    assert get_texts(page, "#match-count") == ["No word matches."]
    assert get_texts(page, "#words li") == []


def test_the_keyboard_alone_reaches_a_sense_and_the_search(open_report, inventory, charge, with_entries):
    page = open_report(with_entries([*inventory.values(), charge]))
    for key in ["ArrowDown", "Enter", "ArrowRight"]:
        page.keyboard.press(key)
    assert get_texts(page, "#label small") == ["charge.2a"]
    assert page.evaluate("document.activeElement.ariaSelected") == "true"
    page.keyboard.type("/tele")
    assert get_texts(page, "#word") == ["telescope"]


def test_an_address_opens_the_sense_it_names(open_report, inventory):
    page = open_report(inventory, "#word=jaguar&sense=jaguar.2")
    assert get_texts(page, "#label small") == ["jaguar.2"]


def test_markup_stays_text(open_report, marked, markup):
    page = open_report(marked)
    selectors = [
        "#word",
        "#note",
        "#words li",
        "#senses b",
        "#cues span",
        "#lines cite",
        "#graph title",
    ]
    for selector in [*selectors, "nav details p"]:
        assert markup in get_texts(page, selector), selector
    assert get_texts(page, "#entry .gw-similar > :last-child") == [f"{markup}2"]
    assert get_texts(page, "#lines q")[0] == f"{markup} bank {markup}"
    page.fill("#search", markup)
    assert get_texts(page, "#match-count") == ["1 word"]
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_a_long_list_grows_as_it_is_scrolled_and_search_covers_all_rows(open_report, many_words):
    page = open_report(many_words(250))
    assert page.locator("#words li").count() == 100
    page.eval_on_selector("#words", "list => list.scrollTop = list.scrollHeight")
    page.locator("#row-150").wait_for(state="attached")
    page.fill("#search", "249")
    assert get_texts(page, "#word") == ["w00249"]


def test_the_page_follows_the_dark_theme(open_report, inventory):
    page = open_report(inventory)
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50


def test_an_empty_inventory_gives_a_working_page(open_report, with_entries):
    assert get_texts(open_report(with_entries([])), "#match-count") == ["No word matches."]


def test_the_command_line_writes_a_report(tmp_path):
    main(["induce", str(sample_path()), "bank", "--html", str(tmp_path / "report.html")])
    assert '"id":"bank.1"' in (tmp_path / "report.html").read_text("utf-8")


def test_a_failed_report_is_an_error_and_leaves_nothing_behind(inventory, tmp_path):
    (tmp_path / "directory").mkdir()
    with pytest.raises(StorageError, match="Cannot write"):
        gw.display.write_report(inventory, tmp_path / "directory")
    with pytest.raises(InputError, match="Inventory"):
        gw.display.write_report(inventory["bank"], tmp_path / "report.html")
    assert [path.name for path in tmp_path.iterdir()] == ["directory"]


def test_report_names_its_generator(inventory, tmp_path):
    content = gw.display.write_report(inventory, tmp_path / "report.html").read_bytes()
    assert b'<meta name="generator" content="graphwsd">' in content[:200]


def test_back_returns_to_the_previous_sense(open_report, inventory):
    page = open_report(inventory, "#word=jaguar&sense=jaguar.2")
    page.click("[role=tab]:has(.gw-sense-number:text-is('1'))")
    page.locator("#search").press_sequentially("teles")
    assert get_texts(page, "#word") == ["telescope"]
    for expected in ["jaguar.1", "jaguar.2"]:
        page.go_back()
        page.locator(f"#label small:text-is('{expected}')").wait_for(timeout=5000)


def test_url_of_a_removed_or_unknown_sense_gives_its_successor_or_a_notice(
    open_report, inventory, with_entries
):
    edited = with_entries(inventory.values(), skipped={"zebra": "'zebra' does not occur."})
    first, second = (sense.id for sense in edited.split("jaguar.1", 2))
    edited.merge("jaguar.2", second)
    edited.drop("bank.2")
    for fragment, sense_ids, notice in [
        (f"word=jaguar&sense={second}", ["jaguar.2"], f"{second} was replaced by jaguar.2."),
        ("word=jaguar&sense=jaguar.1", [first], f"jaguar.1 was replaced by {first}, jaguar.2."),
        ("word=bank&sense=bank.2", [], "bank.2 was dropped."),
        ("word=bank&sense=bank.99", [], "“bank” has no sense “bank.99”."),
        ("word=bnak&sense=bank.1", [], "This report has no word “bnak”."),
        ("word=zebra", [], "'zebra' does not occur."),
    ]:
        page = open_report(edited, f"#{fragment}")
        page.locator("#notice", has_text=notice).wait_for(timeout=5000)
        assert get_texts(page, "#label small") == sense_ids


def test_search_ranks_labels_above_cue_words_and_gives_the_reason(open_report, inventory, with_entries):
    bank = inventory["bank"]
    sense = replace(bank[0], synonyms=[], collocations=[], subsenses=())

    def build_entry(word, label="x", cues=()):
        senses = [replace(sense, id=f"{word}.1", label="y", words=["y"])]
        return replace(
            bank, word=word, senses=[*senses, replace(sense, id=f"{word}.2", label=label, words=list(cues))]
        )

    entries = [build_entry("arm", cues=["crane", "car"]), build_entry("jaguar", "engine, car, saloon")]
    page = open_report(with_entries([*entries, build_entry("łódź"), build_entry("straße")]))
    for query, rows, sense_id in [
        ("car", ["jaguarlabel: engine, car, saloon", "armcue word: car"], "jaguar.2"),
        ("lodz", ["łódź"], "łódź.1"),
        ("engine, car, saloon", ["jaguarlabel: engine, car, saloon"], "jaguar.2"),
        ("STRASSE", ["straße"], "straße.1"),
        ("arm.2", ["armid: arm.2"], "arm.2"),
    ]:
        page.fill("#search", query)
        assert (get_texts(page, "#words li"), get_texts(page, "#label small")) == (rows, [sense_id])


@pytest.mark.parametrize("key", ["PageDown", "Space"])
def test_paging_keys_scroll_the_examples(key, open_report, inventory):
    page = open_report(inventory, "#word=jaguar&sense=jaguar.2")
    page.evaluate("new Promise(requestAnimationFrame)")
    page.keyboard.press(key)
    # `wait_for_function` polls with eval, which the page's content security policy forbids.
    scroll_top = page.evaluate("""new Promise(resolve => {
        setInterval(() => scrollY > 300 && resolve(scrollY), 20);
        setTimeout(() => resolve(scrollY), 20000);
    })""")
    assert scroll_top > 300
    assert get_texts(page, "#label small") == ["jaguar.2"]


def test_clearing_the_search_keeps_the_sense(open_report, inventory):
    page = open_report(inventory, "#word=jaguar&sense=jaguar.2")
    for query, expected in [("teqqq", "jaguar.2"), ("crane.2", "crane.2")]:
        page.locator("#search").press_sequentially(query)
        for _ in query:
            page.keyboard.press("Backspace")
        assert (get_texts(page, "#label small"), get_texts(page, "#words li")) == (
            [expected],
            sorted(inventory),
        )


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("sense_id", ["bank.8", "bank.12"])
def test_url_brings_the_sense_tab_into_view(width, sense_id, open_report, twelve_senses, page):
    page.set_viewport_size({"width": width, "height": 600})
    open_report(twelve_senses, f"#word=bank&sense={sense_id}")
    script = """tab => { const box = tab.getBoundingClientRect();
        return [box.top + 8, box.bottom - 8].map(
            y => tab.contains(document.elementFromPoint(box.x + 20, y))) }"""
    assert page.locator("[role=tab][aria-selected=true]").evaluate(script) == [True, True]
    assert get_texts(page, "[aria-selected=true] .gw-sense-number") == [sense_id.removeprefix("bank.")]


def test_citations_and_graph_labels_are_readable_at_390_pixels(open_report, inventory, page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_report(inventory)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("cite:visible").count() == page.locator(".gw-example").count() > 0
    boxes = page.eval_on_selector_all("#graph text", "all => all.map(text => text.getBoundingClientRect())")
    assert boxes and all(box["height"] >= 13 and box["left"] >= 0 and box["right"] <= 390 for box in boxes)


def test_entry_has_the_text_of_the_notebook_display(open_report, charge, with_entries, page):
    selector = (
        ".gw-word-class, .gw-sense-number, .gw-label, .gw-forms, .gw-collocations, .gw-example, .gw-note"
    )
    page.set_content(charge._repr_html_())
    expected = get_texts(page, selector)
    open_report(with_entries([charge]))
    assert get_texts(page, f"#entry :is({selector})") == expected
    assert get_texts(page, ".gw-figures")[0] == "28% · 1,400 usages · stability 0.93"


@pytest.mark.parametrize("fragment", ["#word=charge&sense=charge.2b", "#sense=charge.2b"])
def test_subsense_has_an_address(fragment, open_report, charge, with_entries):
    page = open_report(with_entries([charge]), fragment)
    assert get_texts(page, "#lines q") == ["A charge of bribery."]
    page.click(".gw-subsense >> nth=0")
    assert page.url.endswith("#word=charge&sense=charge.2a")


def test_search_finds_synonyms_and_collocations(open_report, charge, with_entries):
    page = open_report(with_entries([charge]))
    for query, reason, sense_id in [
        ("graft", "similar: graft", "charge.2b"),
        ("face char", "collocation: face charges", "charge.2"),
        ("charge.2a", "id: charge.2a", "charge.2a"),
        ("indict", "similar: indictment", "charge.2"),
    ]:
        page.fill("#search", query)
        assert (get_texts(page, "#words small"), get_texts(page, "#label small")) == ([reason], [sense_id])
    page.fill("#search", "criminal face")
    assert get_texts(page, "#words li") == []


def test_inventory_of_format_1_has_no_empty_fields(open_report, format_1_inventory):
    page = open_report(format_1_inventory)
    assert get_texts(page, ".gw-field, .gw-word-class") == []
    assert len(get_texts(page, "#senses .gw-example")) == len(get_texts(page, "[role=tab]")) > 0


def test_at_390_pixels_a_click_scrolls_to_the_examples_and_back(open_report, charge, with_entries, page):
    page.set_viewport_size({"width": 390, "height": 600})
    open_report(with_entries([charge]))
    is_in_view = "node => (top => top >= 0 && top < innerHeight)(node.getBoundingClientRect().top)"
    page.click(".gw-subsense >> nth=0")
    assert page.locator("#label").evaluate(is_in_view)
    page.click("#return")
    assert page.locator(".gw-subsense >> nth=0").evaluate(is_in_view)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
