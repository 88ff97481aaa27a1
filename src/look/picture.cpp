#include "look/picture.h"

#include <fmt/format.h>

#include "image/paint.h"
#include "image/view.h"
#include "image/write.h"

namespace matprev {

Metadata metadata_of(const SceneSpec& spec, const Kernel& kernel, int frame) {
    return {{"Software", "matprev " MATPREV_VERSION},
            {"matprev.version", MATPREV_VERSION},
            {"matprev.isa", kernel.isa},
            {"matprev.seed", std::to_string(spec.render.seed)},
            {"matprev.settings", to_json(spec.render)},
            {"matprev.frame", std::to_string(frame)},
            {"matprev.degrees", fmt::format("{}", spec.turntable.degrees_at(frame))}};
}

void prepare_picture(const SceneSpec& /*spec*/) {}

Picture take_picture(const Scene& scene, const SceneSpec& spec, const Kernel& kernel, int frame,
                     const OnProgress& on_progress) {
    Picture picture;
    picture.image =
        render(*kernel.api, scene.frame(spec.turntable.degrees_at(frame)).view(), on_progress);
    picture.metadata = metadata_of(spec, kernel, frame);
    return picture;
}

Image as_displayed(const Picture& picture) {
    const Image& image = picture.image;
    return generate(image.width, image.height,
                    [&](int x, int y) { return to_display(image.at(x, y), 255); });
}

void write_picture(const fs::path& file, const Picture& picture) {
    write_image(file, picture.image, picture.metadata);
}

}  // namespace matprev
