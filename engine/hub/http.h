#pragma once

#include "hub/hub_settings.h"

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>

namespace oodscope {

/// Why the Hub did not give us something, as a lower-case clause that may go on with advice.
class HubFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One that trying again may mend.
class ConnectionFault : public HubFault {
public:
    using HubFault::HubFault;
};

struct HttpAnswer {
    long status = 0;
    std::map<std::string, std::string>
        headers; ///< By lower-case name; the first of each along the redirects.

    std::string header(const std::string& name) const {
        return headers.contains(name) ? headers.at(name) : "";
    }
};

/// The only code that touches the network. The token goes to the endpoint's own scheme, host and port, and to
/// nothing that a redirect leads on to from elsewhere. Throws HubFault and Cancelled.
class HttpClient {
public:
    /// Takes the pieces of a successful answer's body.
    using Sink = std::function<void(const HttpAnswer&, std::span<const std::byte>)>;

    HttpClient(HubSettings settings, std::stop_token stop);

    /// Stops at a redirect that already describes the file.
    HttpAnswer head(const std::string& path);
    HttpAnswer get(const std::string& path, std::uint64_t from, const Sink& sink);

private:
    struct Exchange;

    HttpAnswer follow(const std::string& path, std::uint64_t from, const Sink* sink);
    void perform(Exchange& exchange);

    HubSettings settings_;
    std::stop_token stop_;
    std::shared_ptr<void> connections_;
};

/// For a part of an address. Slashes are kept only if asked.
std::string percentEncoded(std::string_view text, bool keepSlashes);

} // namespace oodscope
