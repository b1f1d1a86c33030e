#pragma once

#include "core/head_study.h"

#include <QWidget>

namespace oodscope {

class Figure;
class Legend;
class SetChooser;
class SharedState;

/// PROSER against the chosen outlier set: its OSCR curve beside those of other scores, and its figures.
class OpenSetView : public QWidget {
public:
    explicit OpenSetView(SharedState& state);

    void showFigures(std::vector<OpenSetFigures> figures, HeadStudy study);

private:
    class Curves;

    void refresh();

    SharedState& state_;
    std::vector<OpenSetFigures> figures_;
    HeadStudy study_;
    SetChooser* outliers_;
    Legend* legend_;
    Curves* curves_;
    Figure* oscr_;
    Figure* macroF1_;
    Figure* openness_;
    Figure* unknown_;
};

} // namespace oodscope
