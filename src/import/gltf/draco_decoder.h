#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The interface of the module draco_decoder.so.
namespace matprev::gltf {

struct DracoMesh {
    struct Attribute {
        std::vector<float> numbers;  ///< Integers are not normalised.
        size_t width = 0;
    };

    std::vector<uint32_t> indices;
    std::map<size_t, Attribute> attributes;  ///< By unique id.
    std::string fault;
};

extern "C" [[gnu::visibility("default")]] void matprev_decode_draco(std::string_view bytes,
                                                                    DracoMesh& mesh);

}  // namespace matprev::gltf
