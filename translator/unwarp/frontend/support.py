"""The CUDA that unwarp provides, and the CUDA that it knows it lacks.

Diagnostics, `unwarp report` and the tables of docs/supported-cuda.md all come from here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

_CHOICE = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True, slots=True)
class Family:
    """Functions that the runtime provides."""

    title: str
    spellings: str  # Braces hold choices, as in a shell.
    note: str = ""
    has_effect: bool = True

    @property
    def names(self) -> list[str]:
        return [name for spelling in self.spellings.split() for name in _expanded(spelling)]


@dataclass(frozen=True, slots=True)
class Lack:
    """A part of CUDA that unwarp does not provide. `names` and `headers` are patterns."""

    title: str
    remedy: str
    names: str
    headers: str = "(?!)"


RUNTIME_API = (
    Family(
        "Errors, versions",
        "cuda{Get,PeekAt}LastError cudaGetError{Name,String} cuda{Driver,Runtime}GetVersion",
    ),
    Family(
        "Device",
        """cudaGetDeviceCount cuda{Get,Set,Choose}Device cudaGetDeviceProperties
        cudaDeviceGetAttribute cuda{Get,Set}DeviceFlags cudaDevice{Get,Set}Limit
        cudaDeviceSynchronize cudaDeviceReset cudaDeviceCanAccessPeer
        cudaDevice{Enable,Disable}PeerAccess""",
    ),
    Family(
        "Allocation",
        """cudaMalloc{,Async,Pitch,3D,Managed,Host} cudaHostAlloc cudaFree{,Async,Host}
        cudaHost{Register,Unregister}""",
    ),
    Family(
        "Memory queries",
        "cudaHostGetDevicePointer cudaHostGetFlags cudaPointerGetAttributes cudaMemGetInfo",
    ),
    Family(
        "Copies", "cudaMemcpy{,2D,3D,Peer,ToSymbol,FromSymbol}{,Async} cudaMemset{,2D,3D}{,Async}"
    ),
    Family("Symbols", "cudaGetSymbol{Address,Size}", "The second is for C++ only"),
    Family(
        "Streams",
        """cudaStreamCreate{,WithFlags,WithPriority} cudaDeviceGetStreamPriorityRange
        cudaStream{GetFlags,GetPriority,Query,Synchronize,WaitEvent,AddCallback,Destroy}
        cudaLaunchHostFunc""",
    ),
    Family(
        "Events",
        "cudaEvent{Create,Record}{,WithFlags} cudaEvent{Query,Synchronize,ElapsedTime,Destroy}",
    ),
    Family(
        "Kernels",
        """cudaLaunchKernel cudaFuncGetAttributes cudaFuncSetAttribute
        cudaOccupancyMaxActiveBlocksPerMultiprocessor{,WithFlags}
        cudaOccupancyMaxPotentialBlockSize{,VariableSMem}""",
    ),
    Family(
        "Old spellings",
        "cudaThread{Synchronize,Exit} cudaThread{Get,Set}{Limit,CacheConfig}",
        "Also the flag `cudaDeviceBlockingSync`",
    ),
    Family(
        "Hints",
        """cudaMemPrefetchAsync cudaMemAdvise cudaStreamAttachMemAsync
        cuda{FuncSet,DeviceGet,DeviceSet}{Cache,SharedMem}Config""",
        has_effect=False,
    ),
    Family(
        "Profiling",
        """cudaProfiler{Start,Stop} nvtx{Mark,RangePush,RangeStart}{,A,W,Ex} nvtxRange{Pop,End}
        nvtxDomain{CreateA,Destroy,RangePushEx,RangePop}
        nvtxName{Category,OsThread,CudaDevice,CudaEvent,CudaStream}A""",
        has_effect=False,
    ),
)

_ROUNDINGS = "_r{n,z,u,d}"
DEVICE_FUNCTIONS = (
    Family("Barriers", "__syncthreads{,_count,_and,_or}"),
    Family(
        "Warps",
        """__shfl{,_up,_down,_xor}{,_sync} __{ballot,all,any}{,_sync} __uni_sync
        __match_{any,all}_sync __reduce_{add,min,max,and,or,xor}_sync __syncwarp __activemask""",
    ),
    Family(
        "Atomics",
        "atomic{Add,Sub,Exch,Min,Max,Inc,Dec,CAS,And,Or,Xor}{,_block,_system}",
        "For CUDA's scalar types",
    ),
    Family("Memory", "__threadfence{,_block,_system} __ld{g,ca,cg,cs,lu,cv} __st{wb,cg,cs,wt}"),
    Family(
        "Maths",
        """{rsqrt,rcbrt,rhypot,fdivide}{,f} {sin,cos,sincos}pi{,f} erf{inv,cinv,cx}{,f}
        normcdf{,inv}{,f} norm{3d,4d}{,f} rnorm{,3d,4d}{,f} normf cyl_bessel_i{0,1}{,f}""",
        "Also `norm`, and the C library's",
    ),
    Family(
        "Fast maths",
        "__{exp,exp10,log,log2,log10,pow,sin,cos,tan,tanh,sincos,fdivide,saturate}f",
        "They keep [CUDA's error bounds](maths.md), but their last digits differ from a GPU's",
    ),
    Family(
        "Exact rounding",
        f"""__{{f,d}}{{add,sub,mul,div,rcp,sqrt}}{_ROUNDINGS} __fma{{,f,f_ieee}}{_ROUNDINGS}
        __frsqrt_rn""",
    ),
    Family(
        "Conversions",
        f"""__{{float,double}}2{{int,uint,ll,ull}}{_ROUNDINGS}
        __{{int,uint,ll,ull,double}}2float{_ROUNDINGS} __{{ll,ull}}2double{_ROUNDINGS}
        __{{int,uint}}2double_rn""",
        "Those to integers saturate",
    ),
    Family(
        "Bit casts",
        """__float_as_{int,uint} __{int,uint}_as_float __double_as_longlong __longlong_as_double
        __double2{hi,lo}int __hiloint2double""",
    ),
    Family(
        "Integers",
        """__{popc,clz,ffs,brev}{,ll} __fns __byte_perm __funnelshift_{l,lc,r,rc}
        __{,u}{mul24,mulhi,mul64hi,hadd,rhadd,sad} {u,ll,ull}{min,max}""",
        "Also `min` and `max`",
    ),
    Family(
        "Packed integers",
        """__dp4a __dp2a_{lo,hi} __v{abs,neg}{,ss}{2,4} __v{add,sub}{,ss,us}{2,4}
        __v{absdiff,avg,max,min,sad}{s,u}{2,4} __v{cmp,set}{eq,ne}{2,4}
        __v{cmp,set}{ge,gt,le,lt}{s,u}{2,4} __vhaddu{2,4}""",
        "Not the DPX functions, such as `__vimax3_s32`",
    ),
    Family(
        "Complex numbers",
        """cuC{real,imag,onj,add,sub,mul,div,abs,fma}{,f} make_cu{,Float,Double}Complex
        cuComplex{DoubleToFloat,FloatToDouble}""",
        "From `cuComplex.h`, for the host too",
    ),
    Family(
        "Others",
        "__trap __nanosleep clock64",
        "Also `printf`, `assert`, `malloc`, `free`, `memcpy`, `memset` and `clock`",
    ),
)

# The first that matches counts.
LACKS = (
    Lack(
        "graphics interoperation",
        "leave the display out, or copy the results to the host for it",
        r"cuda\w*(Graphics|GL|D3D|EGL|External)\w*",
        r"cuda_?(gl|egl|d3d\d+|vdpau)\w*\.h|cudaEGL\.h",
    ),
    Lack(
        "textures and surfaces",
        "read from a plain buffer, and clamp or interpolate in the kernel",
        r"(tex|surf)(\dD|Cubemap)\w*|texture|surface|cuda\w*(Array|Texture|Surface|Channel|Resource)\w*"
        r"|cuda(Address|Filter|Read|Boundary)Mode\w*",
        r"(texture_\w+|surface_\w+|channel_descriptor)\.h",
    ),
    Lack("graphs", "launch the kernels on a stream", r"cuda\w*(Graph|Capture|NodeParams)\w*"),
    Lack("memory pools", "use cudaMalloc or cudaMallocAsync", r"cuda\w*Pool\w*"),
    Lack("sharing between processes", "pass the data through the host's memory", r"cudaIpc\w*"),
    Lack(
        "cooperative groups beyond the block",
        "use __shfl_sync and its kin within a warp, and a second launch for a grid-wide barrier",
        r"cuda\w*Cooperative\w*|tiled_partition|this_grid|coalesced_threads",
        r"cooperative_groups/.+",
    ),
    Lack(
        "half precision",
        "compute in single precision",
        r"(__)?half2?|__nv_\w+|__h[a-z2]+|__(float|half|int|double|bfloat16)\w*(half|bfloat16)\w*",
        r"cuda_(fp|bf)\d+\.h",
    ),
    Lack(
        "tensor cores",
        "write the matrix product as a plain tiled kernel",
        r"nvcuda|wmma|cutlass",
        r"mma\.h|(cutlass|nvcuda)/.+",
    ),
    Lack(
        "cuBLAS", "call a BLAS for the host, or write a kernel", r"cublas[A-Z]\w*", r"cublas\w*\.h"
    ),
    Lack("cuFFT", "call an FFT library for the host", r"cufft[A-Z]\w*", r"cufft\w*\.h"),
    Lack(
        "cuRAND",
        "use <random> on the host, and a small generator of your own in kernels",
        r"curand([A-Z_]\w*)?",
        r"curand\w*\.h",
    ),
    Lack(
        "cuSPARSE and cuSOLVER",
        "call LAPACK or a sparse library for the host",
        r"cu(sparse|solver)[A-Z]\w*",
        r"cu(sparse|solver)\w*\.h",
    ),
    Lack("Thrust", "use <algorithm> and <numeric>, or write a kernel", r"thrust", r"thrust/.+"),
    Lack("CUB", "write the reduction, scan or sort in plain CUDA", r"cub", r"cub/.+"),
    Lack(
        "libcu++",
        "use CUDA's atomics and __syncthreads, and the standard library's own headers",
        r"cuda",
        r"(cuda|nv)/.+|cuda_(pipeline|awbarrier)\w*\.h",
    ),
    Lack(
        "the driver API and NVRTC",
        "use the runtime API, with the kernels among the sources",
        r"cu[A-Z]\w+|CU[a-z]\w+|nvrtc[A-Z]\w*",
        r"nvrtc\w*\.h",
    ),
    Lack(
        "other NVIDIA libraries",
        "remove the include if it is unused, or write that part in plain CUDA",
        r"(cudnn|cutensor|cupti|nccl|nppi?|npps|nvml|nvjpeg)[A-Z]\w*",
        r"(cu(dnn|tensor|pti|da)|nccl|npp|nvml|nvjpeg|nvvm|nvJitLink|cudla|sm_\d+_)\w*\.h",
    ),
    Lack(
        "other parts of the runtime API",
        "rewrite this with the CUDA that docs/supported-cuda.md lists",
        r"cuda[A-Z]\w+",
    ),
)
COOPERATIVE_GROUPS = next(lack for lack in LACKS if lack.title.startswith("cooperative"))
OTHER_FUNCTIONS = LACKS[-1]


def family_of(name: str) -> Family | None:
    return _families_by_name().get(name)


@cache
def lack_of(name: str) -> Lack | None:
    """For a name that nothing declares."""
    return next((lack for lack in LACKS if re.fullmatch(lack.names, name)), None)


def lack_of_header(header: str) -> Lack | None:
    return next((lack for lack in LACKS if re.fullmatch(lack.headers, header)), None)


def lack_with_remedy(remedy: str) -> Lack | None:
    """Tells which a diagnostic is about, since each has a remedy of its own."""
    return next((lack for lack in LACKS if lack.remedy == remedy), None)


@cache
def _families_by_name() -> dict[str, Family]:
    return {name: family for family in (*RUNTIME_API, *DEVICE_FUNCTIONS) for name in family.names}


def _expanded(spelling: str) -> Iterator[str]:
    if choice := _CHOICE.search(spelling):
        for word in choice[1].split(","):
            yield from _expanded(spelling[: choice.start()] + word + spelling[choice.end() :])
    else:
        yield spelling
