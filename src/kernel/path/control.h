#pragma once

#include "kernel/path/control_variate.h"

// For user_shader.cpp, until it uses scattering.h.
namespace matprev {

using Scatter = BsdfEval;
using Incident = LightSample;

class Control {
public:
    Control(const PathVertex& at, const Vec3& normal) : at_(at), normal_(normal) {}

    void add_light(size_t index, const LightSample& sample, Float pdf) {
        if (ControlVariate::wanted(at_.wavefront) &&
            at_.frame.lights[index].kind == LightKind::environment)
            variate_.add_light(at_.frame, normal_, sample, pdf);
    }
    void finish(const Color& color, const Vec3& l, Float pdf) {
        if (ControlVariate::wanted(at_.wavefront)) variate_.finish(at_, normal_, color, l, pdf);
    }

private:
    const PathVertex& at_;
    const Vec3& normal_;
    ControlVariate variate_;
};

}  // namespace matprev
