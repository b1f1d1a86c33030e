#include "ui/lab/image_sources.h"

#include "ui/common/pictures.h"
#include "ui/opening/file_dialogs.h"
#include "ui/opening/open_paths.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace oodscope {
namespace {

void putFile(LabState& lab, LabState::Slot slot, const std::filesystem::path& file) {
    lab.put(slot, std::make_shared<const LabImage>(file.filename().string(), file));
}

} // namespace

void askForLabImage(QWidget* parent, LabState& lab, LabState::Slot slot) {
    askForFile(parent, "Open an image in the lab",
               "Images (*.jpg *.jpeg *.png *.webp *.tif *.tiff *.bmp *.gif *.avif)",
               [&lab, slot](const std::filesystem::path& file) { putFile(lab, slot, file); });
}

void pasteLabImage(LabState& lab, LabState::Slot slot) {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    if (const Paths files = data != nullptr ? localPaths(*data) : Paths(); !files.empty()) {
        putFile(lab, slot, files.front());
    } else if (const QImage image = QGuiApplication::clipboard()->image(); !image.isNull()) {
        lab.put(slot, std::make_shared<const LabImage>("From the clipboard", toPicture(image)));
    } else {
        lab.shared().warn("The clipboard holds no image. Copy a picture, or an image file, and paste again.");
    }
}

void putNoise(LabState& lab, LabState::Slot slot) {
    lab.put(slot, std::make_shared<const LabImage>("Noise", LabImage::Noise()));
}

} // namespace oodscope
