#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

// What the module http_server.so offers: cpp-httplib, on the loopback address.
namespace matprev {

struct HttpRequest {
    std::string method, path, body;
    std::string host, origin;  ///< Empty where the header is missing.
    std::map<std::string, std::string> query;
};

struct HttpResponse {
    int status = 200;
    std::string type = "text/plain; charset=utf-8";
    std::string body{};
};

/// Any thread may call its functions.
struct HttpService {
    size_t max_body_bytes = 0;
    std::map<std::string, std::string> headers;  ///< Of every response.
    /// The answer to a request that must go no further. It is asked before the body is read.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> refusal;
    std::function<HttpResponse(const HttpRequest&)> answer;
};

/// Serves until it is destroyed.
class HttpServer {
public:
    virtual ~HttpServer() = default;
    virtual int port() const = 0;
};

/// Port 0 takes a free one. Null if the port cannot be had.
using StartHttpServer = std::unique_ptr<HttpServer> (*)(int port, const HttpService& service);

}  // namespace matprev
