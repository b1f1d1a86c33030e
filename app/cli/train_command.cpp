#include "app/cli/train_command.h"

#include "app/cli/summary.h"
#include "app/cli/table.h"
#include "core/duration_text.h"
#include "core/error.h"

#include <csignal>
#include <iostream>
#include <utility>

namespace oodscope {
namespace {

volatile std::sig_atomic_t isInterrupted = 0;

/// The first Ctrl+C or SIGTERM stops after the step in hand, and a second one at once.
void catchInterrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { isInterrupted = 1; };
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
        catchInterrupts();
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
        throw std::runtime_error(
            "Training is stopped. To go on, give the same command again, or train --resume " +
            resumeFileOf(request.out).string());
    }
    printNotes(std::cerr, result.notes);
    for (const std::filesystem::path& file : {request.baseline, request.out}) {
        if (!file.empty()) {
            std::cout << "Wrote " << printable(file.string()) << '\n';
        }
    }
}

} // namespace oodscope
