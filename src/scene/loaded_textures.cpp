#include "scene/loaded_textures.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "spec/texture_tiles.h"

namespace matprev {
namespace {

std::string image_key(const TextureSpec& spec) {
    return spec.embedded ? "embedded " + spec.embedded->identity : "file " + spec.file.string();
}

/// All that decides the texels, apart from the mip levels.
std::string texels_key(const TextureRequest& request) {
    const TextureSpec& spec = request.spec;
    return fmt::format(
        "texture {} {} {} {} {}\n{}", int(request.use), int(spec.encoding), request.shows_alpha(),
        spec.normal_map, image_key(spec),
        spec.opacity ? fmt::format("{} {}", int(spec.opacity->channel), image_key(*spec.opacity))
                     : "");
}

std::string entry_key(const TextureRequest& request) {
    const TextureSpec& spec = request.spec;
    return fmt::format("{} {} {} {}", int(spec.channel), spec.max_side, spec.sampler.nearest,
                       texels_key(request));
}

/// An image's alpha is the same however its colours are decoded, so a request for alpha alone can
/// share the texels of another.
TextureRequest texel_source(const TextureRequest& request, std::span<const TextureRequest> all) {
    if (request.spec.channel != Channel::alpha || request.shows_alpha()) return request;
    const auto found = std::ranges::find_if(all, [&](const TextureRequest& other) {
        const TextureSpec& spec = other.spec;
        return spec.channel != Channel::alpha && other.use != TextureUse::environment &&
               is_same_image(spec, request.spec) && !spec.normal_map &&
               (!spec.opacity || is_same_image(spec, *spec.opacity));
    });
    return found != all.end() ? *found : request;
}

}  // namespace

class TextureLoader {
public:
    TextureLoader(Texture::Mips mips, const LoadContext& context)
        : mips_(mips), context_(context) {}

    LoadedTextures load(std::span<const TextureRequest> requests, Problems& problems) {
        std::map<std::string, std::pair<const TextureRequest*, Tiles>> planned;
        for (const TextureRequest& request : requests) {
            if (std::string key = entry_key(request); !planned.contains(key))
                planned[std::move(key)] = {&request,
                                           plan(request, texel_source(request, requests))};
        }
        // One file keeps only one or two cores busy.
        tbb::parallel_for_each(in_order_, [&](Job* job) { run(*job); });
        for (const Job* job : in_order_) report(*job, problems);

        LoadedTextures loaded;
        for (const auto& [key, value] : planned) {
            const auto& [request, tiles] = value;
            if (std::ranges::all_of(tiles, [](const auto& tile) { return !!tile.second->texture; }))
                loaded.entries_[key] = assemble(*request, tiles);
        }
        return loaded;
    }

private:
    struct Job {
        TextureRequest request;
        Texture::Mips mips;
        std::string key;
        std::shared_ptr<const Texture> texture{};
        std::string fault{};
    };

    /// By their number from 0. A plain image is tile 0.
    using Tiles = std::map<uint32_t, const Job*>;

    static bool is_tiled(const TextureSpec& spec) { return !spec.embedded && has_tiles(spec.file); }

    Tiles plan(const TextureRequest& request, const TextureRequest& source) {
        const bool needs_mips = request.use != TextureUse::environment &&
                                (mips_ == Texture::Mips::all || request.spec.max_side > 0);
        const auto mips = needs_mips ? Texture::Mips::all : Texture::Mips::none;
        Tiles tiles;
        if (is_tiled(source.spec)) {
            for (const auto& [number, file] : find_tiles(source.spec.file, context_.disk))
                tiles[number] = add_job({tile_of(source.spec, number, file), source.use}, mips);
        }
        // Without any tile, the file is missing.
        if (tiles.empty()) tiles[0] = add_job(source, mips);
        return tiles;
    }

