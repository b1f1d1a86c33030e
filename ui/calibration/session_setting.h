#pragma once

#include <QAbstractSlider>
#include <QTimer>

#include <functional>
#include <optional>

namespace oodscope {

/// A setting that the session owns and a slider edits. The session passes over every image for each new
/// value, so it is told only once the slider has been let go and has come to rest.
template <typename Value>
class SessionSetting {
public:
    /// `slider` may be null.
    SessionSetting(QAbstractSlider* slider, std::function<void(const Value&)> send) {
        rest_.setSingleShot(true);
        rest_.setInterval(200);
        QObject::connect(&rest_, &QTimer::timeout, &rest_, [this, slider, send = std::move(send)] {
            if (slider != nullptr && slider->isSliderDown()) {
                rest_.start();
            } else if (edited_) {
                send(*edited_);
                follow(inSession_); // The session says nothing of a value that it already has.
            }
        });
    }

    const Value& value() const { return edited_ ? *edited_ : inSession_; }

    void edit(const Value& value) {
        edited_ = value;
        rest_.start();
    }
    /// Goes back to the session's value.
    void discardEdit() {
        edited_.reset();
        rest_.stop();
    }
    void follow(const Value& inSession) {
        inSession_ = inSession;
        if (edited_ == inSession && !rest_.isActive()) {
            edited_.reset();
        }
    }

private:
    Value inSession_{};
    std::optional<Value> edited_;
    QTimer rest_;
};

} // namespace oodscope
