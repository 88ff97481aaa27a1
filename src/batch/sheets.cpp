#include "batch/sheets.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "image/labelled_sheet.h"

namespace matprev {
namespace {

// A sheet of this size can be viewed whole, and takes the same memory in any library.
constexpr size_t per_sheet = 60, max_columns = 10;

size_t rounded_up(size_t count, size_t step) { return (count + step - 1) / step; }

std::string contact_sheet_name(size_t number) {
    return number == 1 ? "contact-sheet.png" : fmt::format("contact-sheet-{}.png", number);
}

std::array<std::string, 2> wedge_labels(const std::vector<Sweep>& sweeps, size_t place) {
    std::array<std::string, 2> labels;
    for (size_t i = 0; i < sweeps.size(); place /= sweeps[i++].values.size()) {
        const Sweep& sweep = sweeps[i];
        labels.at(i) =
            fmt::format("{} = {}", sweep.path, sweep.values[place % sweep.values.size()]);
    }
    return labels;
}

/// Under the name goes the variant, or else the folder.
std::array<std::string, 2> item_labels(const Item& item) {
    if (!item.variant->name.empty()) return {item.input_name, item.variant->name};
    const fs::path name = item.input_name;
    return {name.filename(), name.parent_path()};
}

LabelledSheet compose(const SheetPage& page, const Plan& plan,
                      std::span<const Thumbnail> thumbnails, const BatchOutputs& outputs) {
    LabelledSheet sheet{page.title, int(page.columns), 0, 0, {}};
    const int largest = page.columns <= 6 ? 256 : 192;
    for (size_t i = 0; i < page.items.size(); ++i) {
        const Item& item = plan.items[page.items[i]];
        const Thumbnail& shown = thumbnails[page.items[i]];
        SheetCell& cell = sheet.cells.emplace_back();
        cell.labels = page.is_wedge ? wedge_labels(plan.sweeps, i) : item_labels(item);
        if (shown.width == 0) {
            cell.note = shown.key;
            continue;
        }
        cell.picture = ItemFolder(outputs, item.name()).png(1);
        const double scale = min(1.0, double(largest) / max(shown.width, shown.height));
        sheet.cell_width = max(sheet.cell_width, int(std::lround(scale * shown.width)));
        sheet.cell_height = max(sheet.cell_height, int(std::lround(scale * shown.height)));
    }
    return sheet;
}

/// Stands for all that the sheet shows.
std::string key_of(const SheetPage& page, const Plan& plan, std::span<const Thumbnail> thumbnails) {
    std::string content = fmt::format("{}\n{}", page.title, page.columns);
    for (const size_t i : page.items)
        content += fmt::format("\n{}\n{}", plan.items[i].name(), thumbnails[i].key);
    return checksum_of(content);
}

}  // namespace

std::vector<SheetPage> lay_out_sheets(const Plan& plan, std::span<const Thumbnail> thumbnails) {
    std::vector<SheetPage> pages;
    const size_t items = plan.items.size();
    std::vector<size_t> in_plan(items);
    std::iota(in_plan.begin(), in_plan.end(), 0);
    std::vector<size_t> pictures_first = in_plan;
    std::ranges::stable_partition(pictures_first,
                                  [&](size_t i) { return thumbnails[i].width > 0; });
    const auto part = [](std::span<const size_t> order, size_t first, size_t count) {
        order = order.subspan(first, count);
        return std::vector(order.begin(), order.end());
    };

    for (size_t first = 0; first < items; first += per_sheet) {
        const size_t count = min(per_sheet, items - first), number = pages.size() + 1;
        const auto near_square = size_t(std::ceil(sqrt(1.6 * double(count))));
        pages.push_back({contact_sheet_name(number), fmt::format("Contact sheet {}", number),
                         part(pictures_first, first, count), min(near_square, count), false});
    }
    if (plan.sweeps.empty()) return pages;

    const size_t across = plan.sweeps[0].values.size();
    const bool grid = plan.sweeps.size() == 2;
    const size_t count = grid ? across * plan.sweeps[1].values.size() : across;
    const size_t columns = grid ? across : rounded_up(across, rounded_up(across, max_columns));
    for (size_t first = 0; first < items; first += count) {
        const fs::path folder = fs::path(plan.items[first].name()).parent_path();
        pages.push_back({folder / "wedge.png", folder, part(in_plan, first, count), columns, true});
    }
    return pages;
}

void write_sheets(const Plan& plan, std::span<const Thumbnail> thumbnails,
                  const BatchOutputs& outputs, const fs::path& state_folder) {
    const auto seal_of = [&](const std::string& file, const std::string& key) {
        return fmt::format("{} {}", key, stamp_of(outputs.folder / file));
    };
    const fs::path list = state_folder / "sheets";
    const Seals before = read_seals(list);
    Seals now;
    size_t contact_sheets = 0;
    for (const SheetPage& page : lay_out_sheets(plan, thumbnails)) {
        const std::string key = key_of(page, plan, thumbnails);
        const auto known = before.find(page.file);
        if (known == before.end() || known->second != seal_of(page.file, key))
            write_sheet(outputs.folder / page.file, compose(page, plan, thumbnails, outputs));
        now[page.file] = seal_of(page.file, key);
        contact_sheets += page.is_wedge ? 0 : 1;
    }
    while (before.contains(contact_sheet_name(++contact_sheets))) {
        // The stamp shows that the file is still the sheet that was written.
        const std::string file = contact_sheet_name(contact_sheets);
        const std::string& seal = before.at(file);
        if (seal == seal_of(file, seal.substr(0, seal.find(' '))))
            fs::remove(outputs.folder / file);
    }
    if (now != before) write_seals(list, now);
}

}  // namespace matprev
