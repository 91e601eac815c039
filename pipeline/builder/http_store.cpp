// A cache behind plain HTTP GET and PUT. libcurl is loaded on first use, since linking it would
// double the time of a build that has nothing to do.
#include "api/system.hpp"
#include "builder/cache_store.hpp"
#include "builder/paths.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace galley::pipeline::builder {

namespace {

constexpr long connect_seconds = 3;
/// A transfer is given up once it has moved less than this for that long.
constexpr long least_bytes_a_second = 1024;
constexpr long stall_seconds = 3;
/// Before a body this large, the server gets a moment to refuse it. Many never answer that
/// question.
constexpr std::size_t least_announced_size = 256 << 10;
constexpr long refusal_milliseconds = 50;

class Curl {
    template <class Function>
    static Function* find(const char* name) {
        void* symbol = os::find_in_library("libcurl.so.4", name);
        if (symbol == nullptr) throw FileError("libcurl.so.4", "cannot load the library");
        return reinterpret_cast<Function*>(symbol);
    }

public:
    decltype(&curl_global_init) global_init = find<decltype(curl_global_init)>("curl_global_init");
    decltype(&curl_easy_init) easy_init = find<decltype(curl_easy_init)>("curl_easy_init");
    decltype(&curl_easy_cleanup) easy_cleanup =
        find<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
    decltype(&curl_easy_reset) easy_reset = find<decltype(curl_easy_reset)>("curl_easy_reset");
    decltype(&curl_easy_setopt) easy_setopt = find<decltype(curl_easy_setopt)>("curl_easy_setopt");
    decltype(&curl_easy_perform) easy_perform =
        find<decltype(curl_easy_perform)>("curl_easy_perform");
    decltype(&curl_easy_getinfo) easy_getinfo =
        find<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
    decltype(&curl_easy_strerror) easy_strerror =
        find<decltype(curl_easy_strerror)>("curl_easy_strerror");

    Curl() { global_init(CURL_GLOBAL_DEFAULT); }
};

const Curl& curl() {
    static const Curl loaded;
    return loaded;
}

struct CloseConnection {
    void operator()(CURL* handle) const { curl().easy_cleanup(handle); }
};
using Connection = std::unique_ptr<CURL, CloseConnection>;

struct Exchange {
    std::optional<ByteSpan> body;
    std::size_t sent = 0;
    std::uint64_t largest_reply = 0;
    Bytes reply;
    bool reply_is_too_large = false;
    long status = 0;
};

std::size_t send_some(char* buffer, std::size_t /*one*/, std::size_t room, void* user) {
    Exchange& exchange = *static_cast<Exchange*>(user);
    const std::size_t count = chars_of(*exchange.body).copy(buffer, room, exchange.sent);
    exchange.sent += count;
    return count;
}

/// libcurl starts again if the server had closed a connection that was kept open.
int send_from(void* user, curl_off_t offset, int /*start*/) {
    static_cast<Exchange*>(user)->sent = offset;
    return CURL_SEEKFUNC_OK;
}

std::size_t receive_some(const char* data, std::size_t /*one*/, std::size_t count, void* user) {
    Exchange& exchange = *static_cast<Exchange*>(user);
    exchange.reply_is_too_large = exchange.reply.size() + count > exchange.largest_reply;
    if (exchange.reply_is_too_large) return 0;
    const ByteSpan bytes = bytes_of({data, count});
    exchange.reply.insert(exchange.reply.end(), bytes.begin(), bytes.end());
    return count;
}

/// The URL without any user name and password.
std::string fit_to_show(std::string url) {
    const std::size_t host = url.find("://") + 3;
    const std::size_t at = url.rfind('@');
    return at == std::string::npos || at < host ? url : url.erase(host, at + 1 - host);
}

class HttpStore final : public CacheStore {
public:
    explicit HttpStore(CacheOptions options) : options_(std::move(options)) {
        if (std::ranges::any_of(options_.token, [](unsigned char c) { return c <= ' '; })) {
            throw UsageError("--cache", "the token has a space or a line break in it");
        }
    }

    std::optional<Bytes> get(const std::string& key, std::uint64_t largest) override {
        Exchange exchange{.largest_reply = largest};
        perform(key, exchange);
        if (exchange.status == 404) return std::nullopt;
        check_status(exchange, "GET");
        if (exchange.reply_is_too_large) return std::nullopt;
        return std::move(exchange.reply);
    }

    void put(const std::string& key, ByteSpan bytes) override {
        Exchange exchange{.body = bytes, .largest_reply = 64 << 10};
        perform(key, exchange);
        if (exchange.status == 413) {
            throw EntryRefused(
                fit_to_show(options_.location),
                fmt::format("a file of {} bytes is too large for the server", bytes.size()));
        }
        check_status(exchange, "PUT");
    }

private:
    void check_status(const Exchange& exchange, std::string_view method) const {
        if (exchange.status / 100 == 2) return;
        throw FileError(
            fit_to_show(options_.location),
            fmt::format("the server answered {} with status {}{}", method, exchange.status,
                        exchange.status == 401 || exchange.status == 403
                            ? " (is GALLEY_CACHE_TOKEN right?)"
                            : ""));
    }

    Connection take_connection() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) return Connection(curl().easy_init());
        Connection connection = std::move(idle_.back());
        idle_.pop_back();
        return connection;
    }

    void perform(const std::string& key, Exchange& exchange) {
        std::string no_announcement = "Expect:";
        curl_slist headers{no_announcement.data(), nullptr};
        Connection connection = take_connection();
        const auto set = [&](CURLoption option, auto value) {
            curl().easy_setopt(connection.get(), option, value);
        };
        set(CURLOPT_URL, join_path(options_.location, key).c_str());
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
        set(CURLOPT_LOW_SPEED_LIMIT, least_bytes_a_second);
        set(CURLOPT_LOW_SPEED_TIME, stall_seconds);
        set(CURLOPT_WRITEFUNCTION, receive_some);
        set(CURLOPT_WRITEDATA, &exchange);
        if (!options_.token.empty()) {
            set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            set(CURLOPT_XOAUTH2_BEARER, options_.token.c_str());
        }
        if (exchange.body) {
            set(CURLOPT_UPLOAD, 1L);
            set(CURLOPT_EXPECT_100_TIMEOUT_MS, refusal_milliseconds);
            if (exchange.body->size() < least_announced_size) set(CURLOPT_HTTPHEADER, &headers);
            set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(exchange.body->size()));
            set(CURLOPT_READFUNCTION, send_some);
            set(CURLOPT_READDATA, &exchange);
            set(CURLOPT_SEEKFUNCTION, send_from);
            set(CURLOPT_SEEKDATA, &exchange);
        }
        const CURLcode outcome = curl().easy_perform(connection.get());
        if (outcome != CURLE_OK && !exchange.reply_is_too_large) {
            throw FileError(fit_to_show(options_.location), curl().easy_strerror(outcome));
        }
        curl().easy_getinfo(connection.get(), CURLINFO_RESPONSE_CODE, &exchange.status);
        curl().easy_reset(connection.get());
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(connection));
    }

    CacheOptions options_;
    std::mutex mutex_;
    /// Each keeps its connection open for the next request.
    std::vector<Connection> idle_;
};

}  // namespace

std::unique_ptr<CacheStore> make_http_store(const CacheOptions& options) {
    return std::make_unique<HttpStore>(options);
}

}  // namespace galley::pipeline::builder
