#pragma once

#include <QImage>
#include <QWidget>

namespace oodscope {

/// A square with a picture in it, over a caption.
class PictureView : public QWidget {
public:
    PictureView(const QString& objectName, const QString& caption, const QString& explanation);

    void setImage(QImage image);
    const QImage& image() const { return image_; }

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage image_;
};

} // namespace oodscope
