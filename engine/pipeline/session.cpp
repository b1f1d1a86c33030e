#include "pipeline/session.h"

#include "model/threads.h"
#include "pipeline/work/workbench.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace oodscope {

/// The thread that owns the workbench, and the queue that leads to it.
class Session::Worker {
public:
    using Request = std::function<void(Workbench&)>;

    explicit Worker(std::function<void()> onChange)
        : onChange_(std::move(onChange)), bench_([this] { publish(); }, [this] { post([](Workbench&) {}); }),
          latest_(std::make_shared<const Snapshot>(bench_.snapshot())),
          thread_([this](const std::stop_token& stop) { serve(stop); }) {}

    ~Worker() { stopSlowRequests(); }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void post(Request request) {
        const std::scoped_lock lock(mutex_);
        requests_.push_back(std::move(request));
        settled_ = false;
        changed_.notify_all();
    }

    std::stop_token scanToken() { return tokenOf(scans_); }
    std::stop_token loadToken() { return tokenOf(loads_); }

    void stopLoads() { stopAndRenew(loads_); }
    void stopSlowRequests() {
        stopAndRenew(loads_);
        stopAndRenew(scans_);
    }

    SnapshotPtr latest() {
        const std::scoped_lock lock(mutex_);
        return latest_;
    }

    SnapshotPtr waitUntilSettled() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return settled_; });
        return latest_;
    }

private:
    using Clock = std::chrono::steady_clock;

    std::stop_token tokenOf(const std::stop_source& source) {
        const std::scoped_lock lock(mutex_);
        return source.get_token();
    }

    void stopAndRenew(std::stop_source& source) {
        const std::scoped_lock lock(mutex_);
        std::exchange(source, {}).request_stop();
    }

    void serve(const std::stop_token& stop) {
        const ThreadLimit oneThread(1);
        while (true) {
            const std::deque<Request> requests = nextRequests(stop);
            const std::stop_token token = loadToken();
            if (stop.stop_requested()) {
                return;
            }
            for (const Request& request : requests) {
                bench_.attempt(request);
            }
            bench_.attempt([&token](Workbench& bench) { bench.advance(token); });
            if (!requests.empty() || !bench_.isWorking() || Clock::now() >= nextPublication_) {
                publish();
            }
        }
    }

    /// Waits for requests, but while at work no longer than until the next snapshot is due.
    std::deque<Request> nextRequests(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        const auto hasRequests = [this] { return !requests_.empty(); };
        if (!bench_.isWorking()) {
            settled_ = !hasRequests();
            changed_.notify_all();
            changed_.wait(lock, stop, hasRequests);
        } else if (!bench_.isReadingCache()) {
            changed_.wait_until(lock, stop, nextPublication_, hasRequests);
        }
        return std::exchange(requests_, {});
    }

    void publish() {
        const auto began = Clock::now();
        SnapshotPtr snapshot = std::make_shared<const Snapshot>(bench_.snapshot());
        {
            const std::scoped_lock lock(mutex_);
            latest_.swap(snapshot);
        }
        // A snapshot costs more as sets grow. Spacing them by their cost keeps them to a tenth of one core.
        const auto now = Clock::now();
        nextPublication_ = now + std::max<Clock::duration>(std::chrono::milliseconds(100), 9 * (now - began));
        if (onChange_) {
            onChange_();
        }
    }

    std::function<void()> onChange_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Request> requests_;
    std::stop_source loads_;
    std::stop_source scans_;
    bool settled_ = true;
    Clock::time_point nextPublication_;
    Workbench bench_;
    SnapshotPtr latest_;
    std::jthread thread_; ///< Last, so that it ends before all that it uses.
};

Session::Session(std::function<void()> onChange) : worker_(std::make_unique<Worker>(std::move(onChange))) {}

Session::~Session() = default;

void Session::openModel(ModelRequest request) {
    worker_->stopLoads();
    worker_->post([request = std::move(request), stop = worker_->loadToken()](Workbench& bench) {
        bench.openModel(request, stop);
    });
}

void Session::reviseModel(std::function<void(ModelRequest&)> edit) {
    worker_->post([edit = std::move(edit), stop = worker_->loadToken()](Workbench& bench) {
        bench.reviseModel(edit, stop);
    });
}

