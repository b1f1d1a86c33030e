#pragma once

#include "ui/shift/shift_runner.h"
#include "ui/state/shared_state.h"

#include <QStackedWidget>

class QComboBox;
class QLabel;
class QToolButton;

namespace oodscope {

class Card;
class ExampleCard;
class Legend;
class SetChooser;
class ShiftPlot;

/// What corruptions do to a whole set, against their severity.
class ShiftPage : public QStackedWidget {
public:
    explicit ShiftPage(SharedState& state);

    /// Null while there are none.
    const std::shared_ptr<const ShiftFindings>& findings() const { return findings_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Panel {
        Card* card;
        Legend* legend;
        ShiftPlot* plot;
    };

    QLayout* makeControls();
    QLayout* makePlots();
    std::optional<CorruptionKind> chosenKind() const;
    void refresh();
    void display();
    QString progressText() const;
    void save();

    SharedState& state_;
    std::optional<SetId> chosenSet_;
    std::optional<ShiftRequest> request_;
    Card* missing_;
    SetChooser* set_ = nullptr;
    QComboBox* sample_;
    QComboBox* kind_;
    QLabel* progress_;
    QToolButton* pause_;
    QToolButton* save_;
    ExampleCard* example_;
    std::vector<Panel> panels_; ///< In the order of ShiftMeasure.
    std::shared_ptr<const ShiftFindings> findings_;
    ShiftRunner runner_;
};

} // namespace oodscope
