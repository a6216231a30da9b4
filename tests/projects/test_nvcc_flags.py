import shlex
from pathlib import Path

import pytest

from unwarp.nvcc.flags import Invocation, Phase, parse_invocation
from unwarp.source.diagnostics import PortError


def parsed(words: str) -> Invocation:
    return parse_invocation(shlex.split(words))


def test_spellings(write):
    write({"outer": "-optf inner\r\n-I'my headers'", "inner": "-DB=2"})
    found = parsed(
        "-DA=1,Z --options-file=outer -U A '-DL=a\\,b' -I x -isystem=sys --std c++20 -O3 -x cu k.c "
        "-gencode arch=compute_70,code=sm_70 -arch=sm_70 -m64 -lineinfo --use_fast_math -t 4 -lto "
        "-Xptxas -v -Werror all-warnings -lm,cudart -l z -Llib -Xlinker -rpath,/x -rdc=true -c "
        "-Xcompiler -fPIC,-MMD,-MF,k.dep --compiler-options '-Wall -std=c++17' -g -o k.o"
    )
    assert found.inputs == ["k.c"]
    assert found.flags.macro_flags == ["-DA=1", "-DZ", "-DB=2", "-UA", "-DL=a,b"]
    assert found.flags.include_dirs == [Path("my headers"), Path("x")]
    assert found.system.include_dirs == [Path("sys")]
    assert (found.flags.compiler_flags, found.flags.standard) == (["-fPIC", "-Wall", "-g"], "c++17")
    assert (found.libraries, found.library_dirs) == (["m", "z"], ["lib"])
    assert found.linker_flags == ["-Xlinker", "-rpath", "-Xlinker", "/x"]
    assert (found.phase, found.is_relocatable) == (Phase.COMPILE, True)
    assert [found.given[name] for name in ("O", "x", "MMD", "MF")] == ["3", "cu", "", "k.dep"]


def test_unknown_flags_can_be_forwarded():
    found = parsed("-fPIC -march=native -Wl,-z,now -forward-unknown-to-host-compiler")
    assert found.flags.compiler_flags == ["-fPIC", "-march=native", "-Wl,-z,now"]


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("-fPIC", "unknown-flag", "'-fPIC'"),
        ("--use-fast-maths", "unknown-flag", "'--use-fast-maths'"),
        ("--linker-option=-s", "unknown-flag", "'--linker-option=-s'"),
        ("-ptx", "unsupported-flag", "'-ptx'"),
        ("k.cu -o", "bad-usage", "needs a value"),
        ("-rdc=yes", "bad-usage", "cannot be 'yes'"),
        ("-optf none", "bad-usage", "cannot read"),
        ("-optf loop", "bad-usage", "includes itself"),
        ("-optf open", "bad-usage", "do not match"),
    ],
)
def test_refusals(write, words, code, cause):
    write({"loop": "-optf loop", "open": "-DA='"})
    with pytest.raises(PortError, match=cause) as raised:
        parsed(words)
    assert raised.value.diagnostics[0].code == code
