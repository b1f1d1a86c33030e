#pragma once

#include "pipeline/lessons/lesson.h"
#include "ui/lab/lab_state.h"

namespace oodscope {

/// Sets the real views up for a lesson's steps, and reads the step's numbers off them as they change.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    /// `showView` is given a tab's name.
    LessonPlayer(LabState& lab, Lesson lesson, std::function<void(const QString&)> showView);

    const Lesson& lesson() const { return lesson_; }
    std::size_t place() const { return place_; }
    const LessonStep& step() const { return lesson_.steps[place_]; }
    void goTo(std::size_t place);

    /// Whether the step is set up and its numbers are in.
    bool isLive() const { return findings_.has_value(); }
    /// As the views write it; empty while it has no value.
    QString textOf(const Quantity& quantity) const;
    /// The step's claims that are not true of what is shown.
    QStringList failedClaims() const { return findings_ ? findings_->failedClaims : QStringList(); }

signals:
    void changed();

private:
    enum class Stage : std::uint8_t { Session, Views, Done };

    struct Findings {
        std::map<Quantity, QString> texts;
        QStringList failedClaims;
    };

    static Findings findingsOn(const LessonStep& step, const LessonScene& scene);
    bool hasSessionFollowed() const;
    void setUpViews();
    void setUpLab();
    void putImage(LabState::Slot slot, const LessonImage& image);
    const SetView* setNamed(std::string_view name) const;
    void follow();

    LabState& lab_;
    SharedState& shared_;
    Lesson lesson_;
    std::function<void(const QString&)> showView_;
    std::size_t place_ = 0;
    Stage stage_ = Stage::Session;
    std::optional<DemoModel> askedModel_;
    std::size_t refusalsBefore_ = 0;
    std::optional<Findings> findings_;
    LatestJob<std::optional<Temperature>> fitting_;
    LatestJob<Findings> reading_;
};

} // namespace oodscope
