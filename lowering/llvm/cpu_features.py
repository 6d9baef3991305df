"""The CPU features that compiled code may use, by LLVM's names, and where a CPU reports each.

The bits for x86-64 are those of clang's `cpuid.h`, and those for aarch64 of Linux's `asm/hwcap.h`.
"""

from typing import NamedTuple

_EAX, _EBX, _ECX, _EDX = range(4)
_AT_HWCAP, _AT_HWCAP2 = 16, 26

# The bits of XCR0 by which an operating system says that it saves some registers.
_YMM, _ZMM, _APX = 0b110, 0b1110_0110, 1 << 19


class Report(NamedTuple):
    """Where a CPU reports a feature: it has the feature if `report & mask >= least`.

    This mirrors `Feature` in library/features.c, which describes the fields.
    """

    mask: int
    least: int
    leaf: int
    subleaf: int = 0
    word: int = 0
    state: int = 0


def _bits(
    bits: dict[str, int], leaf: int, subleaf: int = 0, word: int = 0, state: int = 0
) -> dict[str, Report]:
    """Describes features that are single bits of one word, given the number of each bit."""
    return {name: Report(1 << n, 1 << n, leaf, subleaf, word, state) for name, n in bits.items()}


USED_UNASKED = {
    "x86_64": {
        **_bits({"sse3": 0, "ssse3": 9, "sse4.1": 19, "sse4.2": 20}, 1, 0, _ECX),
        **_bits({"movbe": 22, "popcnt": 23}, 1, 0, _ECX),
        **_bits({"fma": 12, "avx": 28, "f16c": 29}, 1, 0, _ECX, _YMM),
        **_bits({"bmi": 3, "bmi2": 8}, 7, 0, _EBX),
        **_bits({"avx2": 5}, 7, 0, _EBX, _YMM),
        **_bits({"avx512f": 16, "avx512dq": 17, "avx512ifma": 21}, 7, 0, _EBX, _ZMM),
        **_bits({"avx512cd": 28, "avx512bw": 30, "avx512vl": 31}, 7, 0, _EBX, _ZMM),
        **_bits({"gfni": 8}, 7, 0, _ECX),
        **_bits({"avx512vbmi": 1, "avx512vbmi2": 6, "avx512vnni": 11}, 7, 0, _ECX, _ZMM),
        **_bits({"avx512bitalg": 12, "avx512vpopcntdq": 14}, 7, 0, _ECX, _ZMM),
        **_bits({"avx512fp16": 23}, 7, 0, _EDX, _ZMM),
        **_bits({"avxvnni": 4, "avxifma": 23}, 7, 1, _EAX, _YMM),
        **_bits({"avx512bf16": 5}, 7, 1, _EAX, _ZMM),
        **_bits({"avxvnniint8": 4, "avxneconvert": 5, "avxvnniint16": 10}, 7, 1, _EDX, _YMM),
        **_bits({"avx10.1": 19}, 7, 1, _EDX, _ZMM),
        "avx10.2": Report(0xFF, 2, 0x24, 0, _EBX, _ZMM),  # This byte is the version.
        **_bits(dict.fromkeys(("egpr", "ndd", "nf", "cf", "zu"), 21), 7, 1, _EDX, _APX),
        **_bits(dict.fromkeys(("ccmp", "ppx", "push2pop2"), 21), 7, 1, _EDX, _APX),
        **_bits({"lzcnt": 5, "sse4a": 6, "tbm": 21}, 0x8000_0001, 0, _ECX),
        **_bits({"xop": 11, "fma4": 16}, 0x8000_0001, 0, _ECX, _YMM),
    },
    "aarch64": {
        **_bits({"lse": 8, "fullfp16": 10, "rdm": 12, "complxnum": 14, "rcpc": 15}, _AT_HWCAP),
        **_bits({"sha3": 17, "dotprod": 20, "sve": 22, "fp16fml": 23}, _AT_HWCAP),
        **_bits({"rcpc-immo": 26}, _AT_HWCAP),
        **_bits({"sve2": 1, "fptoint": 8, "f64mm": 11, "i8mm": 13, "bf16": 14}, _AT_HWCAP2),
        **_bits({"cssc": 34, "sve2p1": 36, "mops": 43, "rcpc3": 46}, _AT_HWCAP2),
    },
}
"""The features that LLVM may use in any program.

The others are not checked without need, since a virtual machine hides many of them.
"""

USED_BY_INTRINSICS = {
    "x86_64": {
        **_bits({"pclmul": 1, "crc32": 20, "aes": 25, "rdrnd": 30}, 1, 0, _ECX),
        **_bits({"rdseed": 18, "adx": 19, "sha": 29}, 7, 0, _EBX),
        **_bits({"vaes": 9, "vpclmulqdq": 10}, 7, 0, _ECX, _YMM),
        **_bits({"avx512vp2intersect": 8}, 7, 0, _EDX, _ZMM),
        **_bits({"sha512": 0, "sm3": 1, "sm4": 2}, 7, 1, _EAX, _YMM),
    },
    "aarch64": {
        **_bits({"aes": 3, "sha2": 6, "crc": 7, "jsconv": 13, "sm4": 19}, _AT_HWCAP),
        **_bits({"sve-aes": 2, "sve-bitperm": 4, "f32mm": 10, "rand": 16}, _AT_HWCAP2),
    },
}
"""The features that LLVM uses only if a program calls one of the architecture's own intrinsics."""
