#include "importers/assimp/connection.hpp"

#include "api/system.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

// Both ends run on one machine, so plain data goes as its bytes.
namespace cereal {

template <class T>
void save(BinaryOutputArchive& archive, const galley::pipeline::Array<T>& items) {
    archive(make_size_tag(size_type{items.size()}),
            binary_data(items.data(), items.size() * sizeof(T)));
}

template <class T>
void load(BinaryInputArchive& archive, galley::pipeline::Array<T>& items) {
    size_type count = 0;
    archive(make_size_tag(count));
    items.resize(count);
    archive(binary_data(items.data(), count * sizeof(T)));
}

template <class Archive, class T>
    requires std::same_as<T, glm::vec3> || std::same_as<T, glm::vec4> ||
             std::same_as<T, glm::quat> || std::same_as<T, glm::mat4>
void serialize(Archive& archive, T& value) {
    archive(binary_data(&value, sizeof value));
}

}  // namespace cereal

namespace galley::pipeline::assimp {

namespace {

constexpr std::size_t buffer_bytes = std::size_t{256} << 10U;

}  // namespace

class Connection::Stream : public std::streambuf {
public:
    explicit Stream(int descriptor) : socket(descriptor) {
        setp(output_.data(), output_.data() + output_.size());
    }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() override { os::close_socket(socket); }

    void send(const auto& message) {
        std::ostream stream(this);
        cereal::BinaryOutputArchive archive(stream);
        archive(message);
        flush();
    }

    template <class Message>
    Message receive() {
        std::istream stream(this);
        cereal::BinaryInputArchive archive(stream);
        Message message;
        try {
            archive(message);
        } catch (const cereal::Exception&) {
            throw ConnectionLost();
        }
        return message;
    }

    void send_contents(const SourceFile& file) {
        for (std::uint64_t offset = 0; offset < file.size(); offset += output_.size()) {
            const std::size_t size = std::min<std::uint64_t>(output_.size(), file.size() - offset);
            file.read(offset, std::as_writable_bytes(std::span(output_).first(size)));
            pbump(static_cast<int>(size));
            flush();
        }
    }

    const int socket;

protected:
    int_type overflow(int_type next) override {
        flush();
        return sputc(traits_type::to_char_type(next));
    }

    int_type underflow() override {
        const std::size_t size = os::receive_some(socket, input_);
        if (size == 0) throw ConnectionLost();
        setg(input_.data(), input_.data(), input_.data() + size);
        return traits_type::to_int_type(input_[0]);
    }

private:
    void flush() {
        if (!os::send_all(socket, {pbase(), pptr()})) throw ConnectionLost();
        setp(pbase(), epptr());
    }

    Array<char> input_ = Array<char>(buffer_bytes);
    Array<char> output_ = Array<char>(buffer_bytes);
};

Connection::Connection(int socket) : stream_(std::make_unique<Stream>(socket)) {}

Connection::~Connection() = default;

void Connection::set_patience(double seconds) { os::set_timeout(stream_->socket, seconds); }

void Connection::send(const Job& job) { stream_->send(job); }
void Connection::send(const Report& report) { stream_->send(report); }

void Connection::send_file(const SourceFile* file) {
    // As cereal writes an optional array: what follows the size is the contents.
    stream_->send(file != nullptr ? std::optional(file->size()) : std::nullopt);
    if (file != nullptr) stream_->send_contents(*file);
}

Job Connection::receive_job() { return stream_->receive<Job>(); }
Report Connection::receive_report() { return stream_->receive<Report>(); }

std::optional<Bytes> Connection::receive_file() { return stream_->receive<std::optional<Bytes>>(); }

}  // namespace galley::pipeline::assimp
