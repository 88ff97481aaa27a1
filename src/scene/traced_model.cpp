#include "scene/traced_model.h"

namespace matprev {

TracedModel::TracedModel(ImportedModel model, Warnings reader_warnings)
    : instances(std::move(model.instances)),
      read_materials(std::move(model.read_materials)),
      image_bytes(model.image_bytes),
      warnings(std::move(reader_warnings)) {
    std::map<std::string, size_t> numbers;
    for (Mesh& mesh : model.meshes) {
        std::vector<size_t>& slots = slots_of.emplace_back();
        for (const std::string& name : mesh.slot_names) {
            const auto [entry, is_new] = numbers.try_emplace(name, numbers.size());
            if (is_new) slot_names.push_back(name);
            slots.push_back(entry->second);
        }
        meshes.push_back(std::make_shared<TracedMesh>(std::move(mesh)));
    }
}

size_t TracedModel::triangle_count() const {
    size_t count = 0;
    for (const Instance& instance : instances)
        count += meshes[instance.index]->mesh.triangles.size();
    return count;
}

double TracedModel::area() const {
    double sum = 0;
    for (const auto& [index, transform] : instances) sum += meshes[index]->mesh.area(transform);
    return sum;
}

size_t TracedModel::bytes() const {
    size_t sum = image_bytes;
    for (const auto& mesh : meshes) sum += mesh->bytes();
    return sum;
}

}  // namespace matprev
