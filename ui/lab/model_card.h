#pragma once

#include "ui/common/card.h"
#include "ui/lab/lab_state.h"

namespace oodscope {

class ClassBars;

/// What one model makes of the lab's image.
class ModelCard : public Card {
public:
    ModelCard(LabState& lab, std::size_t model);

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { fitFacts(); }

private:
    /// A number and its name.
    struct Fact {
        QLabel* name = nullptr;
        QLabel* value = nullptr;

        /// With no value, it hides.
        void display(const QString& title, const QString& text, const QString& explanation) const;
    };

    QWidget* makeSecondModelButton();
    void refresh();
    QString hintFor(const Snapshot& snapshot) const;
    void showReading(const Snapshot& snapshot, const LabReading& reading);
    void showFacts(const Snapshot& snapshot, const LabReading& reading);
    /// Where all three would be cut, the entropy gives way. The plot has it too.
    void fitFacts();

    LabState& lab_;
    std::size_t model_;
    QLabel* name_;
    QWidget* button_ = nullptr;
    QLabel* answer_;
    QLabel* confidence_;
    QLabel* verdict_;
    ClassBars* bars_;
    Fact score_;
    Fact quotient_;
    Fact entropy_;
    Fact doubt_; ///< That of a PROSER or an evidential head.
};

} // namespace oodscope
