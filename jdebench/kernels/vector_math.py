"""float32 `log` and `exp` for use inside kernels. Numba's own are library calls, which keep a loop scalar.

These are branch-free polynomials that the compiler inlines and vectorises. Pass float32 values: a Python
float in the calling expression would turn the whole loop into float64.
"""

import numba
import numpy as np
from numpy import float32, int32

#: The largest relative error of either function; the tests hold them to it.
RELATIVE_ERROR = 3e-7

inlined = numba.njit(forceinline=True, error_model="numpy", fastmath={"contract"})
_MANTISSA_BITS = 23
_TWO_THIRDS_BITS = 0x3F2AAAAB


@inlined
def log_ratio(a: float32, b: float32) -> float32:
    """The logarithm of a ratio, for the cost of one division.

    Args:
        a: A float32 between 1e-37 and 1e37.
        b: Another.

    Returns:
        log(a / b), with a relative error below 3e-7.

    Examples:
        >>> round(float(kernels.vector_math.log_ratio(np.float32(6), np.float32(3))), 5)
        0.69315
    """
    a_bits, b_bits = float32(a).view(np.int32), float32(b).view(np.int32)
    # Scale b by the power of two that brings it nearest to a; then log(a/b) = k log 2 + 2 atanh(s).
    k = int32(int32(a_bits - b_bits + (1 << _MANTISSA_BITS - 1)) >> _MANTISSA_BITS)
    scaled = int32(b_bits + (k << _MANTISSA_BITS)).view(np.float32)
    s = (a - scaled) / (a + scaled)
    t = s * s
    series = float32(2) + t * (float32(0.66666867) + t * (float32(0.39974793) + t * float32(0.29925443)))
    return float32(k) * float32(0.6931471805599453) + s * series


@inlined
def log(x: float32) -> float32:
    """The natural logarithm, without a division.

    Args:
        x: A float32 between 1e-37 and 1e37.

    Returns:
        log(x), with a relative error below 3e-7.

    Examples:
        >>> round(float(kernels.vector_math.log(np.float32(2))), 5)
        0.69315
    """
    bits = float32(x).view(np.int32)
    # x = 2^k (1 + t), with 1 + t between 2/3 and 4/3.
    k = int32(int32(bits - _TWO_THIRDS_BITS) >> _MANTISSA_BITS)
    t = int32(bits - (k << _MANTISSA_BITS)).view(np.float32) - float32(1)
    u = t * t
    low = (float32(-0.49999936) + t * float32(0.33333198)) + u * (
        float32(-0.25007819) + t * float32(0.20011168)
    )
    high = (float32(-0.16415952) + t * float32(0.13995823)) + u * (
        float32(-0.15388587) + t * float32(0.14026278)
    )
    return float32(k) * float32(0.6931471805599453) + (t + u * (low + u * u * high))


@inlined
def exp(x: float32) -> float32:
    """The exponential function.

    Args:
        x: A float32. It is clipped to ±87, so that the result is always positive and finite.

    Returns:
        exp(x), with a relative error below 3e-7.

    Examples:
        >>> round(float(kernels.vector_math.exp(np.float32(1))), 5)
        2.71828
    """
    x = min(max(x, float32(-87)), float32(87))
    k = np.floor(x * float32(1.4426950408889634) + float32(0.5))
    # log 2 in two parts, of which the first multiplies k exactly.
    t = (x - k * float32(0.693359375)) + k * float32(2.12194440e-4)
    series = float32(1 / 24) + t * (float32(0.008363) + t * float32(0.001393))
    series = float32(1) + t * (float32(1) + t * (float32(0.5) + t * (float32(0.1666652) + t * series)))
    return series * int32((int32(k) + 127) << _MANTISSA_BITS).view(np.float32)
