#include "viewer/http_server.h"

#include <httplib.h>

#include <atomic>
#include <thread>

namespace matprev {
namespace {

constexpr const char* loopback = "127.0.0.1";
/// A browser keeps six connections open, and each holds a thread.
constexpr size_t thread_count = 16;

HttpRequest to_request(const httplib::Request& request) {
    return {request.method,
            request.path,
            request.body,
            request.get_header_value("Host"),
            request.get_header_value("Origin"),
            {request.params.begin(), request.params.end()}};
}

void send(HttpResponse answer, httplib::Response& response) {
    response.status = answer.status;
    response.body = std::move(answer.body);
    response.set_header("Content-Type", answer.type);
}

/// Version 0.11 holds a body to its limit only if it is sent as it is, with its length.
bool has_unknown_size(const httplib::Request& request) {
    return request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
           (request.method != "GET" && !request.has_header("Content-Length"));
}

class Server final : public HttpServer {
public:
    explicit Server(const HttpService& service) {
        using Routed = httplib::Server::HandlerResponse;
        server_.set_pre_routing_handler(
            [service](const httplib::Request& request, httplib::Response& response) {
                std::optional<HttpResponse> refusal = service.refusal(to_request(request));
                if (!refusal && has_unknown_size(request))
                    refusal = HttpResponse{.status = 411, .body = "the request gives no length"};
                if (!refusal) return Routed::Unhandled;
                send(*refusal, response);
                return Routed::Handled;
            });
        const auto answer = [service](const httplib::Request& request,
                                      httplib::Response& response) {
            send(service.answer(to_request(request)), response);
        };
        server_.Get(".*", httplib::Server::Handler(answer));
        server_.Post(".*", httplib::Server::Handler(answer));
        server_.set_default_headers({service.headers.begin(), service.headers.end()});
        server_.set_payload_max_length(service.max_body_bytes);
        server_.set_tcp_nodelay(true);
        server_.set_keep_alive_max_count(1000);
        server_.set_keep_alive_timeout(1);  // Stopping waits for idle connections.
        server_.new_task_queue = [] { return new httplib::ThreadPool(thread_count); };
        // The default, SO_REUSEPORT, would let two servers share a port and its requests.
        server_.set_socket_options([](int socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });
    }

    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    ~Server() override { server_.stop(); }

    bool start(int port) {
        port_ = port == 0 ? server_.bind_to_any_port(loopback) : port;
        if (port_ < 0 || (port != 0 && !server_.bind_to_port(loopback, port))) return false;
        thread_ = std::jthread([this] {
            server_.listen_after_bind();
            has_ended_ = true;
        });
        // Until it runs, it cannot be stopped.
        while (!server_.is_running() && !has_ended_) std::this_thread::yield();
        return !has_ended_;
    }

    int port() const override { return port_; }

private:
    httplib::Server server_;
    int port_ = 0;
    std::atomic<bool> has_ended_ = false;
    std::jthread thread_;
};

std::unique_ptr<HttpServer> start(int port, const HttpService& service) {
    auto server = std::make_unique<Server>(service);
    if (!server->start(port)) return nullptr;
    return server;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) const StartHttpServer matprev_http_server = start;

}  // namespace matprev
