#include "tests/engine/model/seeded_networks.h"

#include "formats/model_config.h"
#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <span>

namespace oodscope::test {
namespace {

float noise(std::uint32_t x) {
    for (int round = 0; round < 2; ++round) {
        x = (x ^ (x >> 16)) * 0x45D9F3BU;
    }
    return static_cast<float>((x ^ (x >> 16)) >> 8) / (1 << 23) - 1;
}

} // namespace

const QJsonObject& seededNetworks() {
    static const QJsonObject networks =
        QJsonDocument::fromJson(
            qUncompress(QByteArray::fromStdString(readFile(fixture("models/networks.json.z")))))
            .object();
    return networks;
}

Weights seededWeights(const QJsonObject& network) {
    Weights weights;
    std::uint32_t next = 0;
    for (const auto& entry : network["tensors"].toArray()) {
        const QJsonArray row = entry.toArray();
        Shape shape;
        for (const auto& length : row[1].toArray()) {
            shape.push_back(length.toInteger());
        }
        const auto centre = static_cast<float>(row[2].toDouble());
        const auto spread = static_cast<float>(row[3].toDouble());
        const at::Tensor tensor = at::empty(shape);
        for (float& value : std::span(tensor.data_ptr<float>(), tensor.numel())) {
            value = centre + spread * noise(next++);
        }
        weights[row[0].toString().toStdString()] = tensor;
    }
    return weights;
}

StatedNetwork statedFor(const QJsonObject& network) {
    if (!network.contains("config")) {
        return {};
    }
    const ScratchFolder folder;
    writeFile(folder / "config.json", QJsonDocument(network["config"].toObject()).toJson().toStdString());
    return readHubConfig(folder.path()).value().network;
}

at::Tensor seededImages(std::int64_t height, std::int64_t width) {
    at::Tensor images = at::empty({2, height, width, 3}, at::kByte);
    auto* pixels = images.data_ptr<std::uint8_t>();
    const std::int64_t count = height * width * 3;
    const auto grain = [](std::int64_t index) {
        return static_cast<int>(std::floor(noise(index) * 64)) + 64;
    };
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t ramp = index * 100 / count;
        pixels[index] = static_cast<std::uint8_t>(grain(index) + ramp);
        pixels[count + index] = static_cast<std::uint8_t>(grain(count + index) / 4 + 200 - ramp);
    }
    return images;
}

} // namespace oodscope::test
