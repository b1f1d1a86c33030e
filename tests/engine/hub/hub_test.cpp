#include "model/files/hub_model.h"
#include "pipeline/session.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/engine/hub/mock_hub.h"
#include "tests/support/test_support.h"

#include <QProcessEnvironment>

#include <future>
#include <thread>

#include <sys/file.h>

using namespace oodscope;
using test::MockHub;
using test::Reply;
using test::Request;
namespace fs = std::filesystem;

namespace {

/// The mock answers from this thread meanwhile.
template <typename Work>
auto whileServing(Work work) {
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout) {
        QCoreApplication::processEvents();
    }
    return result.get();
}

HubSnapshot fetch(
    const char* name = "hf:owner/net", const DownloadProgress& progress = [](const std::string&) {},
    const std::stop_token& stop = {}) {
    return whileServing([&] { return fetchHubModel(name, progress, stop); });
}

QString refusalOf(const char* name = "hf:owner/net") {
    return test::messageOf([&] { fetch(name); });
}

QByteArray bytesOf(const fs::path& file) {
    return QByteArray::fromStdString(test::readFile(file));
}

bool isWeightsDownload(const Request& request) {
    return request.method == "GET" && request.path.endsWith("model.safetensors");
}

} // namespace

class HubTest : public QObject {
    Q_OBJECT

    std::optional<test::ScratchFolder> home_;
    std::optional<MockHub> hub_;
    const QByteArray weights_ = QByteArray("weights 0123456789").repeated(200'000);

    fs::path repository() const { return *home_ / "hub/models--owner--net"; }
    fs::path blob() const { return repository() / "blobs" / MockHub::hashOf(weights_).toStdString(); }

private slots:
    void init() {
        // Neither the user's token, nor their cache, nor their proxy has a part in this.
        for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
            if (name.startsWith("HF_") || name.startsWith("HUGGING") || name.startsWith("TRANSFORMERS_") ||
                name.endsWith("_proxy", Qt::CaseInsensitive)) {
                qunsetenv(qPrintable(name));
            }
        }
        qputenv("HF_HOME", home_.emplace().path().c_str());
        qputenv("HF_ENDPOINT", hub_.emplace().address() + "/");
        hub_->files = {{"config.json", "{}"},
                       {"model.safetensors", weights_},
                       {"pytorch_model.bin", "twice"},
                       {"README.md", "words"}};
    }

    void cleanupTestCase() { hub_.reset(); }

    void laysOutOnlyWhatItNeedsAsPythonDoes() {
        std::vector<std::string> lines;
        const fs::path file =
            fetch("hf:owner/net", [&](const std::string& line) { lines.push_back(line); }).file;
        const std::string commit = hub_->commit.toStdString();
        QCOMPARE(file, repository() / "snapshots" / commit / "model.safetensors");
        QCOMPARE(fs::read_symlink(file), "../../blobs" / blob().filename());
        QCOMPARE(bytesOf(file), weights_);
        QCOMPARE(fs::read_symlink(file.parent_path() / "config.json"),
                 "../../blobs/9e26dfeeb6e641a33dae4961196235bdb965b21b");
        QCOMPARE(test::readFile(repository() / "refs/main"), commit);
        QVERIFY(fs::exists(repository() / ".no_exist" / commit / "preprocessor_config.json"));
        QCOMPARE(hub_->downloadsOf().size(), 2);
        QCOMPARE(lines.back(), "model.safetensors, 4 of 4 MB");

        hub_->requests.clear();
        QCOMPARE(fetch(("hf:owner/net@" + commit).c_str()).file, file);
        QCOMPARE(hub_->requests.size(), 0);
        hub_->commit.fill('b');
        QVERIFY(fetch("hf:owner/net@refs/pr/1").file != file);
        QCOMPARE(hub_->requests.front().path, "/owner/net/resolve/refs%2Fpr%2F1/config.json");
        QCOMPARE(bytesOf(repository() / "refs/refs/pr/1"), hub_->commit);
        QCOMPARE(hub_->downloadsOf().size(), 0);
    }

    void aCachedModelOpensWithoutTheHub() {
        const fs::path file = fetch().file;
        hub_->tamper = [](const Request&, Reply& reply) { reply.status = 0; };
        const HubSnapshot cached = fetch();
        QCOMPARE(cached.file, file);
        QVERIFY(cached.note.starts_with("The cached copy"));
        VERIFY_CONTAINS(refusalOf("hf:owner/other"), "Check the network");

        hub_->requests.clear();
        qputenv("HF_HUB_OFFLINE", "True");
        QCOMPARE(fetch().file, file);
        qputenv("HF_HUB_CACHE", "$HF_HOME/elsewhere");
        VERIFY_CONTAINS(refusalOf(), "HF_HUB_OFFLINE");
        fs::rename(*home_ / "hub", *home_ / "elsewhere");
        QCOMPARE(bytesOf(fetch().file), weights_);
        QCOMPARE(hub_->requests.size(), 0);
    }

