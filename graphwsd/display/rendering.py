"""The Jinja environment, which escapes every value, and its filters."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from graphwsd.display.concordance import build_example, format_citation
from graphwsd.display.entry import select_new_usages, summarize_sense
from graphwsd.display.palette import format_count, format_percent, get_sense_color
from graphwsd.display.shares import build_chart, describe_result, describe_trend, describe_verdict


def load_template(name: str) -> Template:
    """Return the template `templates/<name>.html`."""
    return _create_environment().get_template(f"{name}.html")


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("graphwsd.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "build_chart": build_chart,
        "build_example": build_example,
        "describe_result": describe_result,
        "describe_trend": describe_trend,
        "describe_verdict": describe_verdict,
        "format_citation": format_citation,
        "format_count": format_count,
        "format_decimal": lambda number, digits=3: "" if number is None else f"{number:z.{digits}f}",
        "format_integer": "{:,}".format,
        "format_percent": format_percent,
        "format_probability": lambda p, prefix="": "< 0.001" if p < 0.001 else f"{prefix}{p:.3f}",
        "get_color": get_sense_color,
        "select_new_usages": select_new_usages,
        "summarize_sense": summarize_sense,
    }
    return environment
