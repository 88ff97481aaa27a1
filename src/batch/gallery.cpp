#include "batch/gallery.h"

#include <fmt/format.h>
#include <gallery_page.h>

#include <nlohmann/json.hpp>

#include "batch/failures.h"
#include "batch/sheets.h"
#include "page/page.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

/// A relative URL for a path of any bytes.
std::string to_url(std::string_view path) {
    std::string url;
    for (const unsigned char c : path) {
        const bool plain =
            (c < 128 && std::isalnum(c) != 0) || c == '/' || c == '.' || c == '_' || c == '-';
        url += plain ? std::string(1, char(c)) : fmt::format("%{:02X}", c);
    }
    return url;
}

Json describe(const Item& item, const ItemOutcome& outcome, const std::optional<Record>& record) {
    Json json{{"name", item.input_name}, {"variant", item.variant->name}, {"file", item.file}};
    if (record) {
        json.update({{"url", to_url(item.name())},
                     {"key", record->key},
                     {"frames", record->frames},
                     {"values", record->values},
                     {"warnings", record->warnings}});
    } else {
        constexpr std::array state_names{"unfinished", "unfinished", "failed", "set aside"};
        json["state"] = state_names[size_t(outcome.state)];
        json["problem"] = outcome.problem;
        json["cause"] = cause_of(item, outcome);
    }
    return json;
}

}  // namespace

void write_gallery(const Plan& plan, std::span<const ItemOutcome> outcomes,
                   const BatchOutputs& outputs, const fs::path& state_folder) {
    // Items are turned into text one by one, as a tree of them all would be far larger.
    std::string data = R"({"items":[)";
    std::vector<Thumbnail> thumbnails(plan.items.size());
    for (size_t i = 0; i < plan.items.size(); ++i) {
        const Item& item = plan.items[i];
        const bool finished = outcomes[i].state == ItemOutcome::State::finished;
        const auto record =
            finished ? read_record(ItemFolder(outputs, item.name()).record_file()) : std::nullopt;
        const Json json = describe(item, outcomes[i], record);
        if (i > 0) data += ",\n";
        data += dump(json);
        thumbnails[i] = record ? Thumbnail{record->key, record->width, record->height}
                               : Thumbnail{excerpt(json.at("cause").get<std::string>()), 0, 0};
    }

    Json sheets = Json::array();
    for (const SheetPage& sheet : lay_out_sheets(plan, thumbnails)) {
        sheets.push_back(
            {{"url", to_url(sheet.file)}, {"wedge", sheet.is_wedge}, {"items", sheet.items}});
    }
    data += R"(],"batch":)";
    data += dump(Json{{"sheets", sheets}, {"animations", outputs.animations}});
    data += '}';
    const std::string page = make_page(gallery_page, data);

    const fs::path index = outputs.folder / "index.html";
    if (checksum(index) != checksum_of(page)) write_atomically(index, page);
    write_sheets(plan, thumbnails, outputs, state_folder);
}

}  // namespace matprev
