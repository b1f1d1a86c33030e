#include "ui/calibration/study_runner.h"

#include "core/error.h"

namespace oodscope {
namespace {

StudyPtr makeStudy(const SnapshotPtr& snapshot, const StudyRequest& request, const std::stop_token& stop,
                   const ShownStudy* earlier) {
    std::optional<CalibrationStudy> study = studyCalibration(*snapshot, request, stop, earlier);
    if (!study) {
        return nullptr;
    }
    const ConfusionMatrix& whole = *study->confusion;
    if (earlier != nullptr && earlier->confusion == study->confusion) {
        return std::make_shared<const ShownStudy>(*study, snapshot, earlier->mostConfused,
                                                  earlier->classesInUse, earlier->mistakes);
    }
    return std::make_shared<const ShownStudy>(*study, snapshot,
                                              whole.among(whole.mostConfused(ShownStudy::mostClasses)),
                                              whole.classesInUse().size(), whole.mistakes());
}

} // namespace

StudyRunner::StudyRunner(std::function<void(StudyPtr)> deliver) : job_(std::move(deliver)) {}

void StudyRunner::ask(SnapshotPtr snapshot, const StudyRequest& request) {
    job_.refresh([snapshot = std::move(snapshot), request, stop = stop_.get_token(), earlier = earlier_] {
        try {
            const ShownStudy* last = earlier->get();
            if (last == nullptr || last->revision != snapshot->revision || last->request != request) {
                *earlier = makeStudy(snapshot, request, stop, last);
            }
            return *earlier;
        } catch (const Cancelled&) {
            return StudyPtr();
        }
    });
}

void StudyRunner::abandon() {
    std::exchange(stop_, {}).request_stop();
    job_.abandon();
    earlier_ = std::make_shared<StudyPtr>();
}

} // namespace oodscope