    void cachedWeightsDoNotPassForTheWholeModel() {
        fs::remove(fetch().file.parent_path() / "config.json");
        qputenv("HF_HUB_OFFLINE", "1");
        VERIFY_CONTAINS(refusalOf(), "without its config.json");

        qunsetenv("HF_HUB_OFFLINE");
        hub_->files.erase(hub_->files.find("config.json"));
        const fs::path file = fetch().file;
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(fetch().file, file);
    }

    void anUpdateThatFailsLeavesTheOlderCopy() {
        const fs::path file = fetch().file;
        hub_->commit.fill('b');
        hub_->files["model.safetensors"] = "newer";
        hub_->tamper = [](const Request& request, Reply& reply) {
            reply.status = isWeightsDownload(request) ? 503 : reply.status;
        };
        QCOMPARE(fetch().file, file);
        hub_->tamper = {};
        QCOMPARE(bytesOf(fetch().file), "newer");
    }

    void aCancelledDownloadIsResumed() {
        const fs::path partial = blob().string() + ".incomplete";
        std::stop_source source;
        hub_->tamper = [](const Request& request, Reply& reply) {
            if (isWeightsDownload(request)) {
                reply.endsAfter = 1000;
                reply.hangs = true;
            }
        };
        std::jthread canceller([&](const std::stop_token& over) {
            while (!over.stop_requested() && !(fs::exists(partial) && fs::file_size(partial) == 1000)) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            source.request_stop();
        });
        QCOMPARE(
            test::messageOf([&] { fetch("hf:owner/net", [](const std::string&) {}, source.get_token()); }),
            "cancelled");
        QVERIFY(!fs::exists(blob()));
        hub_->tamper = {};
        QCOMPARE(bytesOf(fetch().file), weights_);
        QCOMPARE(hub_->requests.back().headers["range"], "bytes=1000-");
        QVERIFY(!fs::exists(partial));
    }