    TextureSpec tile_of(TextureSpec spec, uint32_t number, const fs::path& file) const {
        spec.file = file;
        if (const auto opacity = std::exchange(spec.opacity, nullptr)) {
            const auto tiles = find_tiles(opacity->file, context_.disk);
            if (tiles.contains(number)) {
                TextureSpec tile = *opacity;
                tile.file = tiles.at(number);
                cut_out(spec, tile);
            }
        }
        return spec;
    }

    const Job* add_job(const TextureRequest& request, Texture::Mips mips) {
        const std::string key = fmt::format("{} {}", int(mips), texels_key(request));
        const auto [at, is_new] = jobs_.try_emplace(key, Job{request, mips, key});
        if (is_new) in_order_.push_back(&at->second);
        return &at->second;
    }

    void run(Job& job) const {
        try {
            job.texture = context_.cache.get(job.key, context_.disk, [&](Disk& disk) {
                return decode_texture(job.request, job.mips, disk);
            });
        } catch (const Error& error) {
            job.fault = error.what();
        }
    }

    void report(const Job& job, Problems& problems) const {
        const TextureSpec& spec = job.request.spec;
        if (job.texture) {
            append(context_.warnings, job.texture->warnings);
        } else if (spec.place.empty() || spec.place == spec.file) {
            problems.add(job.fault);
        } else {
            problems.add(fmt::format("{}\n  (needed by {})", job.fault, spec.place));
        }
    }

    TextureView view_of(const Texture& texture, const TextureRequest& request) const {
        TextureView view = texture.view();
        if (!request.shows_alpha()) view.channel = request.spec.channel;
        const auto limit = float(request.spec.max_side);
        while (limit > 0 && view.levels.size() > 1 &&
               max(view.levels[0].width, view.levels[0].height) > limit)
            view.levels = view.levels.subspan(1);
        if (mips_ == Texture::Mips::none) view.levels = view.levels.first(1);
        return view;
    }

    LoadedTextures::Entry assemble(const TextureRequest& request, const Tiles& tiles) const {
        LoadedTextures::Entry entry;
        for (const auto& [number, job] : tiles) entry.images.push_back(job->texture);
        entry.view = view_of(*entry.images.front(), request);
        const Job& first = *tiles.begin()->second;
        entry.cache_key = first.key;
        if (!request.spec.embedded)
            entry.cache_key += Query{Query::Kind::content, first.request.spec.file}.answer();
        if (!is_tiled(request.spec)) return entry;

        std::vector<TextureView> views(tiles.rbegin()->first + 1);
        for (const auto& [number, job] : tiles) {
            views[number] = view_of(*job->texture, request);
            views[number].sampler = {Wrap::clamp, Wrap::clamp, request.spec.sampler.nearest};
        }
        entry.tiles = std::make_shared<std::vector<TextureView>>(std::move(views));
        entry.view.tiles = entry.tiles->data();
        entry.view.tile_count = uint32_t(entry.tiles->size());
        return entry;
    }

    Texture::Mips mips_;
    const LoadContext& context_;
    std::map<std::string, Job> jobs_;
    std::vector<Job*> in_order_;
};

TextureView LoadedTextures::view(const TextureSpec& spec, TextureUse use) const {
    TextureView view = entries_.at(entry_key({spec, use})).view;
    view.sampler = spec.sampler;
    if (use == TextureUse::gamma_color)
        view.sampler.border.rgb = encode_srgb(spec.sampler.border.rgb);
    return view;
}

std::shared_ptr<const Texture> LoadedTextures::texture(const TextureSpec& spec,
                                                       TextureUse use) const {
    return entries_.at(entry_key({spec, use})).images.front();
}

std::string LoadedTextures::cache_key(const TextureSpec& spec, TextureUse use) const {
    return entries_.at(entry_key({spec, use})).cache_key;
}

LoadedTextures load_textures(std::span<const TextureRequest> requests, Texture::Mips mips,
                             const LoadContext& context, Problems& problems) {
    return TextureLoader(mips, context).load(requests, problems);
}

}  // namespace matprev
