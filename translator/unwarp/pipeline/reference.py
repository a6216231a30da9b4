"""Writes the reference: the user's original text, with as few edits as a host compiler needs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from unwarp.host.editing import Editor
from unwarp.host.registration import lambdas_of, registration
from unwarp.host.stubs import enrol_instances, wrap_lambda
from unwarp.ir.unit import Conversion, Extent, KernelInstance, Survey
from unwarp.pipeline.catalog import Catalog
from unwarp.pipeline.host_tree import HostTree
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.outcomes import PortedUnit
from unwarp.port import ReferenceText
from unwarp.source.files import SourceFile

_PRELUDE = b"#include <unwarp/reference.hpp>\n"


def write_reference(
    inputs: Inputs,
    units: Sequence[PortedUnit],
    catalog: Catalog,
    surveys: Mapping[KernelInstance, Survey],
) -> ReferenceText:
    tree = HostTree(inputs, line_directives=True)
    numbers: dict[Extent, int] = {}
    for instance in surveys:
        if instance.lambda_key is not None:
            key = numbers.setdefault(instance.definition.body, len(numbers) + 1)
            enrol_instances(tree.editor, instance.definition, key)
        for source in lambdas_of(instance):
            wrap_lambda(tree.editor, source, numbers.setdefault(source.extent, len(numbers) + 1))
    _saturate(tree.editor, _certain_conversions(surveys.values()))
    written = tuple(
        tree.add_unit(
            unit.source, _PRELUDE, registration(catalog.entries(unit), numbers, in_reference=True)
        )
        for unit in units
        if unit.is_cuda
    )
    tree.add_headers()
    return ReferenceText(tree.files, written, any(s.has_volatile for s in surveys.values()))


def _certain_conversions(surveys: Collection[Survey]) -> set[Conversion]:
    """Those that are the same in every instance of their function."""
    by_text: dict[tuple[str, int], frozenset[Conversion]] = {}
    for survey in surveys:
        for place, conversions in survey.conversions:
            by_text[place] = by_text.get(place, conversions) & conversions
    return set().union(*by_text.values())


def _saturate(editor: Editor, conversions: set[Conversion]) -> None:
    insertions: dict[tuple[SourceFile, int], str] = defaultdict(str)
    for conversion in sorted(conversions, key=lambda c: (c.operand.start, -c.operand.end)):
        operand = conversion.operand
        # The space keeps the colons apart from one that may come before.
        call = f" ::unwarp::reference::saturated<{conversion.integer}>("
        insertions[operand.file, operand.start] += call
        insertions[operand.file, operand.end] += ")"
    for (file, offset), text in insertions.items():
        editor.insert(file, offset, text.encode())
