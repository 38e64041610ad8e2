"""docs/api.md is current, and the docstrings from which it is generated are complete."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

generator = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "docs/generate_api.py")))
for_each_package = pytest.mark.parametrize(
    "package", generator.list_packages(), ids=lambda package: package.__name__
)


def list_entries(package):
    exports = generator.list_exports(package).items()
    return [entry for name, value in exports for entry in generator.build_entries(name, value, package)]


def find_parameter_faults(entry):
    """Return the parameters that the docstring omits, and those that it describes but the signature lacks."""
    actual = set(entry.signature.parameters if entry.signature else ())
    described = {name.lstrip("*") for name in entry.parameters | entry.docstring.get_items("Args")}
    text = " ".join([entry.docstring.text, entry.docstring.sections.get("Returns", "")])
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", text))))
    unknown = described - actual if entry.signature else set()
    return sorted(actual - described - mentioned) + [f"unknown {name}" for name in sorted(unknown)]


def test_api_page_is_current():
    # A new process, because other tests patch the classes that the generator inspects.
    program = (
        "import runpy, sys; module = runpy.run_path(sys.argv[1]);"
        "print(module['PAGE_PATH'].read_text('utf-8') == module['generate_page']())"
    )
    output = subprocess.check_output([sys.executable, "-c", program, generator.__file__], text=True)
    is_current = output.split() == ["True"]
    assert is_current, "docs/api.md is stale. Run python docs/generate_api.py."


@for_each_package
def test_public_names_have_docstrings(package):
    assert [entry.name for entry in list_entries(package) if not entry.docstring.text] == []


@for_each_package
def test_public_docstrings_name_their_parameters(package):
    faults = {entry.name: find_parameter_faults(entry) for entry in list_entries(package)}
    assert {name: parameters for name, parameters in faults.items() if parameters} == {}


@for_each_package
def test_page_keeps_the_signatures_of_the_released_reference(package):
    """A method without a docstring, or a constructor without `Args:`, would otherwise drop out unnoticed."""
    interface = (Path(__file__).parent / "released/interface.txt").read_text("utf-8")
    section = interface.partition(f"[{package.__name__.replace('graphwsd', 'gw')}]\n")[2].partition("\n\n")[0]
    released = set(re.findall(r"^([\w.]+)\(", section, re.MULTILINE))
    assert released - {entry.name for entry in list_entries(package) if entry.signature is not None} == set()


def test_function_entry_shows_signature_and_sections():
    def scale(values, factor="a", *, offset=0):
        """Multiply `values`.

        Args:
            factor: The multiplier,
                or a | b.
            shift: No such parameter.

        Returns:
            The products.

        Raises:
            ValueError: If empty.
        """

    entry = generator.build_function_entry("scale", scale)
    assert list(generator.format_entry(entry, "gw")) == [
        "### `gw.scale`",
        '`scale(values, factor="a", *, offset=0)`',
        "Multiply `values`.",
        "| Parameter | Description |\n|---|---|\n"
        "| `factor` | The multiplier, or a \\| b. |\n| `shift` | No such parameter. |",
        "**Returns:** The products.",
        "**Raises** `ValueError`: If empty.",
    ]
    assert find_parameter_faults(entry) == ["offset", "unknown shift"]
