#include "resources/demo.h"

#include <QResource>

namespace oodscope {

std::span<const std::byte> demoArchive() {
    const QResource archive(QStringLiteral(":/demo/demo.zip"));
    return std::as_bytes(std::span(archive.data(), static_cast<std::size_t>(archive.size())));
}

} // namespace oodscope
