#include "import/gltf/asset.h"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "import/model.h"

namespace matprev::gltf {
namespace {

struct Chunks {
    std::string_view json, binary;
};

/// A GLB is a header of 12 bytes, and then chunks that each start with their length and type.
Chunks split_glb(const fs::path& file, std::string_view bytes) {
    const auto need = [&](size_t size) {
        if (size <= bytes.size()) return;
        throw Error(fmt::format("{}: the file is cut short: it has {} of at least {} bytes",
                                file.string(), bytes.size(), size));
    };
    const auto word_at = [&](size_t offset) {
        need(offset + 4);
        uint32_t word = 0;
        std::memcpy(&word, &bytes[offset], 4);
        return size_t{word};
    };
    if (word_at(4) != 2) {
        throw Error(fmt::format("{}: this is GLB version {}\n  export it as glTF 2.0",
                                file.string(), word_at(4)));
    }
    const size_t end = word_at(8);
    need(end);
    Chunks chunks;
    for (size_t at = 12; at + 8 <= end; at += 8 + word_at(at)) {
        need(at + 8 + word_at(at));
        const std::string_view type = bytes.substr(at + 4, 4),
                               content = bytes.substr(at + 8, word_at(at));
        if (type == "JSON") chunks.json = content;
        if (type.starts_with("BIN")) chunks.binary = content;
    }
    return chunks;
}

std::shared_ptr<const nlohmann::json> parse(const fs::path& file, std::string_view text) {
    try {
        return std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
    } catch (const nlohmann::json::exception& error) {
        const std::string_view message = error.what();
        const size_t start = message.find("] ") + 2;
        throw Error(fmt::format("{}: this is not valid glTF: {}", file.string(),
                                excerpt(message.substr(start, message.find(" - ") - start))));
    }
}

/// RFC 4648, in either alphabet.
std::string decode_base64(std::string_view text, const Property& uri) {
    static constexpr auto values = [] {
        constexpr std::string_view digits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<uint8_t, 256> table{};
        table.fill(64);
        for (size_t i = 0; i < digits.size(); ++i) table[uint8_t(digits[i])] = uint8_t(i);
        table['-'] = 62;
        table['_'] = 63;
        return table;
    }();
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    uint32_t bits = 0, bit_count = 0;
    for (const unsigned char c : text) {
        if (c == '=' || c <= ' ') continue;
        if (values[c] == 64) uri.fail("the data is not valid base64");
        bits = bits << 6 | values[c];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes.push_back(char(bits >> bit_count));
    }
    return bytes;
}

std::string decode_percents(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        uint8_t byte = 0;
        const char* digits = &text[i] + 1;
        const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                             std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded.push_back(escaped ? char(byte) : text[i]);
        if (escaped) i += 2;
    }
    return decoded;
}

}  // namespace

Asset::Asset(const fs::path& file, Disk& disk) : file_(file) {
    const std::string& bytes = contents_.emplace_back(read_model_bytes(file, disk));
    const Chunks chunks = bytes.starts_with("glTF") ? split_glb(file, bytes) : Chunks{bytes, {}};
    json_ = parse(file, chunks.json);
    if (const Property version = root()["asset"]["version"]; !version.text().starts_with("2."))
        version.fail(fmt::format("found \"{}\"\n  expected glTF 2.0", excerpt(version.text())));
    for (const Property& buffer : root()["buffers"].items()) {
        const std::string_view own = buffers_.empty() ? chunks.binary : std::string_view();
        buffers_.push_back(buffer["uri"].exists() ? read_buffer(buffer, disk) : own);
    }
}

std::string_view Asset::read_buffer(const Property& buffer, Disk& disk) {
    const Property uri = buffer["uri"];
    if (auto bytes = embedded_bytes(uri)) return contents_.emplace_back(std::move(*bytes));
    const fs::path file = file_of(uri, file_.parent_path(), disk);
    if (!disk.has_file(file))
        uri.fail(fmt::format("{} is missing\n  it holds the model's geometry", file.string()));
    return contents_.emplace_back(read_model_bytes(file, disk));
}

std::string_view Asset::view(const Property& buffer_view) const {
    const Property buffer = root()["buffers"].item(buffer_view["buffer"]);
    const std::string_view bytes = buffers_[buffer_view["buffer"].count()];
    const size_t offset = buffer_view["byteOffset"].count(0),
                 size = buffer_view["byteLength"].count();
    if (offset + size > bytes.size()) {
        buffer.fail(fmt::format("the buffer is cut short: it has {} of at least {} bytes",
                                bytes.size(), offset + size));
    }
    return bytes.substr(offset, size);
}

std::optional<std::string> embedded_bytes(const Property& uri) {
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) return std::nullopt;
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("the data URI has no comma");
    const std::string content = decode_percents(text.substr(comma + 1));
    return text.substr(0, comma).ends_with(";base64") ? decode_base64(content, uri) : content;
}

fs::path file_of(const Property& uri, const fs::path& folder, Disk& disk) {
    // Some exporters write names as they are, without escapes.
    fs::path decoded = disk.resolve_exported(folder, decode_percents(uri.text()));
    if (disk.exists(decoded)) return decoded;
    const fs::path literal = disk.resolve_exported(folder, std::string(uri.text()));
    return disk.exists(literal) ? literal : decoded;
}

}  // namespace matprev::gltf