    void droppedConnectionsAreTakenUpAgain() {
        hub_->tamper = [](const Request&, Reply& reply) { reply.endsAfter = 500'000; };
        QCOMPARE(bytesOf(fetch().file), weights_);
        QCOMPARE(hub_->downloadsOf("model.safetensors").size(), 8);
    }

    void aWrongBeginningOrAnIgnoredRangeStartsAfresh() {
        test::writeFile(blob().string() + ".incomplete", "something else");
        QCOMPARE(bytesOf(fetch().file), weights_);
        fs::remove(blob());
        test::writeFile(blob().string() + ".incomplete", "weights");
        hub_->requests.clear();
        hub_->tamper = [&](const Request& request, Reply& reply) {
            reply = isWeightsDownload(request) ? Reply{.body = weights_} : reply;
        };
        QCOMPARE(bytesOf(fetch().file), weights_);
        QCOMPARE(hub_->downloadsOf().size(), 1);
    }

    void wrongContentsAreNeverKept() {
        for (const QByteArray& body :
             {QByteArray(weights_.size(), 'x'), QByteArray(weights_ + "more"), weights_.left(9)}) {
            hub_->tamper = [&](const Request& request, Reply& reply) {
                reply.body = isWeightsDownload(request) ? body : reply.body;
            };
            VERIFY_CONTAINS(refusalOf(), "announced");
            QVERIFY(!fs::exists(blob()));
        }
    }

    void theTokenStaysWithTheEndpoint() {
        MockHub store;
        store.files = hub_->files;
        hub_->tamper = [&](const Request& request, Reply& reply) {
            if (request.path.startsWith("/owner/net")) {
                reply = {307, {{"Location", "/renamed/net" + request.path.mid(10)}}};
            } else if (request.path.endsWith("model.safetensors")) {
                reply = {302,
                         {{"Location", store.address() + request.path},
                          {"X-Repo-Commit", hub_->commit},
                          {"X-Linked-Etag", reply.headers["ETag"]},
                          {"ETag", "W/\"of-the-redirect\""},
                          {"X-Linked-Size", QByteArray::number(weights_.size())}}};
            }
        };
        test::writeFile(*home_ / "token", "made_up_in_file\n");
        QCOMPARE(bytesOf(fetch().file), weights_);
        for (const Request& request : hub_->requests) {
            QCOMPARE(request.headers["authorization"], "Bearer made_up_in_file");
        }
        QCOMPARE(store.requests.size(), 1);
        QVERIFY(!store.requests.front().headers.contains("authorization"));
        qputenv("HF_TOKEN", "made_up_in_variable");
        fetch();
        QCOMPARE(hub_->requests.back().headers["authorization"], "Bearer made_up_in_variable");
    }

    void goesThroughAProxy() {
        MockHub proxy;
        proxy.tamper = [](const Request&, Reply& reply) { reply = {503}; };
        qputenv("http_proxy", proxy.address());
        VERIFY_CONTAINS(refusalOf(), "503");
        QVERIFY(proxy.requests.at(0).path.startsWith(hub_->address()));
        QCOMPARE(hub_->requests.size(), 0);
    }

    void refusalsSayWhatToDo() {
        const QByteArray hash = MockHub::hashOf("{}");
        for (const auto& [answer, said] : std::initializer_list<std::pair<Reply, const char*>>{
                 {{401}, "HF_TOKEN"},
                 {{403}, "accept its terms"},
                 {{404}, "Check its name"},
                 {{404, {{"X-Error-Code", "RevisionNotFound"}}}, "no such revision"},
                 {{429}, "Try again later"},
                 {{200}, "Check HF_ENDPOINT"},
                 {{302, {{"Location", "/again"}}}, "without end"},
                 {{302, {{"Location", "file://" + QByteArray(home_->path().c_str())}}},
                  "not a secure web address"},
                 {{200, {{"ETag", "../../../out"}, {"X-Repo-Commit", hub_->commit}}}, "Check HF_ENDPOINT"},
                 {{200, {{"ETag", hash}, {"X-Repo-Commit", "../../../out"}}}, "Check HF_ENDPOINT"}}) {
            hub_->tamper = [&](const Request&, Reply& reply) { reply = answer; };
            const QString message = refusalOf();
            VERIFY_CONTAINS(message, said);
            QVERIFY(message.startsWith("hf:owner/net "));
            QVERIFY(fs::is_empty(home_->path()));
        }
        hub_->tamper = {};
        hub_->files = {{"config.json", "{}"}};
        VERIFY_CONTAINS(refusalOf(), "no weights that oodscope reads");
    }

    void oddNamesAreRefusedBeforeAnyRequest() {
        for (const char* name : {"hf:", "hf:net", "hf:../net", "hf:owner/..", "hf:a/b/c", "hf:a--b/c",
                                 "hf:a/b?c", "hf:a/b@", "hf:a/b@../../c", "hf:a/b@/c", "hf:a/b@c d"}) {
            VERIFY_CONTAINS(refusalOf(name), "is not the name of a model");
        }
        QCOMPARE(hub_->requests.size(), 0);
    }

    void aFullDiskIsNamedAndLosesNothing() {
        QString message;
        {
            const test::FileSizeLimit limit(1'000'000);
            message = refusalOf();
        }
        VERIFY_CONTAINS(message, "no room for it in");
        QCOMPARE(bytesOf(fetch().file), weights_);
        QCOMPARE(hub_->requests.back().headers["range"], "bytes=1000000-");
    }

    void waitsForAnotherProgramAndTakesItsFile() {
        const fs::path lockFile =
            *home_ / "hub/.locks/models--owner--net" / (blob().filename().string() + ".lock");
        test::writeFile(lockFile, "");
        QFile lock(lockFile);
        QVERIFY(lock.open(QIODevice::ReadWrite));
        QCOMPARE(::flock(lock.handle(), LOCK_EX), 0);
        const auto finishTheirs = [&, number = lock.handle()](const std::string& line) {
            if (line.ends_with("another program is downloading")) {
                test::writeFile(blob(), weights_.toStdString());
                ::flock(number, LOCK_UN);
            }
        };
        QCOMPARE(bytesOf(fetch("hf:owner/net", finishTheirs).file), weights_);
        QCOMPARE(hub_->downloadsOf("model.safetensors").size(), 0);
    }

    void aSessionOpensOnnxWithItsDataAndShowsProgress() {
        hub_->files = {{"config.json", "{}"},
                       {"onnx/model.onnx", bytesOf(test::fixture("exported/split.onnx"))},
                       {"onnx/split.data", bytesOf(test::fixture("exported/split.data"))}};
        std::atomic<bool> showedDownload = false;
        Session session([&] {
            showedDownload = showedDownload || session.snapshot()->progress.subject == "onnx/split.data";
        });
        session.openModel({.path = "hf:owner/net"});
        const SnapshotPtr opened = whileServing([&] { return session.wait(); });
        QVERIFY2(opened->refusals.empty(),
                 opened->refusals.empty() ? "" : opened->refusals.front().message.c_str());
        QCOMPARE(opened->model->name, "owner/net");
        QCOMPARE(opened->model->layout.features, 7U);
        QVERIFY(showedDownload);

        // Another setting must not bring another commit.
        hub_->requests.clear();
        session.reviseModel([](ModelRequest& request) { request.preprocessing.size = PixelSize{40, 40}; });
        QCOMPARE(whileServing([&] { return session.wait(); })->model->preprocessing.size.width, 40);
        QCOMPARE(hub_->requests.size(), 0);
    }
};
OODSCOPE_TEST(HubTest)

#include "hub_test.moc"
