#include "ui/lessons/lesson_player.h"

#include "pipeline/demo_models.h"
#include "pipeline/temperature_fit.h"
#include "resources/demo.h"
#include "ui/common/wording.h"
#include "ui/lab/lab_wording.h"

namespace oodscope {
namespace {

QString valueText(const QuantityValue& value, const Snapshot& snapshot) {
    using enum QuantityValue::Form;
    switch (value.form) {
    case Word:
        return shown(value.word);
    case Rate:
        return percentText(value.number);
    case Probability:
        return chanceText(value.number);
    case Setting:
        return QString::number(value.number, 'g', 3);
    case Error:
        return fixedText(value.number, 4);
    case Score:
        return scoreText(snapshot.scores[snapshot.activeScore], value.number);
    case Count:
        return countText(static_cast<std::size_t>(value.number));
    default:
        return numberText(value.number);
    }
}

} // namespace

LessonPlayer::LessonPlayer(LabState& lab, Lesson lesson, std::function<void(const QString&)> showView)
    : lab_(lab), shared_(lab.shared()), lesson_(std::move(lesson)), showView_(std::move(showView)),
      fitting_([this](std::optional<Temperature> fitted) {
          if (fitted) {
              shared_.session().chooseTemperature(*fitted);
          }
      }),
      reading_([this](Findings findings) {
          findings_ = std::move(findings);
          emit changed();
      }) {
    // Queued, since setting the views up gives these signals too.
    connect(&shared_, &SharedState::progressChanged, this, &LessonPlayer::follow, Qt::QueuedConnection);
    connect(&shared_, &SharedState::verdictsChanged, this, &LessonPlayer::follow, Qt::QueuedConnection);
    connect(&lab, &LabState::readingsChanged, this, &LessonPlayer::follow, Qt::QueuedConnection);
}

void LessonPlayer::goTo(std::size_t place) {
    place_ = place;
    stage_ = Stage::Session;
    findings_.reset();
    reading_.abandon();
    fitting_.abandon();
    const LessonSetup& setup = step().setup;
    const Snapshot& snapshot = *shared_.snapshot();
    refusalsBefore_ = snapshot.refusals.size();
    Session& session = shared_.session();
    // An earlier step's request may still be on its way.
    if (std::exchange(askedModel_, setup.model) != setup.model ||
        demoModelOf(snapshot.model) != setup.model) {
        session.openDemo(demoArchive(), setup.model);
    }
    session.resume();
    session.chooseScoreSettings(setup.settings);
    session.chooseScore(setup.score);
    session.chooseTemperature({setup.temperature.value});
    showView_(shown(setup.view));
    emit changed();
}

QString LessonPlayer::textOf(const Quantity& quantity) const {
    return findings_ && findings_->texts.contains(quantity) ? findings_->texts.at(quantity) : QString();
}

bool LessonPlayer::hasSessionFollowed() const {
    const LessonSetup& setup = step().setup;
    const Snapshot& snapshot = *shared_.snapshot();
    const bool hasScore =
        snapshot.scores[snapshot.activeScore].id == setup.score || snapshot.refusals.size() > refusalsBefore_;
    return demoModelOf(snapshot.model) == setup.model && hasScore &&
           snapshot.scoreSettings == setup.settings &&
           snapshot.temperature == Temperature{setup.temperature.value} &&
           snapshot.progress.activity == Activity::Idle && !snapshot.sets.empty();
}

const SetView* LessonPlayer::setNamed(std::string_view name) const {
    const std::vector<SetView>& sets = shared_.snapshot()->sets;
    const auto found = std::ranges::find(sets, name, &SetView::name);
    if (found == sets.end() && !name.empty()) {
        shared_.warn("The lesson names the set “" + shown(name) + "”, which is not open.");
    }
    return found == sets.end() ? nullptr : &*found;
}

void LessonPlayer::setUpViews() {
    const LessonSetup& setup = step().setup;
    if (setup.keep) {
        shared_.keep(*setup.keep);
    } else {
        shared_.snapToTpr95();
    }
    if (const SetView* outliers = setNamed(setup.outliers)) {
        shared_.chooseOutlierSet(outliers->id);
    }
    const SetView* only = setNamed(setup.shownSet);
    shared_.setFilter({.set = only != nullptr ? std::optional(only->id) : std::nullopt});
    if (setup.temperature.isFitted) {
        fitting_.supersede([snapshot = shared_.snapshot()]() -> std::optional<Temperature> {
            return whyNoTemperatureFit(*snapshot).empty()
                       ? std::optional(fitTemperature(*snapshot).temperature)
                       : std::nullopt;
        });
    }
    setUpLab();
}

void LessonPlayer::setUpLab() {
    const LessonSetup& setup = step().setup;
    SecondModel& second = lab_.models().second();
    if (!setup.second) {
        second.close();
    } else if (!second.isOpen() || demoModelOf(second.snapshot()->model) != setup.second) {
        second.openDemo(*setup.second);
    }
    putImage(LabState::Slot::Image, setup.image);
    putImage(LabState::Slot::Partner, setup.partner);
    lab_.setEdits(setup.edits);
    lab_.traceAlong(setup.traced);
    lab_.choosePlot(setup.plot);
    lab_.showSaliency(setup.showsSaliency);
}

void LessonPlayer::putImage(LabState::Slot slot, const LessonImage& image) {
    const std::size_t slash = image.inDemo.find('/');
    if (const SetView* set = setNamed(image.inDemo.substr(0, slash))) {
        const std::vector<std::string>& paths = set->images->paths;
        if (const auto found = std::ranges::find(paths, image.inDemo.substr(slash + 1));
            found != paths.end()) {
            lab_.put(slot, ImageRef{set->id, static_cast<std::uint32_t>(found - paths.begin())});
            return;
        }
        shared_.warn("The lesson names the image “" + shown(image.inDemo) +
                     "”, which the demo does not have.");
    }
    lab_.put(slot, image.file.empty()
                       ? nullptr
                       : std::make_shared<const LabImage>(image.file.filename().string(), image.file));
}

void LessonPlayer::follow() {
    if (stage_ == Stage::Session && hasSessionFollowed()) {
        stage_ = Stage::Views;
        setUpViews();
    }
    const LessonSetup& setup = step().setup;
    const bool isInLab = setup.view == "Lab";
    if (stage_ == Stage::Views && shared_.snapshot()->temperature.isFitted == setup.temperature.isFitted &&
        (!isInLab || lab_.isSettled())) {
        stage_ = Stage::Done;
    }
    // With the lab out of sight, its last numbers stand.
    if (stage_ != Stage::Done ||
        (isInLab && lab_.reading(0) == nullptr && findings_ && lab_.runner().answer().failure.empty())) {
        return;
    }
    LessonScene scene{{{shared_.snapshot(), shared_.threshold()}}};
    const LabRunner::Answer& answer = lab_.runner().answer();
    scene.models.resize(std::max<std::size_t>(1, answer.readings.size()));
    for (std::size_t model = 0; model < answer.readings.size(); ++model) {
        const std::vector<SnapshotPtr> present = lab_.models().usable();
        const SnapshotPtr& source = answer.question.models[model];
        // The answer's own snapshot may date from before the sets were scored.
        const SnapshotPtr& newest =
            model < present.size() && readAlike(*present[model], *source) ? present[model] : source;
        scene.models[model] = {newest, lab_.models().thresholdOf(model, *newest), answer.readings[model]};
    }
    reading_.refresh([own = step(), scene = std::move(scene)] { return findingsOn(own, scene); });
}

LessonPlayer::Findings LessonPlayer::findingsOn(const LessonStep& step, const LessonScene& scene) {
    Findings findings;
    const Snapshot& snapshot = *scene.models.front().snapshot;
    if (snapshot.scores[snapshot.activeScore].id != step.setup.score) {
        findings.failedClaims << shown("the score is " + step.setup.score);
    }
    for (const auto& part : step.text) {
        const auto* quantity = std::get_if<Quantity>(&part);
        if (const auto value = quantity != nullptr ? valueOf(*quantity, scene) : std::nullopt) {
            findings.texts[*quantity] =
                valueText(*value, *scene.models[quantity->isOfSecondModel ? 1 : 0].snapshot);
        } else if (quantity != nullptr && !quantity->arguments.empty() &&
                   snapshot.progress.activity == Activity::Idle) {
            QStringList names;
            std::ranges::transform(quantity->arguments, std::back_inserter(names),
                                   [](const std::string& name) { return shown(name); });
            findings.failedClaims << shown(quantity->name) + '(' + names.join(", ") + ") has a value";
        }
    }
    for (const Claim& claim : step.claims) {
        if (!holds(claim, scene)) {
            findings.failedClaims << shown(claim.text);
        }
    }
    return findings;
}

} // namespace oodscope
