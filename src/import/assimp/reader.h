#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/primitive.h"

// The interface of the module assimp_reader.so: Assimp's scene as plain data.
namespace matprev::assimp {

struct Map {
    std::string path;   ///< As the file writes it.
    int embedded = -1;  ///< Its place in `Contents::images`, if it has one.
    int uv_set = 0;
    Float2 tiling{1, 1}, offset;
    float rotation = 0;
};

/// Keys are the names of FBX properties, or Assimp's own ("$clr.diffuse") for those that it parses.
struct Material {
    std::string name;
    std::map<std::string, Rgb> values;  ///< One number fills all three.
    std::map<std::string, Map> maps;
};

struct Node {
    std::string name;
    size_t parent = 0;  ///< Earlier in the list. The first node is the root.
    Transform transform;
    std::vector<size_t> primitives;
};

struct Contents {
    std::vector<Primitive> primitives;  ///< Unchecked, and with colours as the file has them.
    std::vector<size_t> material_of;    ///< Each primitive's.
    std::vector<Material> materials;
    std::vector<Node> nodes;
    std::vector<std::string> images;
    std::map<std::string, double> settings;  ///< An FBX file's axes and unit.
    std::string generator;
    bool has_points_or_lines = false;
    std::string fault;
};

/// `format` is an extension without its dot. No file is opened.
extern "C" [[gnu::visibility("default")]] void matprev_read_with_assimp(std::string_view bytes,
                                                                        const char* format,
                                                                        Contents& contents);

}  // namespace matprev::assimp
