#pragma once

#include "tests/ui/window_driver.h"

#include <ostream>
#include <random>

namespace oodscope::test {

/// Works a window at random, mostly without waiting for it. The seed fixes the draws, but what each one meets
/// depends on timing, so every action goes in a journal before it is taken.
class RandomUser {
public:
    RandomUser(unsigned seed, std::ostream& journal);
    ~RandomUser();

    void act();
    /// Closes dialogs, adds what it takes to have results, and waits until nothing is under way.
    void finish();
    /// Through the menu and its file dialog.
    void saveAs(const QString& action, const std::filesystem::path& file);

    WindowDriver& ui() { return *ui_; }

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    auto anyOf(const auto& choices) { return choices[below(static_cast<std::size_t>(choices.size()))]; }
    QPoint anyPointIn(const QWidget* widget);
    void note(const QString& action);
    void rest();

    void drop();
    void switchModel();
    void triggerOneOf(const QStringList& actions);
    void dragThreshold();
    void mark();
    void save();
    void reopen();
    void close();
    void pokeControl();
    void poke(QWidget* control);
    /// False when none is open.
    bool answerDialog();
    void closeDialogs();

    std::mt19937 random_;
    std::ostream& journal_;
    ScratchFolder folder_;
    Paths models_;
    Paths droppable_;
    Paths workspaces_;
    std::unique_ptr<WindowDriver> ui_;
};

} // namespace oodscope::test
