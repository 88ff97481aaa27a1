// Unity's binary SerializedFile. Each class comes with a type tree that describes its layout.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/diagnostics.h"
#include "import/unity/serialized.h"

namespace matprev {
namespace {

/// From Unity 3.5 to Unity 6.
constexpr uint64_t oldest_version = 9, newest_version = 22;
constexpr size_t max_depth = 64, max_fields = 1'000'000;
constexpr uint64_t aligned_flag = 0x4000, script_class = 114;

[[noreturn]] void fail_as_damaged() {
    throw Error(
        "this binary asset is cut short or damaged\n  restore it, or save it again in Unity");
}

class Cursor {
public:
    explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

    std::string_view take(uint64_t size) {
        if (size > bytes_.size() - position_) fail_as_damaged();
        position_ += size;
        return bytes_.substr(position_ - size, size);
    }

    uint64_t big_endian(size_t size) {
        uint64_t value = 0;
        for (const char byte : take(size)) value = value << 8 | uint8_t(byte);
        return value;
    }

    uint64_t number(size_t size) {
        const std::string_view bytes = take(size);
        uint64_t value = 0;
        for (size_t i = bytes.size(); i-- > 0;) value = value << 8 | uint8_t(bytes[i]);
        return value;
    }

    /// The length of a list, each of whose items takes a byte or more.
    uint64_t count() {
        const uint64_t value = number(4);
        if (value > bytes_.size() - position_) fail_as_damaged();
        return value;
    }

    std::string text() {
        const std::string_view found = take(bytes_.find('\0', position_) - position_);
        take(1);
        return std::string(found);
    }

    void align() { position_ = std::min((position_ + 3) / 4 * 4, bytes_.size()); }

private:
    std::string_view bytes_;
    size_t position_ = 0;
};

/// A node of a type tree. An array has two children: its length and its item.
struct Field {
    std::string type, name;
    uint64_t size = 0;
    bool array = false, aligned = false;
    std::vector<Field> children;
};

/// The top bit marks an offset into a table that the engine holds. These are all that we need.
std::string string_at(std::string_view strings, uint64_t offset) {
    static const std::map<uint64_t, std::string> common{
        {106, "data"}, {155, "first"}, {161, "float"}, {778, "second"}, {840, "string"}};
    constexpr uint64_t top_bit = 1U << 31;
    if (offset >= top_bit) {
        const auto found = common.find(offset - top_bit);
        return found != common.end() ? found->second : "";
    }
    Cursor cursor(strings);
    cursor.take(offset);
    return excerpt(cursor.text());
}

std::string hexadecimal(std::string_view bytes, bool low_digit_first) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char byte : bytes) {
        const char low = digits[uint8_t(byte) & 15], high = digits[uint8_t(byte) >> 4];
        text += low_digit_first ? low : high;
        text += low_digit_first ? high : low;
    }
    return text;
}

class SerializedFile {
public:
    explicit SerializedFile(std::string_view bytes) : bytes_(bytes), in_(bytes) {
        read_header();
        for (uint64_t index = 0, count = in_.count(); index < count; ++index) read_type(index);
        const bool long_ids = version_ >= 14 || in_.number(4) != 0;
        for (uint64_t count = in_.count(); count > 0; --count) read_object_place(long_ids);
        for (uint64_t count = version_ >= 11 ? in_.count() : 0; count > 0; --count) {
            in_.take(4);  // Scripts.
            read_id(version_ >= 14);
        }
        for (uint64_t count = in_.count(); count > 0; --count) {
            in_.text();
            guids_.push_back(hexadecimal(in_.take(16), true));
            in_.take(4);
            in_.text();
        }
    }

    std::vector<AssetObject> objects(std::string_view type) {
        std::vector<AssetObject> found;
        for (const auto& [type_id, bytes] : objects_) {
            const auto tree = types_.find(type_id);
            if (tree == types_.end() || tree->second.type != type) continue;
            in_ = Cursor(bytes);
            AssetObject& object = found.emplace_back();
            for (const Field& field : tree->second.children) read(field, 1, object);
        }
        return found;
    }

private:
    void read_header() {
        in_.take(8);
        version_ = in_.big_endian(4);
        data_offset_ = in_.big_endian(4);
        if (version_ < oldest_version || version_ > newest_version || in_.number(4) != 0) {
            throw Error(
                "this is not a binary asset of Unity 3.5 to 6\n  in Unity, set Project Settings > "
                "Editor > Asset Serialization to Force Text");
        }
        if (version_ >= 22) {
            in_.take(12);
            data_offset_ = in_.big_endian(8);
            in_.take(8);
        }
        in_.text();   // The editor's version.
        in_.take(4);  // The platform.
        if (version_ >= 13 && in_.number(1) == 0)
            throw Error("this asset comes from a built game, and does not describe its layout");
    }

    void read_type(uint64_t index) {
        const uint64_t class_id = in_.number(4);
        in_.take((version_ >= 16 ? 1 : 0) + (version_ >= 17 ? 2 : 0));
        const bool script = version_ >= 16 ? class_id == script_class : int32_t(class_id) < 0;
        if (version_ >= 13) in_.take(script ? 32 : 16);  // Hashes.
        types_[version_ >= 16 ? index : class_id] =
            version_ >= 12 || version_ == 10 ? read_flat_tree() : read_nested_tree(0);
        if (version_ >= 21) in_.take(4 * in_.count());
    }

