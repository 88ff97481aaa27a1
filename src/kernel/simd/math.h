#pragma once

#include "kernel/simd/lanes.h"

// Highway's maths must follow its main header.
#include <hwy/contrib/math/math-inl.h>

namespace matprev {

inline Float abs(Float a) { return Float(hn::Abs(a.raw)); }
inline Float sqrt(Float a) { return Float(hn::Sqrt(a.raw)); }
inline Float floor(Float a) { return Float(hn::Floor(a.raw)); }
inline Float fraction(Float a) { return a - floor(a); }
inline Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
inline Float copysign(Float size, Float sign) { return Float(hn::CopySign(size.raw, sign.raw)); }

/// For an argument that rounding may have pushed below zero.
inline Float safe_sqrt(Float a) { return sqrt(max(a, 0)); }

inline Float sin(Float a) { return Float(hn::Sin(FloatTag(), a.raw)); }
inline Float cos(Float a) { return Float(hn::Cos(FloatTag(), a.raw)); }
inline Float acos(Float a) { return Float(hn::Acos(FloatTag(), clamp(a, -1, 1).raw)); }
inline Float exp(Float a) { return Float(hn::Exp(FloatTag(), a.raw)); }
inline Float log(Float a) { return Float(hn::Log(FloatTag(), max(a, 1e-37f).raw)); }
inline Float log2(Float a) { return log(a) * std::numbers::log2e_v<float>; }

inline Color exp_each(const Color& a) { return {exp(a.x), exp(a.y), exp(a.z)}; }
inline Color log_each(const Color& a) { return {log(a.x), log(a.y), log(a.z)}; }

/// Zero where `base` is not positive.
inline Float pow(Float base, Float exponent) {
    return where(base > 0, exp(max(exponent * log(base), -100)));
}

/// 2^exponent, for exponents below 128.
inline Float power_of_two(UInt exponent) { return as_float((exponent + 127) << 23); }

inline Float atan2(Float y, Float x) {
    const Float angle(hn::Atan(FloatTag(), (abs(y) / max(abs(x), 1e-20f)).raw));
    return copysign(select(x < 0, pi - angle, angle), y);
}

/// While it lives, this thread treats denormal numbers as zero, as Embree recommends.
class FlushDenormals {
#if HWY_ARCH_X86
public:
    FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    ~FlushDenormals() { _mm_setcsr(saved_); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace matprev
