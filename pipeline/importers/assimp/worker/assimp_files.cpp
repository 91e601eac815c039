#include "importers/assimp/worker/assimp_files.hpp"

#include <galley/pipeline/text.hpp>

#include "importers/assimp/worker/process_limits.hpp"

#include <assimp/MemoryIOWrapper.h>

namespace galley::pipeline::assimp {

namespace {

class JobIoSystem final : public Assimp::IOSystem {
public:
    explicit JobIoSystem(JobFiles& files) : files_(files) {}

    bool Exists(const char* path) const override { return files_.find(path) != nullptr; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

    Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
        const Bytes* bytes = files_.find(path);
        if (bytes == nullptr) return nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                          bytes->size());
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    JobFiles& files_;
};

}  // namespace

JobFiles::JobFiles(const Job& job, Connection& build) : job_(job), build_(build) {
    receive(job.file_name);
    // Several of Assimp's text readers stumble over a byte order mark.
    Bytes& bytes = source();
    bytes.erase(bytes.begin(), bytes.end() - static_cast<std::ptrdiff_t>(as_text(bytes).size()));
}

const Bytes* JobFiles::find(std::string_view path) {
    while (path != job_.file_name && path.starts_with("./")) path.remove_prefix(2);
    if (path.empty()) return nullptr;
    if (!files_.contains(path)) {
        build_.send(Report(FileWanted{std::string(path)}));
        receive(std::string(path));
    }
    const std::optional<Bytes>& file = files_.find(path)->second;
    return file ? &*file : nullptr;
}

void JobFiles::receive(const std::string& path) {
    // The size of the file, and so the limit, is not known until it is here.
    constexpr double any_size = 1e9;
    limit_process(job_.allowance.seconds_for(bytes_), any_size);
    const std::optional<Bytes>& file = files_[path] = build_.receive_file();
    if (file) bytes_ += file->size();
    limit_process(job_.allowance.seconds_for(bytes_), job_.allowance.mebibytes_for(bytes_));
}

std::unique_ptr<Assimp::IOSystem> JobFiles::io_system() {
    return std::make_unique<JobIoSystem>(*this);
}

}  // namespace galley::pipeline::assimp
