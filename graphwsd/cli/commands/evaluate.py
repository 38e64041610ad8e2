"""Score methods and baselines against labelled usages."""

import warnings
from argparse import ArgumentParser, Namespace

import graphwsd as gw
from graphwsd.cli.method_specification import METHOD_HELP, parse_system
from graphwsd.cli.options import CORPUS_HELP, add_reading_arguments, connect_cluster, open_corpus
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.fileio.storage import get_saved_kind, has_saved_data
from graphwsd.validation import check_choice
lazy from graphwsd.evaluation.datasets.dataset import list_dataset_paths
lazy from graphwsd.evaluation.studies.encoding import resolve_study_embeddings
lazy from graphwsd.evaluation.studies.results import METRICS
lazy from graphwsd.evaluation.studies.runner import collect_usage_texts
lazy from graphwsd.evaluation.studies.summary import DEFAULT_METRICS
lazy from graphwsd.evaluation.studies.systems import build_product, find_missing_requirements, label_systems
lazy from graphwsd.methods.embeddings import USAGE_METHODS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "datasets", nargs="+", metavar="DATASET", help="a labelled file, or a directory of them"
    )
    parser.add_argument(
        "-b",
        "--background",
        metavar="CORPUS",
        help=f"{CORPUS_HELP}, or a background model (default: the usages' own texts)",
    )
    parser.add_argument(
        "-m",
        "--methods",
        nargs="+",
        action="extend",
        metavar="NAME",
        help=f"a key file, or {METHOD_HELP} (default, without the next two options: every method)",
    )
    parser.add_argument(
        "--representations",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="default, lsa, transformer, a model's owner/name, or embeddings; each runs with each clusterer",
    )
    parser.add_argument(
        "--clusterers",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="such as leiden chinese-whispers kmeans hdbscan (default, with --representations: all)",
    )
    parser.add_argument(
        "--merge", type=float, metavar="SIMILARITY", help="merge the clusters of --clusterers, such as at 0.8"
    )
    parser.add_argument(
        "--embeddings",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="a .npy file for each data set, in their order, with a row for each usage",
    )
    parser.add_argument("--gold", metavar="FILE", help="the gold key of a data set that holds no senses")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], metavar="N", help="such as 0 1 2")
    parser.add_argument("--metrics", nargs="+", metavar="NAME", help="default: ari bcubed v_measure paired_f")
    parser.add_argument("--average", choices=["official", "plain", "weighted"], default="official")
    parser.add_argument(
        "--abstain", action="store_true", help="let methods leave uncertain usages unlabelled"
    )
    parser.add_argument("--graded", action="store_true", help="answer with a weight for each sense")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--markdown", action="store_true", help="print a Markdown table")
    output.add_argument("--latex", action="store_true", help="print a LaTeX table")
    output.add_argument("--json", action="store_true", help="print every run with every metric, as JSON")
    parser.add_argument(
        "--columns", nargs="+", metavar="NAME", help="the columns of a Markdown or LaTeX table"
    )
    parser.add_argument("--caption", metavar="TEXT", help="the caption of a LaTeX table")
    parser.add_argument("--label", metavar="NAME", help="the label of a LaTeX table")
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    if (options.caption or options.label) and not options.latex:
        raise InputError("--caption and --label apply to a LaTeX table. Add --latex.")
    if options.columns and not (options.latex or options.markdown):
        raise InputError("--columns applies to a Markdown or LaTeX table. Add --markdown or --latex.")
    metrics = options.metrics or DEFAULT_METRICS
    for metric in metrics:
        check_choice("metric", metric, METRICS)
    systems = list(map(parse_system, options.methods or []))
    product = build_product(
        options.representations, options.clusterers, options.merge, has_embeddings=bool(options.embeddings)
    )
    if options.embeddings and not systems and not product:
        systems = list(USAGE_METHODS)
    labelled = label_systems(systems, product=product)
    datasets = _read_datasets(options)
    embeddings = _name_embeddings(options.embeddings, datasets) if options.embeddings else None
    methods = {label: system for label, system in labelled.items() if isinstance(system, gw.methods.Method)}
    resolve_study_embeddings(embeddings, {d.name: d for d in datasets}, methods)  # before the corpus is read
    with connect_cluster(options):
        model = None
        if options.background and _is_background_model(options.background):
            model = gw.BackgroundModel.load(options.background)
            background = collect_usage_texts(datasets, options.jobs, model.annotator.language)
        elif options.background:
            background = open_corpus(options.background, options)
        else:
            background = collect_usage_texts(datasets, options.jobs, options.language, options.pipeline)
        results = gw.evaluation.study(
            datasets,
            systems if systems or product else _list_runnable_methods(background),
            model or background,
            representations=options.representations,
            clusterers=options.clusterers,
            merge=options.merge,
            embeddings=embeddings,
            seeds=options.seeds,
            abstain=options.abstain,
            graded=options.graded,
            n_jobs=options.jobs,
        )
    if options.json:
        print(results.to_json(orient="records", indent=1))
        return
    summary = gw.evaluation.summarize(results, metrics, options.average)
    if options.latex:
        print(summary.to_latex(caption=options.caption, label=options.label, columns=options.columns))
    else:
        print(summary.to_markdown(columns=options.columns) if options.markdown else summary)


def _read_datasets(options: Namespace) -> list[gw.evaluation.Dataset]:
    paths = [path for argument in options.datasets for path in list_dataset_paths(argument)]
    if options.gold and len(paths) > 1:
        raise InputError(f"--gold is the key of one data set, and there are {len(paths)}. Pass one.")
    return [
        gw.evaluation.read_dataset(
            path, key=options.gold, language=options.language, encoding=options.encoding
        )
        for path in paths
    ]


def _is_background_model(path: str) -> bool:
    return has_saved_data(path) and get_saved_kind(path) == "background"


def _name_embeddings(paths: list[str], datasets: list[gw.evaluation.Dataset]) -> dict[str, str]:
    names = [dataset.name for dataset in datasets]
    if len(paths) != len(names):
        raise InputError(
            f"--embeddings must list a file for each data set, in the order {', '.join(names)}, "
            f"got {len(paths)}."
        )
    return dict(zip(names, paths, strict=True))


def _list_runnable_methods(background: gw.Corpus) -> list[str]:
    methods = {name: method() for name, method in gw.methods.named_methods().items()}
    reasons = find_missing_requirements(methods, background)
    for name, reason in reasons.items():
        warnings.warn(f"Left out {name}: {reason}", GraphWsdWarning, stacklevel=1)
    return [name for name in methods if name not in reasons]
