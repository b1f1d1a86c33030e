#include "app/cli/train_command.h"

#include "app/cli/evaluation.h"
#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/duration_text.h"
#include "core/error.h"

#include <csignal>
#include <iostream>
#include <utility>

namespace oodscope {
namespace {

volatile std::sig_atomic_t isInterrupted = 0;

/// The first Ctrl+C or SIGTERM stops after the step in hand, and a second one at once.
void onInterrupt(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void printNotes(std::ostream& stream, const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
        stream << "Note: " << printable(note) << '\n';
    }
}

void printPlan(std::ostream& stream, const TrainingPlan& plan, HeadKind head) {
    stream << std::format(
        "{}, {} head, on {}: {} images of {} classes at {}x{} px, {} more for validation{}\n",
        plan.architecture, titleOf(head), plan.device, plan.images, plan.classes, plan.size.height,
        plan.size.width, plan.validationImages,
        plan.unknownImages > 0 ? std::format(", and {} of unknown classes", plan.unknownImages) : "");
    printNotes(stream, plan.notes);
}

class ProgressPrinter {
public:
    void print(const TrainingStatus& status) {
        const auto& [head, progress] = status.models.back();
        const std::string left =
            status.secondsLeft && status.done < 1 ? roughDuration(*status.secondsLeft) : "";
        const std::size_t before = std::exchange(epochs_, progress.epochs.size());
        if (std::exchange(models_, status.models.size()) == status.models.size() && epochs_ > before) {
            const EpochReport& epoch = progress.epochs.back();
            std::cerr << std::format("Epoch {} of {}, {}: loss {:.4f}, accuracy {:.2f} %", epochs_,
                                     status.epochs, titleOf(head), epoch.training.loss,
                                     100 * epoch.training.accuracy);
            if (epoch.validation) {
                std::cerr << std::format("; validation {:.4f}, {:.2f} %", epoch.validation->loss,
                                         100 * epoch.validation->accuracy);
            }
            std::cerr << std::format("; {:.1f} s", epoch.seconds)
                      << (left.empty() ? "" : ", " + left + " left") << '\n';
            hasForecast_ = true;
        } else if (!left.empty() && !std::exchange(hasForecast_, true)) {
            std::cerr << "It will take about " << left << ". Ctrl+C stops it, and loses nothing.\n";
        }
    }

private:
    std::size_t models_ = 0;
    std::size_t epochs_ = 0;
    bool hasForecast_ = false;
};

/// As `score` would, on the validation images and the classes that were held out; then the baseline too.
void measureOnUnknowns(const TrainingRequest& request, const TrainingResult& result) {
    Session session;
    const auto measure = [&session](std::vector<std::string> scores) {
        const Findings findings = Evaluation(session, {.scores = std::move(scores)}).run();
        printFindings(std::cout << '\n', findings);
    };
    Setup setup = *result.setup;
    setup.run->useCache = false;
    session.pause();
    session.restore(std::make_shared<const Setup>(std::move(setup)), {});
    const HeadKind head = request.recipe.head;
    const std::string own(isDeConf(head)             ? "deconf_h"
                          : head == HeadKind::Linear ? "msp"
                                                     : headNames.at(static_cast<std::size_t>(head)));
    measure({"auto", own, "msp"});
    if (!result.baseline.empty()) {
        session.pause();
        opened(session, {result.baseline, request.preprocessing, request.classesFile, request.device,
                         /*useCache=*/false});
        // A model that training started from may have no classifier.
        measure(session.snapshot()->model->layout.classes > 0 ? std::vector<std::string>{"auto", "msp"}
                                                              : std::vector<std::string>{"auto"});
    }
}

} // namespace

void run(const TrainCommand& command) {
    const TrainingRequest& request = command.request;
    if (command.onlyForecasts) {
        const TrainingForecast forecast = forecastTraining(request);
        printPlan(std::cout, forecast.plan, request.recipe.head);
        std::cout << "It would take about " << roughDuration(forecast.seconds) << ".\n";
        return;
    }
    std::stop_source stop;
    ProgressPrinter printer;
    const auto onStart = [&](const TrainingPlan& plan) {
        printProblems(std::cerr, "Left out", plan.leftOut);
        printPlan(std::cerr, plan, request.recipe.head);
        onInterrupt([](int) { isInterrupted = 1; });
    };
    const auto onProgress = [&](const TrainingStatus& status) {
        printer.print(status);
        if (isInterrupted != 0) {
            stop.request_stop();
        }
    };
    TrainingResult result;
    try {
        result = trainModel(request, {onStart, onProgress}, command.stopped, stop.get_token());
    } catch (const Cancelled&) {
        throw std::runtime_error("Training is stopped. To go on, call train --resume " +
                                 resumeFileOf(request.out).string());
    }
    printNotes(std::cerr, result.notes);
    for (const std::filesystem::path& file :
         {request.baseline.empty() ? request.baseline : result.baseline, request.out}) {
        if (!file.empty()) {
            std::cout << "Wrote " << printable(file.string()) << '\n';
        }
    }
    if (const auto has =
            [&](Role role) { return std::ranges::count(result.setup->sets, role, &SetSetup::role) > 0; };
        has(Role::Id) && has(Role::Ood)) {
        onInterrupt(SIG_DFL);
        measureOnUnknowns(request, result);
    }
}

} // namespace oodscope
