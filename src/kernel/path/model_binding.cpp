#include "kernel/path/model_binding.h"

namespace matprev {

[[gnu::noinline]] MaterialInputs::MaterialInputs(const FrameView& frame, const SurfaceView& surface,
                                                 const Batch<Arrival>& arrivals)
    : frame_(frame),
      surface_(surface),
      arrivals_(arrivals),
      computed_(frame, frame.objects[surface.object], surface.material,
                min((arrivals.size() + lanes - 1) / lanes, Interpreter::max_vectors)) {}

[[gnu::noinline]] void MaterialInputs::advance(size_t first, SurfaceInteraction& point) {
    vector_ = first / lanes % Interpreter::max_vectors;
    if (vector_ == 0) {
        size_t count = 0;
        for (size_t next = first; next < arrivals_.size() && count < Interpreter::max_vectors;
             next += lanes) {
            const auto [path, hit] = arrivals_.load(next);
            computed_.points.set_point(
                count++, next == first ? point : locate(frame_, surface_, path, hit), path, hit);
        }
        computed_.points.interpreter.run(Section::point, count);
    }
    point.normal = computed_.normal(vector_, point);
}

Float opacity_at(const FrameView& frame, const SurfaceView& surface, const Path& path,
                 const Hit& hit, size_t index) {
    const ParamValue& value = surface.material.parameters[index];
    if (value.computed()) return computed_opacity(frame, surface, path, hit);
    const Footprint footprint =
        value.textured() ? locate(frame, surface, path, hit).footprint : Footprint();
    return MaterialSource{surface.material, footprint}.varying(index).x;
}

}  // namespace matprev