    Field read_nested_tree(size_t depth) {
        if (depth == max_depth) fail_as_damaged();
        Field field;
        field.type = in_.text();
        field.name = excerpt(in_.text());
        field.size = in_.number(4);
        in_.take(4);
        field.array = in_.number(4) != 0;
        in_.take(4);
        field.aligned = (in_.number(4) & aligned_flag) != 0;
        for (uint64_t count = in_.count(); count > 0; --count)
            field.children.push_back(read_nested_tree(depth + 1));
        return field;
    }

    Field read_flat_tree() {
        const uint64_t count = in_.count(), string_bytes = in_.count();
        const uint64_t node_bytes = version_ >= 19 ? 32 : 24;
        Cursor nodes(in_.take(count * node_bytes));
        const std::string_view strings = in_.take(string_bytes);
        Field above;
        std::vector<Field*> parents{&above};
        for (uint64_t i = 0; i < count; ++i) {
            nodes.take(2);
            const uint64_t level = nodes.number(1);
            if (level >= std::min(parents.size(), max_depth)) fail_as_damaged();
            parents.resize(level + 1);
            Field& field = *parents.emplace_back(&parents[level]->children.emplace_back());
            field.array = (nodes.number(1) & 1) != 0;
            field.type = string_at(strings, nodes.number(4));
            field.name = string_at(strings, nodes.number(4));
            field.size = nodes.number(4);
            nodes.take(4);
            field.aligned = (nodes.number(4) & aligned_flag) != 0;
            nodes.take(node_bytes - 24);
        }
        if (above.children.size() != 1) fail_as_damaged();
        return std::move(above.children[0]);
    }

    void read_id(bool is_long) {
        if (version_ >= 14) in_.align();
        in_.take(is_long ? 8 : 4);
    }

    void read_object_place(bool long_ids) {
        read_id(long_ids);
        Cursor data(bytes_);
        data.take(data_offset_);
        data.take(in_.number(version_ >= 22 ? 8 : 4));
        const std::string_view bytes = data.take(in_.number(4));
        objects_.emplace_back(in_.number(4), bytes);
        // The class again, a script's index, and whether the object is stripped.
        in_.take((version_ < 16 ? 2 : 0) + (version_ < 17 ? 2 : 0) +
                 (version_ == 15 || version_ == 16 ? 1 : 0));
    }

    std::string scalar(const Field& field) {
        if (field.size > 8) fail_as_damaged();
        const uint64_t bits = in_.number(field.size);
        if (field.aligned) in_.align();
        if (field.type == "float") return fmt::format("{}", std::bit_cast<float>(uint32_t(bits)));
        return std::to_string(field.size == 4 ? int32_t(bits) : int64_t(bits));
    }

    std::string reference(const Field& field) {
        const uint64_t file = in_.number(4);
        const std::string id = scalar(field.children[1]);
        if (file > guids_.size()) fail_as_damaged();
        return fmt::format("{{fileID: {}, guid: {}}}", id, file > 0 ? guids_[file - 1] : "");
    }

    /// A vector or a colour.
    std::string numbers(const Field& field) {
        std::vector<std::string> members;
        members.reserve(field.children.size());
        for (const Field& child : field.children)
            members.push_back(fmt::format("{}: {}", child.name, scalar(child)));
        return fmt::format("{{{}}}", fmt::join(members, ", "));
    }

    void read_array(const Field& field, size_t depth, AssetObject& object) {
        if (field.children.size() != 2) fail_as_damaged();
        const Field& item = field.children[1];
        const uint64_t count = in_.count();
        if (item.size == 1) {
            object.entries.push_back(
                {0, depth, "_typelessdata", hexadecimal(in_.take(count), false)});
            return;
        }
        for (uint64_t i = 0; i < count; ++i) read(item, depth, object);
    }

    void read(const Field& field, size_t depth, AssetObject& object) {
        const std::vector<Field>& children = field.children;
        fields_read_ += 1 + children.size();
        if (fields_read_ > max_fields) fail_as_damaged();
        const auto add = [&](std::string value) {
            object.entries.push_back({0, depth, field.name, std::move(value)});
        };
        if (field.array) {
            read_array(field, depth, object);
        } else if (children.empty()) {
            add(scalar(field));
        } else if (field.type == "string") {
            add(std::string(in_.take(in_.count())));
            in_.align();
        } else if (children.size() == 2 && children[0].name == "m_FileID") {
            add(reference(field));
        } else if (std::ranges::all_of(children,
                                       [](const Field& part) { return part.type == "float"; })) {
            add(numbers(field));
        } else {
            add({});
            for (const Field& child : children) read(child, depth + 1, object);
        }
        if (field.aligned) in_.align();
    }

    std::string_view bytes_;
    Cursor in_;
    uint64_t version_ = 0, data_offset_ = 0;
    size_t fields_read_ = 0;
    std::map<uint64_t, Field> types_;
    std::vector<std::pair<uint64_t, std::string_view>> objects_;
    std::vector<std::string> guids_;  ///< Of the other files that this one refers to.
};

}  // namespace

std::vector<AssetObject> decode_binary_asset(std::string_view bytes, std::string_view type) {
    return SerializedFile(bytes).objects(type);
}

}  // namespace matprev
