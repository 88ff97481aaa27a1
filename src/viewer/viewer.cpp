#include "viewer/viewer.h"

#include <controls_js.h>
#include <fmt/format.h>
#include <viewer_css.h>
#include <viewer_html.h>
#include <viewer_js.h>

#include <nlohmann/json.hpp>
#include <random>

#include "analysis/plot.h"
#include "image/read.h"
#include "page/page.h"
#include "post/view_transform.h"
#include "viewer/controls.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

constexpr size_t max_body_bytes = size_t{256} * 1024;
constexpr const char* binary = "application/octet-stream";

std::string random_token() {
    std::random_device source("/dev/urandom");
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// It takes as long whichever character differs.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    if (text.size() < secret.size()) return false;
    int difference = 0;
    for (size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
    return difference == 0;
}

std::string text_in(const HttpRequest& request, const std::string& name) {
    const auto found = request.query.find(name);
    return found != request.query.end() ? found->second : std::string();
}

double number_in(const HttpRequest& request, const std::string& name, double high = 1e15) {
    return to_number(parse_option_value(text_in(request, name), Place::named(name)), {0, high});
}

HttpResponse json_response(const Json& json) { return {200, "application/json", dump(json)}; }

HttpResponse pixel_of(const LiveView::Frame* frame, double u, double v) {
    if (frame == nullptr || frame->linear.pixels.empty()) return json_response(Json::array());
    const Image& image = frame->linear;
    const Rgba& pixel = image.at(min(int(u * image.width), image.width - 1),
                                 min(int(v * image.height), image.height - 1));
    return json_response({pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha});
}

}  // namespace

Viewer::Viewer(const Request& input, const Renderer& renderer, int port, int threads)
    : root_(fmt::format("/{}/", random_token())),
      renderer_(renderer.sibling()),
      folder_(input, renderer),
      current_(folder_, renderer, threads),
      compared_(folder_, renderer, threads) {
    const HttpService service{
        max_body_bytes,
        {{"Cache-Control", "no-store"},
         {"Referrer-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Content-Security-Policy",
          "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
          "connect-src 'self'; img-src blob: data:; frame-ancestors 'none'"}},
        [this](const HttpRequest& request) { return refusal(request); },
        [this](const HttpRequest& request) -> HttpResponse {
            try {
                const std::string_view route = std::string_view(request.path).substr(root_.size());
                return request.method == "POST" ? post(route, request) : get(route, request);
            } catch (const std::exception& error) {
                return {.status = 400, .body = error.what()};
            }
        }};
    const auto start =
        *static_cast<StartHttpServer*>(load_module("http_server", "matprev_http_server"));
    server_ = start(port, service);
    if (!server_) {
        throw Error(fmt::format(
            "cannot listen on port {} of 127.0.0.1\n  leave out --port to take a free one", port));
    }
}

std::string Viewer::url() const { return fmt::format("http://127.0.0.1:{}{}", port(), root_); }

std::optional<HttpResponse> Viewer::refusal(const HttpRequest& request) const {
    // Another name would be a site that resolves to this machine. A tunnel may change the port.
    const std::string name = request.host.substr(0, request.host.rfind(':'));
    if (name != "127.0.0.1" && name != "localhost")
        return HttpResponse{.status = 403, .body = "the host must be 127.0.0.1 or localhost"};
    if (!request.origin.empty() && request.origin != "http://" + request.host)
        return HttpResponse{.status = 403, .body = "the request comes from another site"};
    if (!starts_with_secret(request.path, root_))
        return HttpResponse{.status = 403,
                            .body = "open the whole address that matprev printed, with its token"};
    return std::nullopt;
}

HttpResponse Viewer::get(std::string_view route, const HttpRequest& request) {
    if (route.empty()) return page();
    if (route == "files") return {200, "application/json", folder_.listing()};
    if (route == "image") return reference_image(text_in(request, "file"));
    if (route == "pixel")
        return pixel_of(side_of(request).latest().get(), number_in(request, "u", 1),
                        number_in(request, "v", 1));
    if (route != "frame") return {.status = 404, .body = "there is no such page"};
    const auto frame = side_of(request).frame(uint64_t(number_in(request, "after")));
    return frame ? HttpResponse{200, binary, frame->encoded} : HttpResponse{.status = 204};
}

HttpResponse Viewer::post(std::string_view route, const HttpRequest& request) {
    const PageState state = parse_page_state(request.body);
    if (route == "plot") return plot(state, text_in(request, "material"));
    if (route == "save") {
        const auto [input, version] = folder_.save(state);
        return json_response({{"input", input}, {"version", version}});
    }
    if (route != "show") return {.status = 404, .body = "there is no such page"};
    side_of(request).show(state, uint64_t(number_in(request, "ticket")));
    return {.status = 204};
}

LiveView& Viewer::side_of(const HttpRequest& request) {
    return text_in(request, "side") == "1" ? compared_ : current_;
}

HttpResponse Viewer::page() const {
    const std::string html = fmt::format("{}<style>\n{}</style>\n<script>\n{}{}</script>\n",
                                         viewer_html, viewer_css, controls_js, viewer_js);
    return {200, "text/html; charset=utf-8",
            make_page(html, dump(describe_choices(renderer_.models())))};
}

/// An image of integers is shown as it is, and one of floats through the picture's view.
HttpResponse Viewer::reference_image(const fs::path& file) {
    constexpr int max_side = 2048;
    folder_.require_within(file);
    StoredImage stored = read_image(file);
    Image& image = stored.image;
    if (const double scale = double(max_side) / max(image.width, image.height); scale < 1)
        image =
            resample(image, max(1, int(scale * image.width)), max(1, int(scale * image.height)));
    if (const auto frame = current_.latest(); !stored.integer())
        image = as_png_values(image, frame ? frame->view : View(), 8);
    return {200, binary,
            encode_frame(dump(Json{{"width", image.width}, {"height", image.height}}), image)};
}

HttpResponse Viewer::plot(const PageState& state, const std::string& pointer) {
    constexpr std::array eye_degrees{0.0, 45.0, 75.0};
    std::vector<Curves> curves;
    const auto add = [&](PageState shown, const char* label) {
        shown.look = {{"plot", "render.color_space", "linear"}};
        Renderer renderer = renderer_.sibling();
        folder_.load(renderer, shown);
        const MaterialSpec* material = find_material(renderer.document(), pointer);
        if (material == nullptr) throw Error("There is no material to plot.");
        curves.push_back(
            measure_curves(MaterialProbe(*renderer.kernel().api, *material, renderer.assets()),
                           label, {0.5f, 0.5f}, eye_degrees));
    };
    add(state, "current");
    if (!state.edits.empty()) {
        PageState saved = state;
        saved.edits.clear();
        add(saved, "saved");
    }
    return {200, "image/svg+xml", plot_as_svg(curves, eye_degrees)};
}

}  // namespace matprev
