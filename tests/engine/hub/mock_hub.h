#pragma once

#include <QCryptographicHash>
#include <QMap>
#include <QTcpServer>
#include <QTcpSocket>
#include <QUrl>

#include <functional>
#include <optional>

namespace oodscope::test {

struct Request {
    QByteArray method;
    QByteArray path;
    QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
};

struct Reply {
    int status = 200; ///< 0 closes the connection with no answer.
    QMap<QByteArray, QByteArray> headers;
    QByteArray body;
    std::optional<qsizetype> endsAfter; ///< So many bytes of the body.
    bool hangs = false;                 ///< Then, rather than closing.
};

/// Serves files on localhost as the Hub does, from the test's own event loop.
class MockHub : public QTcpServer {
public:
    QByteArray commit = QByteArray(40, 'a');
    QMap<QByteArray, QByteArray> files;
    std::function<void(const Request&, Reply&)> tamper;
    QList<Request> requests;

    MockHub() {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] {
            QTcpSocket* socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { serve(*socket); });
        });
    }

    QByteArray address() const { return "http://127.0.0.1:" + QByteArray::number(serverPort()); }

    /// Git's hash for small files, and SHA-256 for those in its large-file store.
    static QByteArray hashOf(const QByteArray& contents) {
        const QByteArray blob = "blob " + QByteArray::number(contents.size()) + '\0' + contents;
        return (contents.size() < 1000 ? QCryptographicHash::hash(blob, QCryptographicHash::Sha1)
                                       : QCryptographicHash::hash(contents, QCryptographicHash::Sha256))
            .toHex();
    }

    QList<Request> downloadsOf(const QByteArray& ending = {}) const {
        QList<Request> found = requests;
        found.removeIf([&](const Request& request) {
            return request.method != "GET" || !request.path.endsWith(ending);
        });
        return found;
    }

private:
    Reply replyTo(const Request& request) const {
        // The path is /owner/name/resolve/revision/file.
        const QByteArray name = QByteArray::fromPercentEncoding(request.path.split('/').mid(5).join('/'));
        if (!files.contains(name)) {
            return {404, {{"X-Error-Code", "EntryNotFound"}, {"X-Repo-Commit", commit}}};
        }
        Reply reply{200, {{"ETag", '"' + hashOf(files[name]) + '"'}, {"X-Repo-Commit", commit}}, files[name]};
        if (request.headers.contains("range")) {
            reply.status = 206;
            reply.body = reply.body.mid(request.headers["range"].mid(6).chopped(1).toLongLong());
        }
        return reply;
    }

    void serve(QTcpSocket& socket) {
        if (!socket.peek(socket.bytesAvailable()).endsWith("\r\n\r\n")) {
            return;
        }
        const QList<QByteArray> words = socket.readLine().split(' ');
        Request request{words.at(0), words.at(1)};
        for (const QByteArray& line : socket.readAll().trimmed().split('\n')) {
            request.headers[line.left(line.indexOf(':')).toLower()] =
                line.mid(line.indexOf(':') + 1).trimmed();
        }
        requests.push_back(request);
        Reply reply = replyTo(request);
        if (tamper) {
            tamper(request, reply);
        }
        if (reply.status != 0) {
            reply.headers["Content-Length"] = QByteArray::number(reply.body.size());
            socket.write("HTTP/1.1 " + QByteArray::number(reply.status) + " Mock\r\nConnection: close\r\n");
            for (const auto& [name, value] : reply.headers.asKeyValueRange()) {
                socket.write(name + ": " + value + "\r\n");
            }
            socket.write("\r\n" + reply.body.left(request.method == "HEAD"
                                                      ? 0
                                                      : reply.endsAfter.value_or(reply.body.size())));
        }
        if (!reply.hangs) {
            socket.disconnectFromHost();
        }
    }
};

} // namespace oodscope::test
