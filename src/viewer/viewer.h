#pragma once

#include "viewer/http_server.h"
#include "viewer/live_view.h"

namespace matprev {

/// Serves the page that tunes an input, on 127.0.0.1, for as long as it exists.
/// docs/viewer.md lists its requests.
class Viewer {
public:
    /// Port 0 takes a free one.
    Viewer(const Request& input, const Renderer& renderer, int port, int threads);

    int port() const { return server_->port(); }
    /// It holds the token, without which every request is refused.
    std::string url() const;

private:
    std::optional<HttpResponse> refusal(const HttpRequest& request) const;
    HttpResponse get(std::string_view route, const HttpRequest& request);
    HttpResponse post(std::string_view route, const HttpRequest& request);
    HttpResponse page() const;
    HttpResponse reference_image(const fs::path& file);
    HttpResponse plot(const PageState& state, const std::string& pointer);
    LiveView& side_of(const HttpRequest& request);

    std::string root_;  ///< "/TOKEN/"
    Renderer renderer_;
    ViewedFolder folder_;
    LiveView current_, compared_;
    std::unique_ptr<HttpServer> server_;
};

}  // namespace matprev
