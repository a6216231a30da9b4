from pathlib import Path

from unwarp.build.cache import Cache
from unwarp.build.compilers import find_cxx
from unwarp.build.runtime_library import build_runtime
from unwarp.build.runtime_loading import load_runtime


def test_memory_round_trip_through_cffi(cache_dir: Path) -> None:
    runtime = load_runtime(build_runtime(Cache(cache_dir), find_cxx(), progress=print))
    ffi, api = runtime.ffi, runtime.api
    device, result = ffi.new("void **"), ffi.new("int[3]")
    size = ffi.sizeof(result)
    assert api.cudaMalloc(device, size) == 0
    source = ffi.new("int[]", [1, 2, 3])
    assert api.cudaMemcpy(device[0], source, size, api.cudaMemcpyHostToDevice) == 0
    assert api.cudaMemcpy(result, device[0], size, api.cudaMemcpyDeviceToHost) == 0
    assert api.cudaFree(device[0]) == 0
    assert list(result) == [1, 2, 3]
