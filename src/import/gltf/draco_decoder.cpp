#include "import/gltf/draco_decoder.h"

#include <draco/compression/decode.h>

namespace matprev::gltf {

void matprev_decode_draco(std::string_view bytes, DracoMesh& mesh) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) {
        mesh.fault = result.status().error_msg_string();
        return;
    }
    draco::Mesh& decoded = *result.value();
    mesh.indices.reserve(size_t{3} * decoded.num_faces());
    for (draco::FaceIndex face(0); face < decoded.num_faces(); ++face) {
        for (const draco::PointIndex& point : decoded.face(face))
            mesh.indices.push_back(point.value());
    }
    for (int i = 0; i < decoded.num_attributes(); ++i) {
        draco::PointAttribute& attribute = *decoded.attribute(i);
        attribute.set_normalized(false);
        auto& [numbers, width] = mesh.attributes[attribute.unique_id()];
        width = attribute.num_components();
        numbers.resize(width * decoded.num_points());
        for (draco::PointIndex point(0); point < decoded.num_points(); ++point)
            attribute.ConvertValue(attribute.mapped_index(point), &numbers[width * point.value()]);
    }
}

}  // namespace matprev::gltf
