#include "import/assimp/reader.h"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <span>

namespace matprev::assimp {
namespace {

/// These formats hold all but their images, which are read elsewhere. Should damage make Assimp
/// take a file for another format, it must not go looking for more files.
class NoFiles : public Assimp::IOSystem {
public:
    bool Exists(const char* /*file*/) const override { return false; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
    void Close(Assimp::IOStream* /*stream*/) override {}
};

template <class From, class Make>
auto convert(const From* items, size_t count, Make make) {
    std::vector<decltype(make(*items))> list;
    if (items == nullptr) return list;
    list.reserve(count);
    for (const From& item : std::span(items, count)) list.push_back(make(item));
    return list;
}

Float3 to_float3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

void add_mesh(const aiMesh& mesh, Contents& contents) {
    const size_t count = mesh.mNumVertices;
    Primitive& primitive = contents.primitives.emplace_back();
    contents.material_of.push_back(mesh.mMaterialIndex);
    primitive.positions = convert(mesh.mVertices, count, to_float3);
    primitive.normals = convert(mesh.mNormals, count, to_float3);
    primitive.uvs = convert(mesh.mTextureCoords[0], count,
                            [](const aiVector3D& uv) { return Float2{uv.x, uv.y}; });
    primitive.extras.second_uvs = convert(
        mesh.mTextureCoords[1], count, [](const aiVector3D& uv) { return SecondUv{uv.x, uv.y}; });
    primitive.extras.colors = convert(mesh.mColors[0], count,
                                      [](const aiColor4D& c) { return Rgba{{c.r, c.g, c.b}, 1}; });
    if (mesh.HasNormals() && mesh.HasTangentsAndBitangents()) {
        for (size_t i = 0; i < count; ++i) {
            const Float3 tangent = to_float3(mesh.mTangents[i]);
            const float side =
                dot(cross(primitive.normals[i], tangent), to_float3(mesh.mBitangents[i]));
            primitive.extras.tangents.push_back({tangent, side < 0 ? -1.0f : 1.0f});
        }
    }
    if (!mesh.HasFaces()) return;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 3) {
            contents.has_points_or_lines = true;
            continue;
        }
        primitive.corner_counts.push_back(face.mNumIndices);
        primitive.indices.insert(primitive.indices.end(), face.mIndices,
                                 face.mIndices + face.mNumIndices);
    }
}

struct MapKeys {
    std::string file, transform, uv_set;
    unsigned type;
};

Map read_map(const aiScene& scene, const aiMaterial& material, const MapKeys& keys) {
    Map map;
    aiString path;
    aiUVTransform transform;
    material.Get(keys.file.c_str(), keys.type, 0, path);
    material.Get(keys.transform.c_str(), keys.type, 0, transform);
    material.Get(keys.uv_set.c_str(), keys.type, 0, map.uv_set);
    map.path = path.C_Str();
    if (const auto [image, index] = scene.GetEmbeddedTextureAndIndex(path.C_Str());
        image != nullptr) {
        map.path = image->mFilename.C_Str();
        map.embedded = index;
    }
    map.tiling = {transform.mScaling.x, transform.mScaling.y};
    map.offset = {transform.mTranslation.x, transform.mTranslation.y};
    map.rotation = transform.mRotation;
    return map;
}

/// The "$raw." keys hold every FBX texture, where Assimp's own kinds of texture drop some.
Material read_material(const aiScene& scene, const aiMaterial& source) {
    Material material;
    material.name = source.GetName().C_Str();
    for (const aiMaterialProperty* property :
         std::span(source.mProperties, source.mNumProperties)) {
        const std::string key = property->mKey.C_Str();
        const std::string name = key.starts_with("$raw.") ? key.substr(5) : key;
        if (key.starts_with("$raw.") && key.ends_with("|file")) {
            const std::string stem = key.substr(0, key.size() - 5);
            material.maps[stem.substr(5)] = read_map(
                scene, source, {key, stem + "|uvtrafo", stem + "|uvwsrc", aiTextureType_UNKNOWN});
        } else if (property->mType == aiPTI_Float || property->mType == aiPTI_Integer) {
            std::array<float, 3> numbers{};
            unsigned count = 3;
            if (aiGetMaterialFloatArray(&source, key.c_str(), 0, 0, numbers.data(), &count) !=
                AI_SUCCESS)
                continue;
            const Rgb value = count < 3 ? Rgb(numbers[0]) : Rgb(numbers[0], numbers[1], numbers[2]);
            if (std::isfinite(length(value))) material.values[name] = value;
        }
    }
    // Layered textures and those of PLY files are only here.
    if (const unsigned layers = source.GetTextureCount(aiTextureType_DIFFUSE); layers > 0) {
        const MapKeys keys{_AI_MATKEY_TEXTURE_BASE, _AI_MATKEY_UVTRANSFORM_BASE,
                           _AI_MATKEY_UVWSRC_BASE, aiTextureType_DIFFUSE};
        material.maps.try_emplace("DiffuseColor", read_map(scene, source, keys));
        if (layers > 1) material.maps["DiffuseColor, past its first layer"] = {};
    }
    return material;
}

void add_nodes(const aiNode& root, Contents& contents) {
    std::vector<std::pair<const aiNode*, size_t>> waiting{{&root, 0}};
    for (size_t i = 0; i < waiting.size(); ++i) {
        const auto [node, parent] = waiting[i];
        const aiMatrix4x4& m = node->mTransformation;
        contents.nodes.push_back(
            {node->mName.C_Str(),
             parent,
             {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}},
             {node->mMeshes, node->mMeshes + node->mNumMeshes}});
        for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
            waiting.emplace_back(child, i);
    }
}

void add_settings(const aiMetadata& metadata, Contents& contents) {
    for (unsigned i = 0; i < metadata.mNumProperties; ++i) {
        const std::string key = metadata.mKeys[i].C_Str();
        if (int32_t whole = 0; metadata.Get(i, whole)) contents.settings[key] = whole;
        if (float number = 0; metadata.Get(i, number)) contents.settings[key] = number;
        if (double number = 0; metadata.Get(i, number)) contents.settings[key] = number;
    }
    if (aiString generator; metadata.Get("SourceAsset_Generator", generator))
        contents.generator = generator.C_Str();
}

}  // namespace

void matprev_read_with_assimp(std::string_view bytes, const char* format, Contents& contents) {
    Assimp::Importer importer;
    importer.SetIOHandler(new NoFiles);  // The importer owns it.
    for (const char* key : {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
                            AI_CONFIG_IMPORT_FBX_READ_LIGHTS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS})
        importer.SetPropertyBool(key, false);
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        contents.fault = importer.GetErrorString();
        return;
    }
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
        add_mesh(*mesh, contents);
    for (const aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials))
        contents.materials.push_back(read_material(*scene, *material));
    // An FBX file holds its images as files, whose size is given as their width.
    for (const aiTexture* image : std::span(scene->mTextures, scene->mNumTextures))
        contents.images.emplace_back(reinterpret_cast<const char*>(image->pcData), image->mWidth);
    add_nodes(*scene->mRootNode, contents);
    if (scene->mMetaData != nullptr) add_settings(*scene->mMetaData, contents);
}

}  // namespace matprev::assimp
