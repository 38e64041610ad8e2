"""The HTML report for 1,000 words of Wikipedia: the time to write it, to open it, and to respond."""

import shutil

import graphwsd as gw
from benchmarks.data import (
    list_frequent_words,
    load_wikipedia,
)
from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing

WORD_COUNT, FIRST_RANK = 1000, 2000
# Returns the seconds of an action, including the layout that it causes.
TIMING_SCRIPT = """action => {
    const start = performance.now();
    new Function(action)();
    document.body.getBoundingClientRect();
    return (performance.now() - start) / 1000;
}"""
ACTIONS = {
    "first search": "search.value = 'co'; search.dispatchEvent(new Event('input'))",
    "show a word": "document.querySelector('#words li:last-child').click()",
    "show a sense": "document.querySelector('#senses button:last-child').click()",
}


def run_benchmark(options: Options) -> None:
    from playwright.sync_api import sync_playwright

    corpus = load_wikipedia(options)
    words = list_frequent_words(corpus, FIRST_RANK + options.scale_size(WORD_COUNT))[FIRST_RANK:]
    inventory = gw.induce(corpus, words)
    job = f"Report for {len(inventory):,} words"
    page_path, seconds = time_call(
        lambda: gw.display.write_report(inventory, options.work_directory / "report.html"), 2
    )
    size = f"{sum(map(len, inventory.values())):,} senses, {page_path.stat().st_size / 1e6:.1f} MB"
    print_timing(f"{job}: write", seconds, note=size)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        _, seconds = time_call(lambda: page.goto(page_path.resolve().as_uri()))
        print_timing(f"{job}: open in Chromium", seconds)
        for name, action in ACTIONS.items():
            print_timing(f"{job}: {name}", page.evaluate(TIMING_SCRIPT, action))
