#include "hub/http.h"

#include "core/error.h"
#include "core/text.h"

#include <curl/curl.h>

#include <format>

namespace oodscope {
namespace {

template <typename Handle, typename Free>
auto owned(Handle* handle, Free free) {
    if (handle == nullptr) {
        throw std::bad_alloc();
    }
    return std::unique_ptr<Handle, Free>(handle, free);
}

/// "scheme://host:port". Empty unless it is a web address.
std::string originOf(const std::string& address) {
    const auto url = owned(curl_url(), curl_url_cleanup);
    const auto part = [&](CURLUPart which) {
        char* text = nullptr;
        return curl_url_get(url.get(), which, &text, CURLU_DEFAULT_PORT) == CURLUE_OK
                   ? asciiLower(owned(text, curl_free).get())
                   : "";
    };
    if (curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK) {
        return "";
    }
    const std::string scheme = part(CURLUPART_SCHEME);
    return scheme == "https" || scheme == "http"
               ? scheme + "://" + part(CURLUPART_HOST) + ":" + part(CURLUPART_PORT)
               : "";
}

HttpAnswer answerOf(CURL* handle) {
    HttpAnswer answer;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &answer.status);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr;) {
        answer.headers.emplace(asciiLower(header->name), header->value);
    }
    return answer;
}

} // namespace

/// One request and its answer, with no redirect followed.
struct HttpClient::Exchange {
    std::string address;
    bool sendsToken = false;
    std::uint64_t from = 0;
    const Sink* sink = nullptr; ///< Null asks for the headers alone.

    CURL* handle = nullptr;
    HttpAnswer answer;
    std::string redirect;
    std::exception_ptr fault;
    std::size_t discarded = 0;

    static std::size_t receive(char* data, std::size_t, std::size_t size, void* self) {
        Exchange& exchange = *static_cast<Exchange*>(self);
        try {
            if (exchange.answer.status == 0) {
                exchange.answer = answerOf(exchange.handle);
            }
            if (exchange.answer.status / 100 == 2) {
                (*exchange.sink)(exchange.answer, std::as_bytes(std::span(data, size)));
            } else if (exchange.discarded += size; exchange.discarded > std::size_t{1} << 20) {
                throw HubFault("the server answered " + std::to_string(exchange.answer.status));
            }
            return size;
        } catch (...) {
            exchange.fault = std::current_exception();
            return CURL_WRITEFUNC_ERROR;
        }
    }
};

HttpClient::HttpClient(HubSettings settings, std::stop_token stop)
    : settings_(std::move(settings)), stop_(std::move(stop)) {}

HttpAnswer HttpClient::head(const std::string& path) {
    return follow(path, 0, nullptr);
}

HttpAnswer HttpClient::get(const std::string& path, std::uint64_t from, const Sink& sink) {
    return follow(path, from, &sink);
}

HttpAnswer HttpClient::follow(const std::string& path, std::uint64_t from, const Sink* sink) {
    const std::string home = originOf(settings_.endpoint);
    if (home.empty()) {
        throw HubFault("HF_ENDPOINT is not a web address. Set it to one that begins with https://");
    }
    Exchange exchange{.address = settings_.endpoint + path, .sendsToken = true, .from = from, .sink = sink};
    std::map<std::string, std::string> described;
    constexpr int mostRedirects = 10;
    for (int hop = 0; hop <= mostRedirects; ++hop) {
        perform(exchange);
        for (const auto& [name, value] : exchange.answer.headers) {
            if (name.starts_with("x-") || exchange.redirect.empty()) {
                described.emplace(name, value);
            }
        }
        if (exchange.redirect.empty()) {
            return {exchange.answer.status, std::move(described)};
        }
        if (sink == nullptr && described.contains("x-linked-etag") && described.contains("x-linked-size")) {
            return {200, std::move(described)};
        }
        const std::string next = originOf(exchange.redirect);
        if (next.empty() || (originOf(exchange.address).starts_with("https") && !next.starts_with("https"))) {
            throw HubFault("the server sends us on to an address that is not a secure web address");
        }
        exchange = {.address = exchange.redirect,
                    .sendsToken = exchange.sendsToken && next == home,
                    .from = from,
                    .sink = sink};
    }
    throw HubFault("the server redirects without end");
}

void HttpClient::perform(Exchange& exchange) {
    throwIfStopped(stop_);
    if (!connections_) {
        [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
        connections_ = owned(curl_multi_init(), curl_multi_cleanup);
    }
    CURLM* multi = connections_.get();
    const auto easy = owned(curl_easy_init(), [multi](CURL* handle) {
        curl_multi_remove_handle(multi, handle);
        curl_easy_cleanup(handle);
    });
    CURL* handle = exchange.handle = easy.get();
    const auto setText = [handle](CURLoption option, const std::string& text) {
        if (!text.empty()) {
            curl_easy_setopt(handle, option, text.c_str());
        }
    };
    setText(CURLOPT_URL, exchange.address);
    setText(CURLOPT_PROTOCOLS_STR, "http,https");
    setText(CURLOPT_USERAGENT, "oodscope");
    setText(CURLOPT_ACCEPT_ENCODING, "identity");
    setText(CURLOPT_CAINFO, settings_.caFile);
    setText(CURLOPT_CAPATH, settings_.caFolder);
    setText(CURLOPT_RANGE, exchange.from > 0 ? std::to_string(exchange.from) + "-" : "");
    if (exchange.sendsToken && !settings_.token.empty()) {
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        setText(CURLOPT_XOAUTH2_BEARER, settings_.token);
    }
    const bool headersOnly = exchange.sink == nullptr;
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_NOBODY, headersOnly ? 1L : 0L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, std::min(30L, settings_.answerTimeout.count()));
    curl_easy_setopt(handle, CURLOPT_TIMEOUT, headersOnly ? settings_.answerTimeout.count() : 0L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, headersOnly ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, settings_.stallTimeout.count());
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &Exchange::receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &exchange);

    // Unlike curl_easy_perform, this can be woken at once.
    const std::stop_callback wake(stop_, [multi] { curl_multi_wakeup(multi); });
    curl_multi_add_handle(multi, handle);
    int running = 0;
    while (curl_multi_perform(multi, &running) == CURLM_OK && running > 0) {
        curl_multi_poll(multi, nullptr, 0, 1000, nullptr);
        throwIfStopped(stop_);
    }
    if (exchange.fault) {
        std::rethrow_exception(exchange.fault);
    }
    const CURLMsg* outcome = curl_multi_info_read(multi, &running);
    const CURLcode code = outcome != nullptr ? outcome->data.result : CURLE_FAILED_INIT;
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
        throw HubFault("the server's certificate cannot be verified. Behind a proxy that has its own, set "
                       "SSL_CERT_FILE to its CA bundle");
    }
    if (code != CURLE_OK) {
        throw ConnectionFault(
            std::format("the connection to {} failed ({}). Check the network and HTTPS_PROXY",
                        originOf(exchange.address), curl_easy_strerror(code)));
    }
    exchange.answer = answerOf(handle);
    char* redirect = nullptr;
    curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &redirect);
    exchange.redirect = redirect != nullptr ? redirect : "";
}

std::string percentEncoded(std::string_view text, bool keepSlashes) {
    std::string encoded =
        owned(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free).get();
    for (std::size_t at = 0; keepSlashes && (at = encoded.find("%2F", at)) != std::string::npos;) {
        encoded.replace(at, 3, "/");
    }
    return encoded;
}

} // namespace oodscope
