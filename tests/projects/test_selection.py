"""Which files a folder or a compilation database gives."""

import json
import shlex
from pathlib import Path

import pytest

from unwarp.cli.arguments import parse_arguments
from unwarp.cli.request import make_request
from unwarp.source.diagnostics import PortError
from unwarp.source.entry_points import surely_defines_main
from unwarp.source.files import SourceFile

MAIN = "int main() {}"


def selected(words: str) -> tuple[str, list[str], list[str]]:
    """The program's name, its sources and the warnings' codes."""
    made = make_request(parse_arguments(["port", *shlex.split(words)]))
    sources = [str(source.path.relative_to(Path.cwd())) for source in made.options.sources]
    return made.settings.name, sources, [warning.code for warning in made.warnings]


def refusal(words: str) -> tuple[str, str]:
    with pytest.raises(PortError) as raised:
        selected(words)
    return raised.value.diagnostics[-1].code, raised.value.diagnostics[-1].message


def write_database(*commands: str) -> None:
    entries = [{"directory": ".", "file": c.split()[-1], "command": c} for c in commands]
    Path("compile_commands.json").write_text(json.dumps(entries))


def test_an_included_source_is_no_unit(write):
    write({"main.cu": '#include "all.h"', "all.h": "#include <k.cu>", "lib/k.cu": ""}, "app")
    write({"lib/again.c": '#ifndef AGAIN\n#include "again.c"\n#endif'}, "app")
    assert selected("app -Iapp/lib") == ("app", ["app/lib/again.c", "app/main.cu"], [])


def test_a_named_main_leaves_out_the_others(write):
    write({"a.cu": MAIN, "b.cpp": MAIN, "lib.cu": ""}, "app")
    code, message = refusal("app")
    assert (code, message.split("\n")[1:]) == ("several-mains", ["app/a.cu", "app/b.cpp"])
    assert selected("app app/b.cpp") == ("b", ["app/b.cpp", "app/lib.cu"], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#ifdef X\n#endif\nint\nmain(int n, char* (words[]))\n{}", True),
        ("auto main() -> int {}", True),
        ("#ifdef TEST\nint main() {}\n#endif", False),
        ("int main();\nint domain() {}\n// int main() {}", False),
        ("namespace tool { int main() {} }\nint Tool::main() {}", False),
    ],
)
def test_main_is_found_in_the_text(text, expected):
    assert surely_defines_main(SourceFile(Path("k.cu"), text.encode())) == expected


def test_a_loop_warns_and_a_lost_file_stops(write):
    write({"k.cu": ""}, "app")
    Path("app/loop").symlink_to(".")
    assert selected("app") == ("app", ["app/k.cu"], ["symlink-loop"])
    Path("app/lost.cu").symlink_to("nowhere.cu")
    assert refusal("app")[0] == "missing-file"


def test_nothing_to_port(write):
    write({"app/notes.txt": ""})
    write_database()
    assert refusal("app")[0] == refusal("-p .")[0] == "no-sources"
    assert refusal("''")[0] == "bad-usage"


def test_a_folder_picks_from_the_database(write):
    write({"app/a.cu": '#include "part.cu"', "app/part.cu": "", "app/new.cu": "", "b.cu": ""})
    write_database("nvcc app/a.cu", "nvcc b.cu", "nvcc gone.cu")
    assert selected("app -p .") == ("app", ["app/a.cu"], ["not-in-database"])
    assert refusal("-p .") == (
        "bad-compile-commands",
        "the compilation database is stale: 'gone.cu' does not exist",
    )


def test_a_file_that_the_database_compiles_twice(write):
    write({"a.cu": "", "b.cu": ""})
    write_database("nvcc -DN=1 a.cu", "nvcc -DN=2 a.cu", "nvcc -O1 b.cu", "nvcc -O2 b.cu")
    assert selected("-p .") == ("a", ["a.cu", "b.cu"], ["several-entries"])