void Session::openDemo(std::span<const std::byte> archive, DemoModel model) {
    worker_->stopLoads();
    worker_->post([archive, model, stop = worker_->loadToken()](Workbench& bench) {
        bench.openDemo(archive, model, stop);
    });
}

void Session::addSet(std::filesystem::path folder, Role role) {
    worker_->post([folder = std::move(folder), role, stop = worker_->scanToken()](Workbench& bench) {
        bench.addSet(folder, role, stop);
    });
}

void Session::addFiles(std::vector<std::filesystem::path> files, Role role) {
    worker_->post([files = std::move(files), role, stop = worker_->scanToken()](Workbench& bench) {
        bench.addFiles(files, role, stop);
    });
}

void Session::openLabels(std::filesystem::path file) {
    worker_->post([file = std::move(file)](Workbench& bench) { bench.openLabels(file); });
}

void Session::acceptLabelOffer(LabelOffer offer) {
    worker_->post([offer = std::move(offer)](Workbench& bench) { bench.acceptLabelOffer(offer); });
}

void Session::setRole(SetId set, Role role) {
    worker_->post([set, role](Workbench& bench) { bench.setRole(set, role); });
}

void Session::removeSet(SetId set) {
    worker_->post([set](Workbench& bench) { bench.removeSet(set); });
}

void Session::splitSet(FitSplit split) {
    worker_->post([split](Workbench& bench) { bench.splitSet(split); });
}

void Session::holdOut(HoldOut choice) {
    worker_->post([choice = std::move(choice)](Workbench& bench) { bench.holdOut(choice); });
}

void Session::addStandIn(StandIn kind) {
    worker_->post([kind, stop = worker_->scanToken()](Workbench& bench) { bench.addStandIn(kind, stop); });
}

void Session::mirrorSets(SnapshotPtr source) {
    worker_->post([source = std::move(source)](Workbench& bench) { bench.mirrorSets(*source); });
}

void Session::restore(std::shared_ptr<const Setup> setup, std::span<const std::byte> demoArchive) {
    worker_->stopSlowRequests();
    worker_->post([setup = std::move(setup), demoArchive, stop = worker_->scanToken()](Workbench& bench) {
        bench.restore(*setup, demoArchive, stop);
    });
}

void Session::forgetMissingSets() {
    worker_->post(&Workbench::forgetMissingSets);
}

void Session::chooseHead(bool fitted) {
    worker_->post([fitted](Workbench& bench) { bench.chooseHead(fitted); });
}

void Session::clear() {
    worker_->stopSlowRequests();
    worker_->post(&Workbench::clear);
}

void Session::chooseScore(std::string id) {
    worker_->post([id = std::move(id)](Workbench& bench) { bench.chooseScore(id); });
}

void Session::requestScores(std::vector<std::string> ids) {
    worker_->post([ids = std::move(ids)](Workbench& bench) { bench.requestScores(ids); });
}

void Session::chooseScoreSettings(ScoreSettings settings) {
    worker_->post(
        [settings = std::move(settings)](Workbench& bench) { bench.chooseScoreSettings(settings); });
}

void Session::chooseTemperature(Temperature temperature) {
    worker_->post([temperature](Workbench& bench) { bench.chooseTemperature(temperature); });
}

void Session::applyRule(std::shared_ptr<const DecisionRule> rule, std::filesystem::path file) {
    worker_->post([rule = std::move(rule), file = std::move(file),
                   stop = worker_->loadToken()](Workbench& bench) { bench.applyRule(rule, file, stop); });
}

void Session::chooseBins(int bins) {
    worker_->post([bins](Workbench& bench) { bench.chooseBins(bins); });
}

void Session::chooseBoxSettings(BoxSettings settings) {
    worker_->post([settings](Workbench& bench) { bench.chooseBoxSettings(settings); });
}

void Session::pause() {
    worker_->post([](Workbench& bench) { bench.hold(Activity::Paused); });
}

void Session::cancel() {
    worker_->stopSlowRequests();
    worker_->post([](Workbench& bench) { bench.hold(Activity::Cancelled); });
}

void Session::resume() {
    worker_->post([](Workbench& bench) { bench.hold(std::nullopt); });
}

SnapshotPtr Session::snapshot() const {
    return worker_->latest();
}

SnapshotPtr Session::wait() {
    return worker_->waitUntilSettled();
}

} // namespace oodscope
