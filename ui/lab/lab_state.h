#pragma once

#include "ui/lab/lab_models.h"
#include "ui/lab/lab_runner.h"

namespace oodscope {

/// What the parts of the Lab view share. It runs the models only while it is watched.
class LabState : public QObject {
    Q_OBJECT

public:
    enum class Slot : std::uint8_t { Image, Partner };

    LabState(SharedState& shared, QObject* parent);

    SharedState& shared() const { return shared_; }
    LabModels& models() { return models_; }
    const LabRunner& runner() const { return runner_; }
    void setWatched(bool watched);

    /// With null, the lab picks one from the sets.
    void put(Slot slot, std::shared_ptr<const LabImage> image);
    void put(Slot slot, ImageRef image);
    void swapImages();
    /// The image that is selected in the grid goes here.
    void fillFromGrid(Slot slot) { gridSlot_ = slot; }
    Slot gridSlot() const { return gridSlot_; }

    /// It also becomes the traced one.
    void move(Knob knob, int position);
    void setEdits(const LabEdits& edits);
    void traceAlong(Knob knob);
    void choosePlot(LabPlot plot);
    void showSaliency(bool shows);

    LabScene scene() const { return {slots_[0].image, slots_[1].image, edits_}; }
    Knob traced() const { return traced_; }
    LabPlot plot() const { return plot_; }
    bool showsSaliency() const { return showsSaliency_; }

    /// Null while that model has none.
    const LabReading* reading(std::size_t model) const;
    /// Of a reading that came from `source`.
    Verdict verdictOf(std::size_t model, const Snapshot& source, const LabReading& reading) const;
    /// Whether the readings and verdicts are those of the present settings.
    bool isSettled() const { return watched_ && models_.isSettled() && runner_.hasFinalAnswer(); }

signals:
    void settingsChanged();
    /// The readings, the thresholds that judge them, or the second model.
    void readingsChanged();

private:
    struct Held {
        std::shared_ptr<const LabImage> image;
        std::optional<ImageRef> origin;
        bool isChosen = false;
    };

    Held heldFrom(ImageRef image, bool isChosen) const;
    void fillSlots();
    void changeSettings();
    void refresh();

    SharedState& shared_;
    bool watched_ = false;
    std::array<Held, 2> slots_;
    Slot gridSlot_ = Slot::Image;
    LabEdits edits_;
    Knob traced_ = Knob::Noise;
    LabPlot plot_ = LabPlot::Confidence;
    bool showsSaliency_ = false;
    LabRunner runner_;
    LabModels models_;
};

} // namespace oodscope
