"""Builds a whole port as a shared library, for Python to load."""

from unwarp.build.programs import Job, Made, Recipe

_COMPILE_FLAGS = ("-fPIC", "-fvisibility=hidden", "-DUNWARP_IN_PYTHON")
_LINK_FLAGS = ("-shared", "-Wl,--no-undefined")
# Kernels are found through the catalog. An exported name could merge with another module's.
_EXPORTS = "{ local: *; };\n"


def _make(job: Job) -> Made:
    from unwarp.build.linking import link_with_runtime

    exports = job.folder / "exports"
    exports.write_text(_EXPORTS)
    link_flags = (*_LINK_FLAGS, "-Xlinker", f"--version-script={exports}")
    return link_with_runtime(job, _COMPILE_FLAGS, link_flags)


MODULE_RECIPE = Recipe("python module", _make)
