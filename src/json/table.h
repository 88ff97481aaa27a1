#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "json/values.h"

// An object's keys as a table. Each row reads its key, and gives its JSON Schema (json/schema.h).
namespace matprev {

struct KeyInfo {
    std::string_view name;
    std::shared_ptr<const ValueType> type;
    std::string_view help;
    std::optional<double> fallback{};  ///< The default: a number, 0 or 1, or an index of a choice.
};

/// What a key takes.
struct ValueType {
    enum class Kind : uint8_t {
        number,
        integer,
        flag,
        text,
        choice,
        pair,
        triple,
        color,
        object,
        list,
        any_of,
        other
    };

    Kind kind = Kind::other;
    Range range{};  ///< Of each number, or of a list's length.
    Names choices{};
    std::vector<KeyInfo> keys{};     ///< Of an object.
    std::vector<ValueType> parts{};  ///< The item of a list, or the alternatives.
    std::string_view schema{};  ///< JSON Schema keywords for what the other members cannot say.
};

/// A type, with the function that reads it.
template <class Value>
struct Reader : ValueType {
    Value (*read)(const Node&, const ValueType&);
};

namespace takes {

Reader<double> number(Range range = any_number);
Reader<int64_t> integer(Range range);
Reader<bool> flag();
Reader<std::string> text();
/// `choices` must outlive the table.
Reader<size_t> choice(Names choices);
Reader<Float2> pair(Range range);
Reader<Double3> triple();
Reader<Rgb> color(Range range);

// Rows of these types read their values themselves.
ValueType object(std::vector<KeyInfo> keys, std::string_view schema = "{}");
ValueType list(const ValueType& item, size_t max_size);
ValueType any_of(std::vector<ValueType> alternatives);
ValueType other(std::string_view schema);

}  // namespace takes

template <class Spec>
struct Key {
    using Read = std::function<void(const Node&, Spec&, Problems&)>;

    /// A key that sets `member`, which is a pointer to a member or a function that returns a
    /// reference to one. Its value in a new Spec is the default.
    template <class Member, class Value>
    Key(std::string_view name, Member member, const Reader<Value>& reader, std::string_view help)
        : info{name, std::make_shared<ValueType>(reader), help} {
        using Target = std::remove_reference_t<std::invoke_result_t<Member, Spec&>>;
        read = [member, reader](const Node& node, Spec& spec, Problems& /*problems*/) {
            std::invoke(member, spec) = Target(reader.read(node, reader));
        };
        if constexpr (std::is_arithmetic_v<Target> || std::is_enum_v<Target>) {
            Spec fresh;
            info.fallback = double(std::invoke(member, fresh));
        }
    }

    /// A key that does more than set one member. Without `use`, its parser reads it beforehand.
    Key(std::string_view name, ValueType type, std::string_view help, Read use)
        : info{name, std::make_shared<ValueType>(std::move(type)), help}, read(std::move(use)) {}

    KeyInfo info;
    Read read;
};

template <class Spec>
using Table = std::vector<Key<Spec>>;

/// Reads the keys of `table` that are present, in its order.
template <class Spec>
void read_keys(Fields& fields, const Table<Spec>& table, Spec& spec) {
    for (const Key<Spec>& key : table)
        fields.with(key.info.name, [&](const Node& node) {
            if (key.read) key.read(node, spec, fields.problems());
        });
}

template <class... Specs>
std::vector<KeyInfo> keys_of(const Table<Specs>&... tables) {
    std::vector<KeyInfo> keys;
    const auto add = [&](const auto& table) {
        for (const auto& key : table) keys.push_back(key.info);
    };
    (add(tables), ...);
    return keys;
}

}  // namespace matprev
